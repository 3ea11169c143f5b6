// What can be seen of a workflow at rest, beyond its journal. `baton status` loads little more than this.
import { ScopeObserver } from '../../lanes/capture/fingerprint';
import type { Engine } from '../../runner/engine';
import { isFolder } from '../../store/files';
import { isRunnerAlive } from '../../store/lease';
import type { Observations } from '../../view/observations';
import type { UnitState, Workflow } from '../../workflow/state';

type WithStore = Pick<Engine, 'store'>;

/** Which of these units' scopes have changed since their proofs held. */
export async function changedScopes(
  { store }: WithStore,
  workflow: Workflow,
  units: Iterable<UnitState> = workflow.units.values(),
): Promise<Set<string>> {
  const changed = new Set<string>();
  const observer = new ScopeObserver(workflow.repo, store.home);
  for (const { spec, fingerprint } of units)
    if (fingerprint && (await observer.hasChanged(spec.scope, fingerprint))) changed.add(spec.unit);
  return changed;
}

/** All that there is to observe while no agent is at work. */
export function observeAtRest(engine: WithStore, workflow: Workflow, changed: ReadonlySet<string>): Observations {
  return {
    runnerAlive: isRunnerAlive(engine, workflow),
    repoExists: isFolder(workflow.repo),
    changed,
    steps: new Map(),
  };
}
