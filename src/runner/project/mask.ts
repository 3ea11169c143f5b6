import { secretMask, type Mask } from '../../process/secrets';
import { keysIn } from '../../process/secrets/commands';
import type { Engine } from '../engine';

/** Masks the secrets that a project has now, those that Baton has seen in it before, and the keys of agent commands. */
export function maskFor({ store, env }: Engine, repo: string): Mask {
  return secretMask(repo, env, { memory: store.projectFolder(repo), also: keysIn(store.keyFolder) });
}
