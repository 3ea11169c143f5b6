import { isCallerDriven } from '../agents/catalog';
import { callCap } from '../playbook/budget';
import { costOf, type Cost } from '../workflow/cost';
import type { Job } from '../workflow/events';
import { readyUnits, shapeOf } from '../workflow/readiness';
import { openAttempt, type Workflow, type WorkflowStatus } from '../workflow/state';
import { needsOf, type Need } from './needs';
import { hostLabel, unitView, type Observations, type UnitView } from './unit-view';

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
  /** Replaced and cancelled units count in neither. */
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
  goal?: string;
  request?: string;
  /** Why it is stopped. */
  reason: string | null;
  /** Whether a runner is at work on it. */
  busy: boolean;
  /** In dispatch order. */
  ready: string[];
  units: UnitView[];
  jobs: JobView[];
  needs: Need[];
  /** The heaviest chain of units still to do. */
  critical_path: string[];
  cost: Cost;
  call_cap: number | null;
  paused_hosts: { host: string; reason: string; until?: number }[];
  notes: Workflow['notes'];
}

export function workflowSummary(workflow: Workflow, runnerAlive: boolean): WorkflowSummary {
  const progress = { done: 0, total: 0 };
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

function observedStatus({ source, status, open }: Workflow, runnerAlive: boolean): WorkflowStatus {
  if (source === 'coordinator' || (status !== 'active' && status !== 'paused')) return status;
  const claimedInline = [...open].some(({ route }) => isCallerDriven(route.host));
  return claimedInline || (status === 'active' && runnerAlive) ? 'active' : 'paused';
}

export function workflowView(workflow: Workflow, seen: Observations): WorkflowView {
  const units = Array.from(workflow.units.values(), (unit) => unitView(workflow, unit, seen));
  return {
    ...workflowSummary(workflow, seen.runnerAlive),
    goal: workflow.plan.goal,
    request: workflow.request,
    reason: workflow.reason ?? null,
    busy: seen.runnerAlive,
    ready: Array.from(readyUnits(workflow), ({ spec }) => spec.unit),
    units,
    jobs: openJobs(workflow, seen),
    needs: needsOf(workflow, units, seen),
    critical_path: criticalPath(workflow),
    cost: costOf(workflow.attempts),
    call_cap: callCap(workflow) ?? null,
    paused_hosts: Array.from(workflow.pausedHosts, ([host, pause]) => ({ host: hostLabel(workflow, host), ...pause })),
    notes: workflow.notes,
  };
}

function openJobs(workflow: Workflow, seen: Observations): JobView[] {
  return [...workflow.jobs.values()]
    .filter((job) => !job.end)
    .map((job) => {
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
