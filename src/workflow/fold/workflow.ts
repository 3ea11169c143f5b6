import { nothingSpent } from '../cost';
import type { Approval, Change, WorkflowEvent } from '../events';
import type { Draft } from '../plan';
import type { Rereading } from '../plan-source';
import { openJobs, unitOf, wantsRunner, type JobState, type Workflow, type WorkflowPhase } from '../state';
import { applyAttemptEvent } from './attempts';
import { forgetBaselines, noteResults, noteSlow, setChecks } from './checks';
import {
  acceptWork,
  allowAnalysis,
  markDone,
  noteReproof,
  noteTick,
  putUnits,
  reopenUnit,
  replaceLanded,
  resolveUnit,
  undoUnit,
} from './units';

/** After one of these, terms that were shown for approval are out of date. */
const CHANGES_TERMS = new Set<WorkflowEvent['type']>([
  'created',
  'approved',
  'started',
  'moved',
  'redrafted',
  'plan_reread',
  'unit_marked_done',
  'plan_changed',
  'checks_set',
  'units_put',
  'unit_replaced',
  'unit_cancelled',
  'unit_reopened',
]);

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
  for (const event of change.events) {
    if (CHANGES_TERMS.has(event.type)) {
      workflow.termsRevision = change.revision;
      // They may be out of the way now. The next run finds those that are not.
      workflow.obstacles = [];
    }
    apply(workflow, event, change.at);
  }
  return workflow;
}

function create(created: Extract<WorkflowEvent, { type: 'created' }>, at: number): Workflow {
  const { id, repo, draft, digest, request, continues, fallbackAgent: suppliedAgent } = created;
  const { units, ...plan } = draft;
  const workflow: Workflow = {
    id,
    source: 'baton',
    repo,
    phase: 'paused',
    obstacles: [],
    resumes: 'when_asked',
    revision: 0,
    haltRevision: 0,
    termsRevision: 0,
    shape: 0,
    createdAt: at,
    updatedAt: at,
    digest,
    request,
    continues,
    suppliedAgent,
    plan,
    units: new Map(),
    checks: [],
    jobs: new Map(),
    analysisAllowed: new Map(),
    unitsSinceApproval: 0,
    attempts: [],
    spent: nothingSpent(),
    open: new Set(),
    decisions: new Map(),
    pausedHosts: new Map(),
    pausesInARow: new Map(),
    rejectedModels: [],
    notes: [],
    followUps: [],
    closedThreads: new Set(),
    landings: new Set(),
    mutations: new Set(),
  };
  putUnits(workflow, units);
  if (digest !== undefined) {
    const written = units.map((spec) => ({ unit: spec.unit, spec }));
    noteReading(workflow, { source: created.source, digest, writtenPlan: plan, plan, units: written });
  }
  setChecks(workflow, created.checks ?? []);
  return workflow;
}

