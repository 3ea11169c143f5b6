// What only the user can settle. A workflow "needs you" exactly when it has one of these.
import { reachedCap } from '../playbook/budget';
import { closeoutProblems, isResolved, type CloseoutProblem } from '../playbook/closeout';
import { missingApproval, requestedUnits, type Standing } from '../workflow/readiness';
import type { Reason } from '../workflow/reasons';
import { isInlineOnly } from '../workflow/roles';
import { asksFor } from '../workflow/run-request';
import {
  isInlineClaim,
  isOnlyAnswered,
  isOver,
  openAttempt,
  openJobs,
  type UnitState,
  type Workflow,
} from '../workflow/state';
import { count, listed } from '../workflow/words';
import { commandName, outcomeOf } from './checks';
import { isOrphaned, type Observations } from './observations';
import { unitOffers, type Offer } from './offers';
import { proofText, reasonText } from './reasons';
import { hostLabel, observedStanding } from './unit-view';

/** Something that only the user can settle, with the offers that settle it. */
export interface Need {
  /** Stays the same for as long as the need does. */
  id: string;
  /** The user brought it about, so it is no news to them. */
  expected?: boolean;
  title: string;
  text: string;
  unit?: string;
  /** The decision that `agree` and `dismiss` settle. */
  decision?: string;
  /** The limit that `raise_cap` raises. */
  limit?: string;
  offers: Offer[];
}

const HOLD_TITLES: Partial<Record<Reason['kind'], string>> = {
  out_of_scope: 'Scope request',
  only_new_files_outside: 'Scope request',
  proof_may_need_files: 'Scope request',
  conflict: 'Conflict',
  given_back: 'Question',
  blocked_by_user: 'Blocked by you',
  undone: 'Undone',
  missing_skills: 'Missing skill',
  already_built: 'Already built?',
  needs_in_place: 'Cannot run in a copy',
  edited_real_folder: 'Your folder was edited',
  proof_disputed: 'Proof disputed',
  cannot_run: 'Cannot run',
  proof_never_ends: 'Proof never ends',
  patch_review: 'Patch to look at',
  accepted_work_failed: 'Accepted work failed',
};

type OpenUnit = Standing & { unit: UnitState };

export function needsOf(workflow: Workflow, seen: Observations): Need[] {
  if (workflow.source === 'coordinator' || isOver(workflow)) return [];
  if (!seen.repoExists) {
    return [
      { id: 'folder', title: 'Folder not found', text: `The folder ${workflow.repo} is gone.`, offers: ['relocate'] },
    ];
  }
  const units = Array.from(workflow.units.values(), (unit) => ({ unit, ...observedStanding(workflow, unit, seen) }));
  const needs = [
    ...interruption(workflow, seen),
    ...planning(workflow),
    ...approval(workflow, units),
    ...missingWork(units),
    ...units.flatMap((unit) => unitNeed(workflow, unit) ?? []),
    ...refinement(workflow, units),
    ...decisions(workflow),
    ...spending(workflow, units),
    ...closeout(workflow),
  ];
  return [...workflow.obstacles.flatMap((obstacle) => obstacleNeed(workflow, obstacle, needs) ?? []), ...needs];
}

function* interruption(workflow: Workflow, seen: Observations): Generator<Need> {
  if (seen.runnerAlive) return;
  const hasOrphans = [...workflow.open].some((attempt) => isOrphaned(attempt, seen));
  if (!hasOrphans && workflow.phase !== 'running' && openJobs(workflow).length === 0) return;
  const text = 'The run was interrupted. Resuming repeats no finished work.';
  yield { id: 'interrupted', title: 'Interrupted', text, offers: ['resume'] };
}

/** What kept the runner from going on, unless another need already says so. */
function obstacleNeed(workflow: Workflow, obstacle: Reason, others: Need[]): Need | undefined {
  const need = (title: string, offer: Offer) => ({
    id: `obstacle:${JSON.stringify(obstacle)}`,
    title,
    text: reasonText(obstacle),
    offers: [offer],
  });
  switch (obstacle.kind) {
    case 'cap_reached':
      return undefined;
    case 'hosts_unusable':
      return obstacle.hosts.every((host) => workflow.pausedHosts.has(host))
        ? undefined
        : need('No agent can take the work', 'resume');
    case 'host_not_approved':
      return need('Approval', 'approve');
    case 'folder_in_use':
      return obstacle.holder.workflow === workflow.id ? undefined : need('Folder in use', 'resume');
    case 'other_branch':
      return { ...need('Another branch', 'resume'), offers: ['resume', 'use_branch'] };
    case 'needs_network':
      return { ...need('Network', 'approve'), id: 'network' };
    case 'proofs_due':
      return need('Closeout', 'prove');
    case 'recorded':
      return others.length > 0 ? undefined : need('Stopped', 'resume');
    default:
      return need('Stopped', 'resume');
  }
}

