import { latestStep } from '../../agents/activity';
import { maskFor } from '../../runner/project/mask';
import type { Engine } from '../../runner/engine';
import type { Observations } from '../../view/observations';
import { unitDetail, type UnitDetail } from '../../view/unit-detail';
import { workflowView, type WorkflowView } from '../../view/workflow-view';
import type { RecordedRun } from '../../workflow/events';
import { unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { changedScopes, observeAtRest } from './staleness';

/** The latest step of each running agent, by attempt. */
export function latestSteps(engine: Engine, workflow: Workflow): Map<number, string> {
  const running = [...workflow.open].filter(({ phase }) => phase === 'running');
  const steps = new Map<number, string>();
  if (running.length === 0) return steps;
  const mask = maskFor(engine, workflow.repo);
  for (const { id, route } of running) {
    const step = latestStep(route.host, engine.store.attemptFolder(workflow.id, id));
    if (step) steps.set(id, mask(step));
  }
  return steps;
}

/** For a caller that watches the project's files, and so knows which scopes have changed. */
export function observeKnowing(engine: Engine, workflow: Workflow, changed: ReadonlySet<string>): Observations {
  return { ...observeAtRest(engine, workflow, changed), steps: latestSteps(engine, workflow) };
}

export async function observe(engine: Engine, workflow: Workflow, units?: Iterable<UnitState>): Promise<Observations> {
  return observeKnowing(engine, workflow, await changedScopes(engine, workflow, units));
}

export async function viewOf(engine: Engine, id: string): Promise<WorkflowView> {
  const workflow = engine.catalog.workflow(id);
  return workflowView(workflow, await observe(engine, workflow));
}

export function outputReader({ store }: Engine, { id }: Workflow) {
  const content = store.content(id);
  return (run: RecordedRun) => content.getText(run.log);
}

export async function detailOf(engine: Engine, id: string, unitId: string): Promise<UnitDetail> {
  const workflow = engine.catalog.workflow(id);
  const unit = unitOf(workflow, unitId);
  return unitDetail(workflow, unit, await observe(engine, workflow, [unit]), outputReader(engine, workflow));
}
