import { InputError, Refusal } from '../workflow/errors';
import type { Repository } from './repository';

export async function requireNewBranchName(repository: Repository, name: string): Promise<void> {
  // Git answers with another name for a shorthand such as `@{-1}`.
  if ((await repository.textIfAny(['check-ref-format', '--branch', name])) !== name)
    throw new InputError(`"${name}" cannot be the name of a branch.`);
  if (await repository.textIfAny(['rev-parse', '--quiet', '--verify', `refs/heads/${name}`]))
    throw new Refusal(`The branch "${name}" already exists. Switch to it and commit there, or choose another name.`);
}

/** Goes to a new branch at HEAD, which changes no file. Returns the way back, for as long as it has no new commit. */
export async function startBranch(repository: Repository, name: string): Promise<() => Promise<void>> {
  const git = repository.uninterrupted();
  const previous = await git.branch();
  await git.bytes(['switch', '--quiet', '--no-track', '--create', name]);
  return async () => {
    if (previous === undefined) await git.bytes(['switch', '--quiet', '--detach']);
    else await git.bytes(['symbolic-ref', 'HEAD', `refs/heads/${previous}`]);
    await git.bytes(['update-ref', '-d', `refs/heads/${name}`]);
  };
}
