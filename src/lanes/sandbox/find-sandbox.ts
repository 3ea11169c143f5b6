import which from 'which';
import type { Sandbox, Seal, WhyNoSandbox } from '../../workflow/sandbox';
import { isAtOrUnder } from '../disk/paths';
import { homeFolders } from './outside';
import { sealProblem, seatbeltProblem } from './self-test';

export interface SandboxSearch {
  root: string;
  /** The folder that lanes will lie under. */
  store: string;
  env: NodeJS.ProcessEnv;
  /** Copies of bubblewrap that came with other programs. */
  bundled?: () => string[];
}

const none = (why: WhyNoSandbox): Sandbox => ({ kind: 'none', why });

/** The best sandbox that passes its self-test around this project. */
export async function findSandbox({ root, store, env, bundled }: SandboxSearch): Promise<Sandbox> {
  if (process.platform === 'darwin') {
    const detail = await seatbeltProblem(store, env);
    return detail === undefined ? { kind: 'confined' } : none({ kind: 'self_test_failed', detail });
  }
  if (process.platform !== 'linux') return none({ kind: 'platform' });
  if (homeFolders(env).some((home) => isAtOrUnder(home, root))) return none({ kind: 'project_holds_home' });

  const onPath = which.sync('bwrap', { path: env.PATH ?? '', nothrow: true });
  const programs = [...(onPath ? [onPath] : []), ...(bundled?.() ?? [])];
  let why: WhyNoSandbox = { kind: 'not_installed' };
  // Distributions still ship a bubblewrap without overlays, so a bundled one may be the better.
  for (const overlays of [true, false]) {
    for (const bwrap of programs) {
      const seal: Seal = { kind: 'sealed', bwrap, overlays };
      const detail = await sealProblem(seal, root, store, env);
      if (detail === undefined) return seal;
      why = { kind: 'self_test_failed', detail };
    }
  }
  return none(why);
}
