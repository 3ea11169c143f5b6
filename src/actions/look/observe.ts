import { latestStep } from '../../agents/activity';
import { maskFor } from '../../runner/project/mask';
import type { Engine } from '../../runner/engine';
import type { Observations } from '../../view/observations';
import { unitDetail, type UnitDetail } from '../../view/unit-detail';
import { workflowView, type WorkflowView } from '../../view/workflow-view';
import type { RecordedRun } from '../../workflow/events';
import { unitOf, type Attempt, type UnitState, type Workflow } from '../../workflow/state';
import { changedScopes, observeAtRest } from './staleness';

/** Making a mask reads the project's `.env` files, and progress is drawn many times a second. So a step is masked once. */
const maskedSteps = new WeakMap<Attempt, { step: string; masked: string }>();

/** The latest step of each running agent, by attempt. */
export function latestSteps(engine: Engine, workflow: Workflow): Map<number, string> {
  const steps = new Map<number, string>();
  for (const attempt of workflow.open) {
    if (attempt.phase !== 'running') continue;
    const step = latestStep(attempt.route.host, engine.store.attemptFolder(workflow.id, attempt.id));
    if (!step) continue;
    const known = maskedSteps.get(attempt);
    const masked = known?.step === step ? known.masked : maskFor(engine, workflow.repo)(step);
    maskedSteps.set(attempt, { step, masked });
    steps.set(attempt.id, masked);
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
