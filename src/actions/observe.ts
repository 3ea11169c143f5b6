import { latestStep } from '../agents/activity';
import { ScopeObserver } from '../lanes/fingerprint';
import { secretMask } from '../process/secrets';
import type { Engine } from '../runner/engine';
import { isFolder } from '../store/files';
import { lockHolder } from '../store/lock';
import type { Observations } from '../view/unit-view';
import { Refusal } from '../workflow/errors';
import type { UnitState, Workflow } from '../workflow/state';

export const isRunnerAlive = ({ store }: Engine, { source, id }: Workflow) =>
  source === 'baton' && lockHolder(store.lease(id)) !== undefined;

export function alreadyRunning({ store }: Engine, id: string): Refusal {
  return new Refusal(
    `Workflow ${id} is already running, in process ${lockHolder(store.lease(id))?.pid ?? 'unknown'}. To end that: baton stop ${id}`,
  );
}

/** Which of these units' scopes have changed since their proofs held. */
export async function changedScopes(
  workflow: Workflow,
  units: Iterable<UnitState> = workflow.units.values(),
): Promise<Set<string>> {
  const changed = new Set<string>();
  const observer = new ScopeObserver(workflow.repo);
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
    if (route.host === 'inline' || route.host === 'language_model') continue;
    const step = latestStep(route.host, engine.store.attemptFolder(workflow.id, id));
    if (step) steps.set(id, mask(step));
  }
  return { runnerAlive: isRunnerAlive(engine, workflow), repoExists: isFolder(workflow.repo), changed, steps };
}

export async function observe(engine: Engine, workflow: Workflow, units?: Iterable<UnitState>): Promise<Observations> {
  return glance(engine, workflow, await changedScopes(workflow, units));
}
