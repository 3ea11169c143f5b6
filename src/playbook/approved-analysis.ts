// Imported tasks seldom have a proof. One approval lets the analyst make them fit to run; a second approves the result.
import { MAX_SPLIT_DEPTH, splitAncestors } from '../workflow/edits';
import type { WorkflowEvent } from '../workflow/events';
import { missingApproval, requestedUnits, unfitness } from '../workflow/readiness';
import { asksFor, type RunRequest } from '../workflow/run-request';
import { openJobs, unitOf, type UnitState, type Workflow } from '../workflow/state';
import { queueJobs } from './planning';

const isFree = ({ resolution, hold, job }: UnitState) => !resolution && !hold && !job;

/** The imported tasks of a request that lack a scope or a proof, and that the analyst has no leave to refine yet. */
export function tasksToRefine(workflow: Workflow, request: RunRequest): string[] {
  if (!workflow.planSource?.isTaskList || request.agent.hosts.length === 0) return [];
  return [...workflow.units.values()].flatMap((unit) => {
    const id = unit.spec.unit;
    const lack = unit.written && isFree(unit) && unfitness(unit.spec, workflow.plan.limits)?.reason.kind;
    const isAllowed = workflow.analysisAllowed.get(id)?.includes('refine');
    return (lack === 'unscoped' || lack === 'no_proof') && asksFor(request, id) && !isAllowed ? id : [];
  });
}

/** The jobs that the user has allowed and that are due. A unit with a question is left for the user. */
export function approvedAnalysis(workflow: Workflow): WorkflowEvent[] {
  const request = workflow.approval?.request;
  if (!request || workflow.phase !== 'running') return [];
  const work = { refine: [] as string[], split: [] as string[] };
  for (const [id, allowed] of workflow.analysisAllowed) {
    const unit = unitOf(workflow, id);
    if (!isFree(unit) || unit.spec.open_questions.length > 0 || !asksFor(request, id)) continue;
    const status = unfitness(unit.spec, workflow.plan.limits)?.status;
    const canSplit = allowed.includes('split') && splitAncestors(workflow, unit.spec).length < MAX_SPLIT_DEPTH;
    if (status === 'needs_refinement' && allowed.includes('refine')) work.refine.push(id);
    if (status === 'needs_split' && canSplit) work.split.push(id);
  }
  return queueJobs(workflow, work, { agent: request.agent });
}

export const isBeingAnalysed = (workflow: Workflow) =>
  openJobs(workflow).length > 0 || approvedAnalysis(workflow).length > 0;

export const hasUnapprovedWork = (workflow: Workflow) =>
  requestedUnits(workflow).some(({ spec }) => missingApproval(workflow, spec));