function apply(workflow: Workflow, event: WorkflowEvent, at: number): void {
  switch (event.type) {
    case 'created':
      return;
    case 'approval_asked':
      workflow.pendingRequest = event.request;
      return;
    case 'approved':
      return approve(workflow, event.approval);
    case 'started':
      return start(workflow, event.phase);
    case 'paused':
      return pause(workflow);
    case 'stopped':
      halt(workflow, 'stopped');
      workflow.obstacles = event.obstacles;
      return;
    case 'completed':
      if (workflow.branch) workflow.branch.isBinding = false;
      return halt(workflow, 'completed');
    case 'aborted':
      workflow.abandoned ??= [...workflow.units.values()].filter(({ resolution }) => !resolution).length;
      for (const unit of workflow.units.values()) unit.resolution ??= 'cancelled';
      workflow.decisions.clear();
      return halt(workflow, 'aborted');
    case 'moved':
      workflow.repo = event.repo;
      return;
    case 'branch_set':
      workflow.branch = { name: event.branch, isBinding: true };
      workflow.obstacles = workflow.obstacles.filter(({ kind }) => kind !== 'other_branch');
      return;
    case 'noted':
      workflow.notes.push({ at, text: event.text });
      return;
    case 'followed_up':
      forgetBaselines(workflow);
      workflow.followUps.push({ ...event.followUp, at });
      for (const { thread } of event.followUp.comments) workflow.closedThreads.delete(thread ?? '');
      return;
    case 'thread_closed':
      workflow.closedThreads.add(event.thread);
      return;
    case 'host_paused':
      if (!workflow.pausedHosts.has(event.host))
        workflow.pausesInARow.set(event.host, (workflow.pausesInARow.get(event.host) ?? 0) + 1);
      workflow.pausedHosts.set(event.host, { reason: event.reason, until: event.until });
      return;
    case 'host_resumed':
      workflow.pausedHosts.delete(event.host);
      return;
    case 'redrafted':
      return redraft(workflow, event.draft, event.digest);
    case 'plan_reread':
      return noteReading(workflow, event);
    case 'tasks_ticked':
      for (const id of event.units) noteTick(unitOf(workflow, id));
      return;
    case 'unit_marked_done':
      return markDone(unitOf(workflow, event.unit));
    case 'plan_changed':
      workflow.plan = { ...workflow.plan, ...event.changes, limits: { ...workflow.plan.limits, ...event.limits } };
      return;
    case 'units_put':
      return putUnits(workflow, event.units);
    case 'unit_replaced':
      return resolveUnit(unitOf(workflow, event.unit), 'replaced');
    case 'unit_cancelled':
      return resolveUnit(unitOf(workflow, event.unit), 'cancelled');
    case 'unit_held':
      unitOf(workflow, event.unit).hold = event.hold;
      return;
    case 'unit_reopened':
      return reopenUnit(workflow, event);
    case 'unit_undone':
      return undoUnit(workflow, event);
    case 'applied_again':
      workflow.landings.add(event.landing);
      return;
    case 'reformatted':
      workflow.landings.add(event.landing);
      return replaceLanded(unitOf(workflow, event.unit), event.patch);
    case 'job_queued':
      workflow.jobs.set(event.job.id, { ...event.job, attempts: [] });
      for (const id of event.job.units) {
        unitOf(workflow, id).job = event.job.id;
        const left = workflow.analysisAllowed.get(id)?.filter((kind) => kind !== event.job.kind);
        if (left) workflow.analysisAllowed.set(id, left);
      }
      return;
    case 'job_ended':
      return endJob(workflow, event.job, { reason: event.reason, answer: event.answer });
    case 'decision_raised':
      workflow.decisions.set(event.decision.id, event.decision);
      return;
    case 'decision_settled':
      workflow.decisions.delete(event.decision);
      return;
    case 'checklist_ticked':
      unitOf(workflow, event.unit).ticked[event.ticked ? 'add' : 'delete'](event.item);
      return;
    case 'baseline_taken':
      unitOf(workflow, event.unit).baseline = event.run;
      return;
    case 'checks_set':
      return setChecks(workflow, event.commands);
    case 'check_found_slow':
      return noteSlow(workflow, event.command);
    case 'checks_ran':
      return noteResults(workflow, event);
    case 'work_accepted':
      return acceptWork(unitOf(workflow, event.unit), event.waives);
    case 'reproved':
      return noteReproof(workflow, event);
    default:
      return applyAttemptEvent(workflow, event, at);
  }
}

function approve(workflow: Workflow, { refining = [], ...approval }: Approval): void {
  for (const id of refining) allowAnalysis(workflow, id);
  workflow.unitsSinceApproval = 0;
  const earlier = workflow.approval;
  workflow.approval = {
    ...approval,
    commands: new Set([...(earlier?.commands ?? []), ...approval.commands]),
    scopes: new Set([...(earlier?.scopes ?? []), ...approval.scopes]),
  };
  workflow.pendingRequest = undefined;
}

function start(workflow: Workflow, phase: 'running' | 'settling'): void {
  if (workflow.phase === 'aborted') return;
  workflow.phase = phase;
  workflow.obstacles = [];
  if (phase === 'running') workflow.resumes = 'when_settled';
}

function pause(workflow: Workflow): void {
  workflow.resumes = 'when_asked';
  if (!wantsRunner(workflow)) return;
  // Stop runs no proof, and the user may have edited any file that one depends on.
  for (const unit of workflow.units.values()) if (unit.fingerprint) unit.proofDue ??= 'run_stopped';
  halt(workflow, 'paused');
}

function halt(workflow: Workflow, phase: WorkflowPhase): void {
  workflow.phase = phase;
  workflow.haltRevision = workflow.revision;
  workflow.obstacles = [];
  for (const { id } of openJobs(workflow)) endJob(workflow, id, { reason: { kind: 'stopped' } });
}

function endJob(workflow: Workflow, id: string, end: JobState['end']): void {
  const job = workflow.jobs.get(id);
  if (!job || job.end) return;
  job.end = end;
  for (const unit of job.units) unitOf(workflow, unit).job = undefined;
}

function redraft(workflow: Workflow, { units, ...plan }: Draft, digest: string): void {
  workflow.plan = plan;
  workflow.digest = digest;
  workflow.units.clear();
  putUnits(workflow, units);
}

/** A workflow from release 0.1.0 has its plan, but not where that came from. */
function noteReading(workflow: Workflow, reading: Omit<Rereading, 'source'> & Partial<Rereading>): void {
  workflow.planSource = reading.source;
  workflow.digest = reading.digest;
  workflow.writtenPlan = reading.writtenPlan;
  workflow.plan = reading.plan;
  for (const { unit: id, ...written } of reading.units) {
    const unit = unitOf(workflow, id);
    if (!unit.written) workflow.unitsSinceApproval++;
    unit.written = written;
  }
}