function* planning(workflow: Workflow): Generator<Need> {
  // A request is stored a moment before its planning call is queued.
  const last = [...workflow.jobs.values()].at(-1);
  if (workflow.units.size > 0 || !last?.end || isOnlyAnswered(workflow)) return;
  const text = last.end.reason ? reasonText(last.end.reason) : 'It has no units.';
  yield { id: 'plan', title: 'No plan', text, offers: ['replan'] };
}

function* approval(workflow: Workflow, units: OpenUnit[]): Generator<Need> {
  const need = (text: string, id = 'approval_of_more'): Need => ({ id, title: 'Approval', text, offers: ['approve'] });
  const open = units.filter(({ unit }) => !unit.resolution);
  const pending = workflow.pendingRequest?.units;
  if (open.length === 0) return;
  if (pending !== undefined && pending !== 'all')
    return yield need(`The dispatch of ${listed(pending)} waits for you.`);
  if (!workflow.approval) {
    if (openJobs(workflow).length === 0)
      yield need(`The draft of ${count(open.length, 'unit')} waits for you.`, 'approval');
    return;
  }
  const { request } = workflow.approval;
  const unapproved = open
    .filter(({ unit, status }) => status === 'waiting' && missingApproval(workflow, unit.spec))
    .map(({ unit }) => unit.spec.unit)
    .filter((id) => asksFor(request, id));
  if (unapproved.length > 0) yield need(`New commands or scopes wait for approval: ${listed(unapproved)}.`);
  else if (pending === 'all') yield need('The run that you asked for waits for your approval.');
}

/** Listed before the failed proofs that it explains, since it is mended with no call. */
function* missingWork(units: OpenUnit[]): Generator<Need> {
  const ids = units.filter(({ unit, status }) => status === 'done' && unit.isMissing).map(({ unit }) => unit.spec.unit);
  if (ids.length === 0) return;
  const text = `Changes that ${listed(ids)} made are no longer in your folder. Baton can put them back, with no agent call.`;
  yield { id: 'missing_work', title: 'Work is missing', text, offers: ['apply'] };
}

function unitNeed(workflow: Workflow, { unit, status, reason }: OpenUnit): Need | undefined {
  const { spec, hold } = unit;
  const why = () => (reason ? reasonText(reason) : '');
  const need = (title: string, text = why()): Need => ({
    id: `${title}:${spec.unit}`,
    title,
    text,
    unit: spec.unit,
    offers: unitOffers(workflow, unit, { status, reason }),
  });
  if (unit.job) return undefined;
  switch (status) {
    case 'blocked': {
      const expected = hold?.kind === 'blocked_by_user' || hold?.kind === 'undone';
      const list = workflow.planSource?.path;
      const isStillTicked = hold?.kind === 'undone' && list && unit.written?.spec.prior?.status === 'done';
      const text = isStillTicked ? `${why()} Its task is still ticked in ${list}.` : why();
      return { ...need((hold && HOLD_TITLES[hold.kind]) ?? 'Blocked', text), expected };
    }
    case 'failed':
      return need('Attempts used up', spec.fallback ? `${why()} Fallback: ${spec.fallback}` : why());
    case 'needs_split':
      return need('Too big');
    case 'needs_refinement':
      return reason?.kind === 'open_question' ? need('Question', reason.question) : undefined;
    case 'ready':
      return isInlineOnly(spec) && workflow.approval
        ? need('Yours to do', 'Baton gives no Git work to an agent. Claim this unit, and do it yourself.')
        : undefined;
    case 'running': {
      const attempt = openAttempt(unit);
      if (!attempt || !isInlineClaim(attempt)) return undefined;
      const text = attempt.refusal
        ? `${reasonText(attempt.refusal)} Fix that, and finish it again.`
        : 'Finish it when the work is done.';
      return { ...need('Claimed inline', text), expected: true };
    }
    case 'waiting':
      return reason?.kind === 'dependencies_cancelled'
        ? { ...need('Cannot start'), offers: ['edit', 'cancel'] }
        : undefined;
    case 'done':
    case 'replaced': {
      const failure = spec.proof?.positive && unit.proof && proofText(unit.proof);
      return failure ? need('Proof failed', failure) : undefined;
    }
    default:
      return undefined;
  }
}

