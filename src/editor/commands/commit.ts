import * as vscode from 'vscode';
import { commitSentences } from '../../view/commits';
import { count } from '../../workflow/words';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { askText, busy, pick, tell, type Choice } from './ask';

interface Way {
  each: boolean;
  onNewBranch: boolean;
}

export async function commit({ act, workflows }: Services, { id }: Target): Promise<void> {
  const here = await busy('Reading the repository', act('previewCommit', { id }));
  const { each, onNewBranch } = await pick('Commit', ways(here), "Only Baton's changes go in, and nothing is pushed");
  const suggested = branchName(workflows.get(id).state.plan.title);
  const branch = onNewBranch ? await askText('Commit: New Branch', 'Its name', { value: suggested }) : undefined;
  // A subject may name the ticket in the branch's name.
  const draft = branch === undefined ? here : await act('previewCommit', { id, branch });
  const message = each ? undefined : await withEditedSubject(draft.message);

  const options = { location: vscode.ProgressLocation.Notification, title: 'Committing', cancellable: true };
  const made = await vscode.window.withProgress(options, (_, token) =>
    act('commit', { id, each, branch, message }, token),
  );
  const hasTrouble = made.left_out.length > 0 || made.failed_proofs.length > 0;
  tell(hasTrouble ? 'warning' : 'info', commitSentences(made).join(' '), {
    'Describe Pull Request': ['baton.describePullRequest', { id }],
  });
}

function ways({ branch, units }: { branch: string | null; units: number }): Choice<Way>[] {
  const sizes = [
    { each: false, label: 'One commit' },
    ...(units > 1 ? [{ each: true, label: `${count(units, 'commit')}, one for each unit` }] : []),
  ];
  const places = [
    { onNewBranch: false, where: `on ${branch ?? 'the detached HEAD'}`, icon: 'git-commit' },
    { onNewBranch: true, where: 'on a new branch...', icon: 'git-branch' },
  ];
  return places.flatMap(({ onNewBranch, where, icon }) =>
    sizes.map(({ each, label }) => ({ value: { each, onNewBranch }, label: `${label}, ${where}`, icon })),
  );
}

function branchName(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return words.slice(0, 6).join('-');
}

async function withEditedSubject(message: string): Promise<string> {
  const [subject, ...body] = message.split('\n');
  const edited = await askText('Commit: Subject', 'Baton adds the body.', { value: subject });
  return [edited, ...body].join('\n');
}
