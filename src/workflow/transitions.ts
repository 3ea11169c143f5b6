import type { Change, WorkflowEvent } from './events';
import { commandsOf, type UnitSpec } from './plan';
import { attemptOf, unitOf, type Attempt, type UnitState, type Workflow } from './state';
import { changesInFolder } from './changes';

const MATCHES_NOTHING = { stat: '', content: '' };

type Event<Type> = Extract<WorkflowEvent, { type: Type }>;

/**
 * Folds one change into a workflow, or starts one from its first change. The workflow is updated in place, so a
 * change costs the same however many units there are.
 */
export function applyChange(current: Workflow | undefined, change: Change): Workflow {
  const [first] = change.events;
  const workflow = current ?? (first?.type === 'created' ? create(first, change.at) : undefined);
  if (!workflow) throw new Error('it does not begin by creating a workflow');
  workflow.revision = change.revision;
  workflow.updatedAt = change.at;
  if (change.mutation !== undefined) workflow.mutations.add(change.mutation);
  for (const event of change.events) apply(workflow, event, change.at);
  return workflow;
}

function create(
  { id, repo, draft, digest, request, continues, fallbackAgent }: Event<'created'>,
  at: number,
): Workflow {
  const { units, ...plan } = draft;
  const workflow: Workflow = {
    id,
    source: 'baton',
    repo,
    status: 'draft',
    runsAll: false,
    halted: false,
    revision: 0,
    shape: 0,
    createdAt: at,
    updatedAt: at,
    digest,
    request,
    continues,
    fallbackAgent,
    plan,
    units: new Map(),
    jobs: new Map(),
    attempts: [],
    open: new Set(),
    decisions: new Map(),
    pausedHosts: new Map(),
    notes: [],
    landings: new Set(),
    mutations: new Set(),
  };
  putUnits(workflow, units);
  return workflow;
}

