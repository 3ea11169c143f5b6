import { callCap } from '../playbook/budget';
import { closeoutProblems, isResolved } from '../playbook/closeout';
import { costOf, type Cost } from '../workflow/cost';
import type { Job } from '../workflow/events';
import { readyUnits, shapeOf } from '../workflow/readiness';
import {
  changeRequests,
  isInlineClaim,
  openAttempt,
  openJobs,
  wantsRunner,
  worksInPlace,
  type Workflow,
  type WorkflowStatus,
} from '../workflow/state';
import { answersOf, type AnswerView } from './answer';
import { checkViews, type CheckView } from './checks';
import { closeoutText, needsOf, type Need } from './needs';
import { NOTHING_OBSERVED, workingSince, type Observations } from './observations';
import { reasonText } from './reasons';
import { hostLabel, unitView, type UnitView } from './unit-view';
import { wayOn, type WayOn } from './way-on';

/** A row of the list of workflows. It costs no look at the project's files. */
export interface WorkflowSummary {
  id: string;
  title: string;
  source: Workflow['source'];
  status: WorkflowStatus;
  repo: string;
  revision: number;
  created_at: number;
  updated_at: number;
  /** Replaced and cancelled units count in neither. Those that an abort left undone count in the total. */
  progress: { done: number; total: number };
  /** The Agent Coordinator workflow that it carries on. */
  continues?: string;
}

/** A call that is planning, refining or splitting, or waits to. */
export interface JobView extends Pick<Job, 'id' | 'kind' | 'units'> {
  host?: string;
  running_since?: number;
  step?: string;
}

/** What every front end shows of a workflow. */
export interface WorkflowView extends WorkflowSummary {
  /** Terms shown for approval at an earlier revision than this are out of date. */
  terms_revision: number;
  goal?: string;
  request?: string;
  /** `sealed` once it is approved to run in sealed lanes. */
  sandbox: 'sealed' | 'none';
  /** The Git branch of its work, once that has begun. */
  branch: string | null;
  /** Why it is stopped. */
  reason: string | null;
  /** Whether a runner is at work on it. */
  busy: boolean;
  /** In dispatch order. */
  ready: string[];
  /** Set when work is left, and all that it waits for is to be started. */
  way_on: WayOn | null;
  units: UnitView[];
  checks: CheckView[];
  jobs: JobView[];
  needs: Need[];
  /** The heaviest chain of units still to do. */
  critical_path: string[];
  cost: Cost;
  /** For each attempt at work, since when `cost` does not count its time yet. */
  working_since: number[];
  call_cap: number | null;
  paused_hosts: { host: string; reason: string; until?: number }[];
  notes: Workflow['notes'];
  /** The changes that the user asked for later on, oldest first. */
  follow_ups: string[];
  answers: AnswerView[];
}

export function workflowSummary(workflow: Workflow, runnerAlive: boolean): WorkflowSummary {
  const progress = { done: 0, total: workflow.abandoned ?? 0 };
  for (const { resolution } of workflow.units.values()) {
    if (resolution === 'done') progress.done++;
    if (resolution === 'done' || !resolution) progress.total++;
  }
  return {
    id: workflow.id,
    title: workflow.plan.title,
    source: workflow.source,
    status: observedStatus(workflow, runnerAlive),
    repo: workflow.repo,
    revision: workflow.revision,
    created_at: workflow.createdAt,
    updated_at: workflow.updatedAt,
    progress,
    continues: workflow.continues,
  };
}

function observedStatus(workflow: Workflow, runnerAlive: boolean): WorkflowStatus {
  const { elsewhere, phase, approval, open } = workflow;
  if (elsewhere) return elsewhere.status;
  if (phase === 'completed' || phase === 'aborted') return phase;
  if (!approval) return 'draft';
  if ((wantsRunner(workflow) && runnerAlive) || [...open].some(isInlineClaim)) return 'active';
  return phase === 'stopped' && needsOf(workflow, NOTHING_OBSERVED).length > 0 ? 'stopped' : 'paused';
}

function whyStopped(workflow: Workflow, [need]: Need[]): string | undefined {
  if (workflow.elsewhere) return workflow.elsewhere.reason;
  if (workflow.phase !== 'stopped' || !workflow.approval || !need) return undefined;
  const [problem] = isResolved(workflow) ? closeoutProblems(workflow) : [];
  if (problem) return closeoutText(workflow, problem);
  const [obstacle] = workflow.obstacles;
  if (obstacle) return reasonText(obstacle);
  return `${need.title}${need.unit ? ` (${need.unit})` : ''}: ${need.text}`;
}

export function workflowView(workflow: Workflow, seen: Observations): WorkflowView {
  const units = Array.from(workflow.units.values(), (unit) => unitView(workflow, unit, seen));
  const needs = needsOf(workflow, seen);
  const ready = Array.from(readyUnits(workflow), ({ spec }) => spec.unit);
  return {
    ...workflowSummary(workflow, seen.runnerAlive),
    terms_revision: workflow.termsRevision,
    goal: workflow.plan.goal,
    request: workflow.request,
    sandbox: workflow.approval?.request.sandbox === 'sealed' && !worksInPlace(workflow) ? 'sealed' : 'none',
    branch: workflow.branch?.name ?? null,
    reason: whyStopped(workflow, needs) ?? null,
    busy: seen.runnerAlive,
    ready,
    way_on: seen.runnerAlive ? null : wayOn(workflow, ready, needs),
    units,
    checks: checkViews(workflow),
    jobs: jobViews(workflow, seen),
    needs,
    critical_path: criticalPath(workflow),
    cost: costOf(workflow.attempts),
    working_since: [...workflow.open].flatMap((attempt) => workingSince(attempt, seen) ?? []),
    call_cap: callCap(workflow) ?? null,
    paused_hosts: Array.from(workflow.pausedHosts, ([host, pause]) => ({ host: hostLabel(workflow, host), ...pause })),
    notes: workflow.notes,
    follow_ups: changeRequests(workflow).flatMap(({ text }) => text ?? []),
    answers: answersOf(workflow),
  };
}

function jobViews(workflow: Workflow, seen: Observations): JobView[] {
  return openJobs(workflow).map((job) => {
    const open = openAttempt(job);
    const running = open && {
      host: hostLabel(workflow, open.route.host),
      running_since: open.claimedAt,
      step: seen.steps.get(open.id),
    };
    return { id: job.id, kind: job.kind, units: job.units, ...running };
  });
}

function criticalPath(workflow: Workflow): string[] {
  const { byUrgency, dependents, pathWeight } = shapeOf(workflow);
  const heavier = (a: string | undefined, b: string) =>
    a !== undefined && (pathWeight.get(a) ?? 0) >= (pathWeight.get(b) ?? 0) ? a : b;
  const path: string[] = [];
  for (let id = byUrgency.find((unit) => !unit.resolution)?.spec.unit; id !== undefined;) {
    path.push(id);
    id = dependents
      .get(id)
      ?.filter((next) => !workflow.units.get(next)?.resolution)
      .reduce(heavier, undefined);
  }
  return path;
}
