import { isCallerDriven } from '../agents/catalog';
import { hasAcceptableWork } from '../workflow/kept-work';
import { isReadyOnceApproved, type Standing } from '../workflow/readiness';
import { requestedPaths } from '../workflow/reasons';
import { isInlineOnly } from '../workflow/roles';
import { isInlineClaim, openAttempt, type UnitState, type Workflow } from '../workflow/state';
import { changesBeside, changesInFolder, hasLandedWork, keptChanges } from '../workflow/changes';

/** What a front end can offer on a unit, a workflow or a need. */
export const OFFERS = {
  run: { label: 'Run', icon: 'play' },
  resume: { label: 'Resume', icon: 'debug-continue' },
  approve: { label: 'Review and Approve', icon: 'checklist' },
  dispatch: { label: 'Dispatch', icon: 'play' },
  claim: { label: 'Work on It Here', icon: 'comment-discussion' },
  finish: { label: 'Finish Unit', icon: 'check' },
  release: { label: 'Release', icon: 'discard' },
  retry: { label: 'Retry', icon: 'debug-restart' },
  accept: { label: 'Accept', icon: 'check' },
  conflicts: { label: 'Open Conflicts', icon: 'git-merge' },
  answer: { label: 'Answer', icon: 'comment' },
  follow_up: { label: 'Follow Up', icon: 'reply' },
  note: { label: 'Add Note', icon: 'note' },
  run_as_it_is: { label: 'Run As It Is', icon: 'debug-step-over' },
  refine: { label: 'Refine', icon: 'wand' },
  split: { label: 'Split', icon: 'type-hierarchy-sub' },
  edit: { label: 'Edit', icon: 'edit' },
  block: { label: 'Block', icon: 'circle-slash' },
  mark_done: { label: 'Mark as Done', icon: 'pass' },
  cancel: { label: 'Cancel Unit', icon: 'close' },
  prove: { label: 'Run Proofs', icon: 'beaker' },
  diff: { label: 'Show Changes', icon: 'diff-multiple' },
  log: { label: 'Show Log', icon: 'output' },
  apply: { label: 'Apply Changes Again', icon: 'redo' },
  undo: { label: 'Undo', icon: 'discard' },
  automate: { label: 'Automate Checks', icon: 'beaker' },
  agree: { label: 'Add the Proposed Units', icon: 'add' },
  dismiss: { label: 'Go On Without', icon: 'debug-step-over' },
  unpause: { label: 'Try Now', icon: 'debug-continue' },
  raise_cap: { label: 'Raise the Cap', icon: 'arrow-up' },
  edit_checks: { label: 'Edit Checks', icon: 'checklist' },
  waive_review: { label: 'Waive Review', icon: 'law' },
  add_unit: { label: 'Add Unit', icon: 'add' },
  replan: { label: 'Plan Again', icon: 'sparkle' },
  use_branch: { label: 'Go On Here', icon: 'git-branch' },
  relocate: { label: 'Locate Folder', icon: 'folder-opened' },
} as const;

export type Offer = keyof typeof OFFERS;

/** The offers that make sense for a unit, the most likely first. */
export function unitOffers(workflow: Workflow, unit: UnitState, standing: Standing): Offer[] {
  if (workflow.source === 'coordinator') return standing.status === 'ready' ? ['dispatch'] : [];
  const last = unit.attempts.at(-1);
  const views: Offer[] = [];
  if (unit.landed.length > 0 || (last && keptChanges(last).some((ref) => ref.files.length > 0))) views.push('diff');
  if (last && !isCallerDriven(last.route.host)) views.push('log');
  const undo: Offer[] =
    !openAttempt(unit) && [...changesInFolder(unit), ...changesBeside(unit)].length > 0 ? ['undo'] : [];
  const steps = workflow.phase === 'aborted' ? [] : nextSteps(unit, standing);
  const possible = hasLandedWork(unit) ? steps.filter((offer) => offer !== 'cancel') : steps;
  return [...new Set([...possible, ...views, ...undo])];
}

function nextSteps(unit: UnitState, standing: Standing): Offer[] {
  const { spec, hold } = unit;
  // Dispatching or claiming a unit asks for the approval that it lacks.
  switch (isReadyOnceApproved(standing) ? 'ready' : standing.status) {
    case 'ready':
      return [
        ...(isInlineOnly(spec) ? [] : (['dispatch'] as const)),
        'claim',
        'edit',
        'split',
        'block',
        'mark_done',
        'cancel',
      ];
    case 'waiting':
      return unit.job ? ['cancel'] : ['edit', 'split', 'block', 'mark_done', 'cancel'];
    case 'running':
    case 'verifying': {
      const attempt = openAttempt(unit);
      return attempt && isInlineClaim(attempt) ? ['finish', 'release'] : ['note'];
    }
    case 'reconciling':
      return ['resume'];
    case 'failed':
      return ['retry', 'refine', 'split', 'edit', 'mark_done', 'cancel'];
    case 'blocked': {
      if (hold?.kind === 'already_built') return ['mark_done', 'edit', 'retry', 'cancel'];
      if (hold?.kind === 'needs_in_place') return ['approve', 'edit', 'cancel'];
      const accept: Offer[] = hasAcceptableWork(unit) ? ['accept'] : [];
      // The user is asked to judge a change, so a look at it comes first.
      const isToBeSeen = accept.length > 0 && (hold?.kind === 'patch_review' || requestedPaths(hold).length > 0);
      if (isToBeSeen) return ['diff', 'accept', 'retry', 'edit', 'cancel'];
      const first: Offer[] =
        hold?.kind === 'conflict'
          ? ['conflicts', ...accept, 'retry']
          : hold?.kind === 'given_back'
            ? ['answer', ...accept, 'retry']
            : [...accept, 'retry'];
      return [...first, 'edit', 'mark_done', 'cancel'];
    }
    case 'needs_refinement':
      if (standing.reason?.kind === 'score_too_high') return ['refine', 'run_as_it_is', 'edit', 'cancel'];
      return [
        ...(spec.open_questions.length > 0 ? (['answer'] as const) : []),
        'refine',
        'edit',
        'mark_done',
        'cancel',
      ];
    case 'needs_split':
      return unit.job ? ['cancel'] : ['split', 'run_as_it_is', 'edit', 'mark_done', 'cancel'];
    case 'done':
      if (spec.role === 'test_writer') return ['automate', 'follow_up'];
      if (unit.inheritedProof === 'claimed') return ['follow_up', 'retry'];
      if (!spec.proof?.positive) return ['follow_up'];
      return unit.proof && unit.proof.verdict !== 'holds' ? ['prove', 'retry', 'edit'] : ['follow_up', 'prove'];
    case 'replaced':
      // Its parts are done, so either they fall short of it together, which takes a new unit, or the proof is wrong.
      return unit.proof && unit.proof.verdict !== 'holds' ? ['add_unit', 'edit', 'prove'] : [];
    case 'cancelled':
      return [];
  }
}