function apply(workflow: Workflow, event: WorkflowEvent, at: number): void {
  switch (event.type) {
    case 'created':
      return;
    case 'approved': {
      const { commands, scopes } = event.approval;
      workflow.approval = {
        ...event.approval,
        commands: new Set([...(workflow.approval?.commands ?? []), ...commands]),
        scopes: new Set([...(workflow.approval?.scopes ?? []), ...scopes]),
      };
      if (workflow.status === 'draft')
        setStatus(workflow, [...workflow.jobs.values()].some((job) => !job.end) ? 'active' : 'paused');
      return;
    }
    case 'started':
      if (workflow.status === 'aborted') return;
      workflow.runsAll = event.all;
      workflow.wantsAll ||= event.all;
      workflow.halted = false;
      // Planning runs on a draft, which stays one until it is approved.
      return setStatus(workflow, workflow.approval ? 'active' : 'draft');
    case 'paused':
      workflow.wantsAll = false;
      halt(workflow);
      if (workflow.status === 'active') setStatus(workflow, 'paused');
      return;
    case 'stopped':
      halt(workflow);
      return setStatus(workflow, 'stopped', event.reason);
    case 'completed':
      halt(workflow);
      return setStatus(workflow, 'completed');
    case 'aborted':
      for (const unit of workflow.units.values()) unit.resolution ??= 'cancelled';
      workflow.decisions.clear();
      halt(workflow);
      return setStatus(workflow, 'aborted');
    case 'moved':
      workflow.repo = event.repo;
      return;
    case 'noted':
      workflow.notes.push({ at, text: event.text });
      return;
    case 'host_paused':
      workflow.pausedHosts.set(event.host, { reason: event.reason, until: event.until });
      return;
    case 'host_resumed':
      workflow.pausedHosts.delete(event.host);
      return;
    case 'plan_changed':
      workflow.plan = { ...workflow.plan, ...event.changes, limits: { ...workflow.plan.limits, ...event.limits } };
      return;
    case 'units_put':
      return putUnits(workflow, event.units);
    case 'unit_replaced':
      return resolve(unitOf(workflow, event.unit), 'replaced');
    case 'unit_cancelled':
      return resolve(unitOf(workflow, event.unit), 'cancelled');
    case 'unit_held':
      Object.assign(unitOf(workflow, event.unit), { hold: event.hold, dispatch: undefined });
      return;
    case 'unit_reopened': {
      const unit = reopen(workflow, unitOf(workflow, event.unit));
      const last = unit.attempts.at(-1);
      unit.guidance = event.note;
      // Its patch is in the folder and only what follows a landing failed, so an agent would find nothing to do.
      unit.unjudged = last?.landed && !last.undone && last.end?.outcome !== 'done';
      // The user may have mended whatever made the proof fail before the work, such as a missing tool.
      if (changesInFolder(unit).length === 0) unit.baseline = undefined;
      return;
    }
    case 'unit_undone': {
      const unit = reopen(workflow, unitOf(workflow, event.unit));
      unit.hold = { kind: 'undone', reason: 'Its changes were undone. Retry does it again.' };
      unit.landed = [];
      for (const attempt of unit.attempts) attempt.undone = event.outside ? 'all' : 'scope';
      unit.baseline = unit.proof = undefined;
      workflow.landings.add(event.landing);
      return;
    }
    case 'dispatch_requested':
      unitOf(workflow, event.unit).dispatch = { host: event.host };
      return;
    case 'job_queued':
      workflow.jobs.set(event.job.id, { ...event.job, attempts: [] });
      for (const id of event.job.units) unitOf(workflow, id).job = event.job.id;
      return;
    case 'job_ended':
      return endJob(workflow, event.job, event.error);
    case 'decision_raised':
      workflow.decisions.set(event.decision.id, event.decision);
      return;
    case 'decision_settled':
      workflow.decisions.delete(event.decision);
      return;
    case 'checklist_ticked':
      unitOf(workflow, event.unit).ticked[event.ticked ? 'add' : 'delete'](event.item);
      return;
    case 'claimed':
      return claim(workflow, event, at);
    case 'baseline_taken':
      unitOf(workflow, event.unit).baseline = event.run;
      return;
    case 'agent_ended': {
      const attempt = attemptOf(workflow, event.attempt);
      attempt.agent = { ...event.end, at };
      // Inline work may be finished again after a crash, and may have gone on in between.
      if (!attempt.landed) attempt.capture = undefined;
      return;
    }
    case 'captured':
      attemptOf(workflow, event.attempt).capture = { ...event.capture, revision: workflow.revision };
      return;
    case 'work_accepted': {
      const unit = Object.assign(unitOf(workflow, event.unit), { hold: undefined, failures: 0, unjudged: true });
      attemptOf(workflow, unit.attempts.at(-1)?.id ?? 0).accepted = true;
      return;
    }
    case 'attempt_reopened': {
      const { place, slot } = event;
      const attempt = attemptOf(workflow, event.attempt);
      const heldMs = (attempt.heldMs ?? 0) + at - (attempt.end?.at ?? at);
      Object.assign(attempt, { end: undefined, reopened: true, heldMs, place, slot });
      workflow.open.add(attempt);
      return;
    }
    case 'verified': {
      const { run: proof, setup, weak } = event;
      const attempt = Object.assign(attemptOf(workflow, event.attempt), { proof, setup, weak });
      Object.assign(unitOf(workflow, attempt.task), { proof, weak });
      return;
    }
    case 'landed': {
      const attempt = Object.assign(attemptOf(workflow, event.attempt), { landed: event.patch });
      unitOf(workflow, attempt.task).landed.push({ ...event.patch, revision: workflow.revision });
      workflow.landings.add(event.landing);
      for (const id of event.touched) unitOf(workflow, id).touched = true;
      return;
    }
    case 'attempt_ended':
      return endAttempt(workflow, event, at);
    case 'reproved':
      Object.assign(unitOf(workflow, event.unit), { proof: event.run, print: event.print, touched: false });
      return;
  }
}

