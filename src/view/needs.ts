import { reachedCap } from '../playbook/budget';
import { isResolved, unservedRequirements } from '../playbook/closeout';
import { uncoveredWriters } from '../playbook/review';
import { missingApproval } from '../workflow/readiness';
import { isInlineOnly } from '../workflow/roles';
import { unitOf, type Workflow } from '../workflow/state';
import { count, listed } from '../workflow/words';
import type { Offer } from './offers';
import { hostLabel, isOrphaned, type Observations, type UnitView } from './unit-view';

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
  offers: Offer[];
}

const HOLD_TITLES = {
  scope: 'Scope request',
  conflict: 'Conflict',
  agent: 'Question',
  user: 'Blocked by you',
  undone: 'Undone',
  skill: 'Missing skill',
  patch_review: 'Patch to look at',
  trouble: 'Blocked',
};

export function needsOf(workflow: Workflow, units: UnitView[], seen: Observations): Need[] {
  if (workflow.source === 'coordinator' || workflow.status === 'aborted') return [];
  if (!seen.repoExists) {
    const text = `The folder ${workflow.repo} is gone.`;
    return workflow.status === 'completed'
      ? []
      : [{ id: 'folder', title: 'Folder not found', text, offers: ['relocate'] }];
  }
  return [
    ...interruption(workflow, seen),
    ...approval(workflow, units),
    ...units.flatMap((unit) => unitNeed(workflow, unit) ?? []),
    ...refinement(workflow, units),
    ...Array.from(workflow.decisions.values(), ({ id, unit, text, proposal }): Need => {
      const offers: Offer[] = proposal.length > 0 ? ['agree', 'dismiss'] : ['add_unit', 'dismiss'];
      return { id: `decision:${id}`, title: 'Decision', text, unit, decision: id, offers };
    }),
    ...spending(workflow, units),
    ...closeout(workflow),
  ];
}

function* interruption(workflow: Workflow, seen: Observations): Generator<Need> {
  const orphaned = [...workflow.open].some((attempt) => isOrphaned(attempt, seen));
  if (orphaned || (workflow.status === 'active' && workflow.runsAll && !seen.runnerAlive)) {
    yield {
      id: 'interrupted',
      title: 'Interrupted',
      text: 'The run was interrupted. Nothing finished runs again.',
      offers: ['resume'],
    };
  }
}

function* approval(workflow: Workflow, units: UnitView[]): Generator<Need> {
  const jobs = [...workflow.jobs.values()];
  // A request is stored a moment before its planning call is queued.
  const isPlanning = jobs.some((job) => !job.end) || jobs.length + units.length === 0;
  if (workflow.status === 'draft' && !isPlanning) {
    const failure = jobs.at(-1)?.end?.error;
    if (units.length === 0)
      yield { id: 'plan', title: 'No plan', text: failure ?? 'It has no units.', offers: ['replan'] };
    else if (!isResolved(workflow))
      yield {
        id: 'approval',
        title: 'Approval',
        text: `The draft of ${count(units.filter(({ unit }) => !unitOf(workflow, unit).resolution).length, 'unit')} waits for you.`,
        offers: ['approve'],
      };
  }
  const unapproved = units.filter(
    ({ unit, status }) => status === 'waiting' && missingApproval(workflow, unitOf(workflow, unit).spec),
  );
  if (unapproved.length > 0) {
    const text = `New commands or scopes wait for approval: ${listed(unapproved.map(({ unit }) => unit))}.`;
    yield { id: 'approval', title: 'Approval', text, offers: ['approve'] };
  }
}

function unitNeed(workflow: Workflow, view: UnitView): Need | undefined {
  const { spec, hold, job } = unitOf(workflow, view.unit);
  const need = (title: string, text = view.reason ?? '', offers = view.offers) => ({
    id: `${title}:${view.unit}`,
    title,
    text,
    unit: view.unit,
    offers,
  });
  if (job) return undefined;
  switch (view.status) {
    case 'blocked':
      return {
        ...need(hold ? HOLD_TITLES[hold.kind] : 'Blocked'),
        expected: hold?.kind === 'user' || hold?.kind === 'undone',
      };
    case 'failed':
      return need(
        'Attempts used up',
        [view.reason, spec.fallback && `Fallback: ${spec.fallback}`].filter(Boolean).join(' '),
      );
    case 'needs_split':
      return need('Too big');
    case 'needs_refinement':
      return spec.open_questions[0] === undefined ? undefined : need('Question', spec.open_questions[0]);
    case 'ready':
      return isInlineOnly(spec) && workflow.approval
        ? need('Yours to do', 'Version control work is only done inline.')
        : undefined;
    case 'running':
      return view.offers.includes('finish')
        ? { ...need('Claimed inline', 'Finish it when the work is done.'), expected: true }
        : undefined;
    case 'waiting':
      return spec.depends_on.some((id) => workflow.units.get(id)?.resolution === 'cancelled')
        ? need('Cannot start')
        : undefined;
    case 'done':
    case 'replaced':
      return view.proof === 'failed' ? need('Proof failed') : undefined;
    default:
      return undefined;
  }
}

/** One need for them all, since one action settles them all. */
function* refinement(workflow: Workflow, units: UnitView[]): Generator<Need> {
  const unclear = units.filter(({ unit, status }) => {
    const { spec, job } = unitOf(workflow, unit);
    return status === 'needs_refinement' && !job && spec.open_questions.length === 0;
  });
  const [first] = unclear;
  if (!first) return;
  const need = { id: 'refinement', title: 'Needs refinement' };
  if (unclear.length === 1) yield { ...need, text: first.reason ?? '', unit: first.unit, offers: first.offers };
  else
    yield {
      ...need,
      text: `${count(unclear.length, 'unit')} cannot run yet: ${listed(unclear.map(({ unit }) => unit))}.`,
      offers: ['refine'],
    };
}

function* spending(workflow: Workflow, units: UnitView[]): Generator<Need> {
  if (!workflow.approval || !units.some(({ status }) => status === 'ready')) return;
  const cap = reachedCap(workflow);
  if (cap) yield { id: 'cap', title: 'Cap reached', text: cap.reason, offers: ['raise_cap'] };
  for (const [host, { reason, until }] of workflow.pausedHosts) {
    if (until === undefined)
      yield {
        id: `host:${host}`,
        title: `${hostLabel(workflow, host)} cannot be used`,
        text: reason,
        offers: ['resume'],
      };
  }
}

function* closeout(workflow: Workflow): Generator<Need> {
  if (workflow.status !== 'stopped' || !isResolved(workflow)) return;
  const unserved = unservedRequirements(workflow);
  if (unserved.length > 0) {
    yield {
      id: 'requirements',
      title: 'Requirements',
      text: `No done unit serves ${listed(unserved)}.`,
      offers: ['add_unit'],
    };
  }
  const uncovered = uncoveredWriters(workflow).map(({ spec }) => spec.unit);
  if (uncovered.length > 0) {
    yield {
      id: 'review',
      title: 'Review',
      text: `No review covers ${listed(uncovered)}.`,
      offers: ['resume', 'waive_review'],
    };
  }
}
