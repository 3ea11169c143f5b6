import { count, listed } from '../workflow/words';

const WHY_LEFT_OUT = {
  ignored: 'Git ignores them',
  discarded: 'your folder no longer has the change',
  other_repository: 'they belong to a submodule or another repository',
};

interface CommitsMade {
  branch: string | null;
  commits: unknown[];
  left_out: { path: string; reason: keyof typeof WHY_LEFT_OUT }[];
  changed_by_hooks: string[];
  failed_proofs: string[];
}

/** What a commit came to, a sentence each. */
export function commitSentences(made: CommitsMade): string[] {
  const { branch, commits, left_out } = made;
  const omissions = Object.entries(WHY_LEFT_OUT).flatMap(([reason, why]) => {
    const paths = left_out.filter((file) => file.reason === reason).map(({ path }) => path);
    return paths.length > 0 ? `Left out, since ${why}: ${listed(paths)}.` : [];
  });
  return [
    `Made ${count(commits.length, 'commit')} on ${branch ?? 'a detached HEAD'}. Nothing was pushed.`,
    ...omissions,
    ...hookSentences(made),
  ];
}

function hookSentences({ changed_by_hooks, failed_proofs }: CommitsMade): string[] {
  if (changed_by_hooks.length === 0) return [];
  return [
    `A commit hook changed ${listed(changed_by_hooks)}, so Baton ran the proofs again.`,
    failed_proofs.length > 0 ? `The proof fails for ${listed(failed_proofs)}.` : 'None failed.',
  ];
}
