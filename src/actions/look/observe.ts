import type * as Activity from '../../agents/activity';
import { ScopeObserver } from '../../lanes/capture/fingerprint';
import { secretMask } from '../../process/secrets';
import type { Engine } from '../../runner/engine';
import { isFolder } from '../../store/files';
import { lockHolder } from '../../store/lock';
import type { Observations } from '../../view/unit-view';
import type { UnitState, Workflow } from '../../workflow/state';

export const isRunnerAlive = ({ store }: Engine, { source, id }: Workflow) =>
  source === 'baton' && lockHolder(store.lease(id)) !== undefined;

/** Which of these units' scopes have changed since their proofs held. */
export async function changedScopes(
  { store }: Engine,
  workflow: Workflow,
  units: Iterable<UnitState> = workflow.units.values(),
): Promise<Set<string>> {
  const changed = new Set<string>();
  const observer = new ScopeObserver(workflow.repo, store.home);
  for (const { spec, print } of units)
    if (print && (await observer.hasChanged(spec.scope, print))) changed.add(spec.unit);
  return changed;
}

/** All that is quick to see. A caller that watches the project's files keeps `changed` up to date itself. */
export function glance(engine: Engine, workflow: Workflow, changed: ReadonlySet<string>): Observations {
  const steps = new Map<number, string>();
  const running = [...workflow.open].filter(({ agent }) => !agent);
  const mask = running.length > 0 ? secretMask(workflow.repo, engine.env) : String;
  for (const { id, route } of running) {
    // Loaded on first use, since the hosts' schemas would slow down the status of a workflow at rest.
    const { latestStep } = require('../../agents/activity') as typeof Activity;
    const step = latestStep(route.host, engine.store.attemptFolder(workflow.id, id));
    if (step) steps.set(id, mask(step));
  }
  return { runnerAlive: isRunnerAlive(engine, workflow), repoExists: isFolder(workflow.repo), changed, steps };
}

export async function observe(engine: Engine, workflow: Workflow, units?: Iterable<UnitState>): Promise<Observations> {
  return glance(engine, workflow, await changedScopes(engine, workflow, units));
}