function setStatus(workflow: Workflow, status: Workflow['status'], reason?: string): void {
  workflow.status = status;
  workflow.reason = reason;
}

function halt(workflow: Workflow): void {
  workflow.halted = true;
  workflow.runsAll = false;
  for (const unit of workflow.units.values()) unit.dispatch = undefined;
  for (const { id } of workflow.jobs.values()) endJob(workflow, id, 'It was cancelled.');
}

function endJob(workflow: Workflow, id: string, error: string | undefined): void {
  const job = workflow.jobs.get(id);
  if (!job || job.end) return;
  job.end = { error };
  for (const unit of job.units) unitOf(workflow, unit).job = undefined;
}

function putUnits(workflow: Workflow, specs: UnitSpec[]): void {
  workflow.shape++;
  for (const spec of specs) {
    const known = workflow.units.get(spec.unit);
    if (known) rewrite(known, spec);
    else workflow.units.set(spec.unit, newUnit(spec, workflow.units.size));
  }
  for (const { unit, parent } of specs) {
    const siblings = parent === undefined ? undefined : workflow.units.get(parent)?.children;
    if (siblings && !siblings.includes(unit)) siblings.push(unit);
  }
  if (workflow.status === 'completed') setStatus(workflow, 'paused');
}

function newUnit(spec: UnitSpec, index: number): UnitState {
  const status = spec.prior?.status;
  const resolution = status === 'done' || status === 'replaced' || status === 'cancelled' ? status : undefined;
  const ticked = new Set<number>();
  return { spec, index, attempts: [], failures: 0, resolution, touched: false, landed: [], children: [], ticked };
}

function rewrite(unit: UnitState, spec: UnitSpec): void {
  if (commandsOf(unit.spec).join('\0') !== commandsOf(spec).join('\0')) unit.baseline = unit.proof = undefined;
  unit.spec = spec;
}

function resolve(unit: UnitState, resolution: UnitState['resolution']): void {
  unit.resolution = resolution;
  unit.hold = unit.dispatch = unit.unjudged = undefined;
}

function reopen(workflow: Workflow, unit: UnitState): UnitState {
  resolve(unit, undefined);
  unit.spec = { ...unit.spec, prior: undefined };
  unit.failures = 0;
  unit.print = undefined;
  unit.touched = false;
  if (workflow.status === 'completed') setStatus(workflow, 'paused');
  return unit;
}

function claim(workflow: Workflow, event: Event<'claimed'>, claimedAt: number): void {
  const { attempt: id, task, role, route, place, slot } = event;
  const attempts = (event.job ? workflow.jobs.get(task) : unitOf(workflow, task))?.attempts ?? [];
  const isJob = event.job === true;
  const attempt: Attempt = { id, number: attempts.length + 1, task, isJob, role, route, place, slot, claimedAt };
  attempts.push(attempt);
  workflow.attempts.push(attempt);
  workflow.open.add(attempt);
}

function endAttempt(workflow: Workflow, event: Event<'attempt_ended'>, at: number): void {
  const attempt = attemptOf(workflow, event.attempt);
  attempt.end = { at, outcome: event.outcome, reason: event.reason };
  workflow.open.delete(attempt);
  if (attempt.isJob) return;

  const unit = unitOf(workflow, attempt.task);
  if (event.outcome === 'done') {
    resolve(unit, 'done');
    unit.doneAt = workflow.revision;
    unit.print = event.unseen ? MATCHES_NOTHING : event.print;
    unit.touched = event.unseen === true;
    unit.ticked.clear();
  }
  if (event.outcome === 'failed') unit.failures++;
  unit.hold = event.hold;
  unit.unjudged = event.unjudged;
  if (event.hold || unit.failures >= workflow.plan.limits.max_attempts) unit.dispatch = undefined;
}