/** One need for them all, since one action settles them all. */
function* refinement(workflow: Workflow, units: OpenUnit[]): Generator<Need> {
  const unclear = units.filter(
    ({ unit, status, reason }) => status === 'needs_refinement' && !unit.job && reason?.kind !== 'open_question',
  );
  const [first, second] = unclear;
  if (!first?.reason) return;
  const need = { id: 'refinement', title: 'Needs refinement' };
  if (!second) {
    const offers = unitOffers(workflow, first.unit, first);
    return yield { ...need, text: reasonText(first.reason), unit: first.unit.spec.unit, offers };
  }
  const ids = unclear.map(({ unit }) => unit.spec.unit);
  yield { ...need, text: `${count(ids.length, 'unit')} cannot run yet: ${listed(ids)}.`, offers: ['refine'] };
}

function decisions(workflow: Workflow): Need[] {
  return Array.from(workflow.decisions.values(), ({ id, unit, text, proposal }) => {
    const offers: Offer[] = proposal.length > 0 ? ['agree', 'dismiss'] : ['add_unit', 'dismiss'];
    return { id: `decision:${id}`, title: 'Decision', text, unit, decision: id, offers };
  });
}

function* spending(workflow: Workflow, units: OpenUnit[]): Generator<Need> {
  if (!workflow.approval) return;
  const needsCall = units.some(({ unit, status }) => status === 'ready' && unit.next === 'new_attempt');
  const cap = needsCall && reachedCap(workflow);
  if (cap) yield { id: 'cap', title: 'Cap reached', text: reasonText(cap), limit: cap.limit, offers: ['raise_cap'] };
  // Also while another host does its work, which the user did not choose and may be paying more for.
  for (const [host, { reason, until }] of workflow.pausedHosts) {
    if (until !== undefined || requestedUnits(workflow).length === 0) continue;
    yield {
      id: `host:${host}`,
      title: `${hostLabel(workflow, host)} cannot be used`,
      text: reason,
      offers: ['resume'],
    };
  }
}

const CLOSEOUT_NEEDS: Record<CloseoutProblem['kind'], Pick<Need, 'title' | 'offers'> | undefined> = {
  // Each of those units has a need of its own.
  proofs_failed: undefined,
  proofs_not_approved: { title: 'Approval', offers: ['approve'] },
  checks_failed: { title: 'Check fails', offers: ['prove', 'add_unit', 'edit_checks'] },
  checks_due: { title: 'Closeout', offers: ['prove', 'edit_checks'] },
  requirements_unserved: { title: 'Requirements', offers: ['add_unit'] },
  review_missing: { title: 'Review', offers: ['run', 'waive_review'] },
};

function* closeout(workflow: Workflow): Generator<Need> {
  if (workflow.phase !== 'stopped' || !workflow.approval || !isResolved(workflow)) return;
  for (const problem of closeoutProblems(workflow)) {
    const need = CLOSEOUT_NEEDS[problem.kind];
    if (need) yield { id: problem.kind, ...need, text: closeoutText(workflow, problem) };
  }
}

export function closeoutText({ checks }: Workflow, { kind, ids }: CloseoutProblem): string {
  switch (kind) {
    case 'proofs_failed':
      return `Closeout failed: with your folder as it is now, the proof no longer passes for ${listed(ids)}.`;
    case 'proofs_not_approved':
      return `To complete the workflow, Baton must run the proofs of ${listed(ids)}, which you have not approved.`;
    case 'checks_failed':
      return checks
        .flatMap(({ command, now }) => (now && ids.includes(command) ? now : []))
        .map((now) => `In your folder, ${commandName(now.command)} has ${outcomeOf(now).summary}.`)
        .join(' ');
    case 'checks_due':
      return `These checks have not yet run on the finished work: ${listed(ids.map(commandName))}.`;
    case 'requirements_unserved':
      return `No done unit serves these requirements: ${listed(ids)}.`;
    case 'review_missing':
      return `These units still need a review, unless you waive it: ${listed(ids)}.`;
  }
}
