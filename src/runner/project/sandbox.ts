// Which sandbox a project's lanes get.
import { bundledBubblewraps } from '../../agents/inspect';
import { findSandbox } from '../../lanes/sandbox/find-sandbox';
import { NO_SANDBOX, type Sandbox } from '../../workflow/sandbox';
import { readSettings } from '../../store/settings';
import { whyNoSandboxText } from '../../view/sandbox';
import { Refusal } from '../../workflow/errors';
import type { Workflow } from '../../workflow/state';
import type { Engine } from '../engine';

/** The best one on this machine, unless the user has turned it off. */
export function availableSandbox({ store, env }: Engine, repo: string): Promise<Sandbox> {
  const settings = readSettings(store, env);
  if (!settings.sandbox) return Promise.resolve(NO_SANDBOX);
  return findSandbox({ root: repo, store: store.home, env, bundled: () => bundledBubblewraps(env, settings.programs) });
}

/** The one that the approval names. Planning comes before any approval, and takes the best there is. */
export async function approvedSandbox({ id, approval }: Workflow, available: () => Promise<Sandbox>): Promise<Sandbox> {
  if (approval?.request.sandbox === 'none') return NO_SANDBOX;
  const sandbox = await available();
  if (!approval || sandbox.kind !== 'none') return sandbox;
  throw new Refusal(
    `It was approved with a sandbox, and there is none now. ${whyNoSandboxText(sandbox.why)} ` +
      `To go on without one: baton resume ${id} --no-sandbox`,
  );
}
