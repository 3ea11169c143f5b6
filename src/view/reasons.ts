// Every reason in words, in this one place.
import { labelOf } from '../agents/catalog';
import type { PlanChange, ProofRun } from '../workflow/events';
import { failureOf } from '../workflow/proof-status';
import type { Wait } from '../workflow/readiness';
import { count, listed } from '../workflow/words';
import { commandName, newFailuresText } from './checks';
import type { CommandEnd, CopyProblem, Doubt, GivenBack, Holder, ProofFailure, Reason } from '../workflow/reasons';
import { exactly } from './escape';

/** One or two whole sentences. */
export function reasonText(reason: Reason | Doubt | Wait): string {
  switch (reason.kind) {
    // The agent's move
    case 'no_changes':
      return `The agent changed nothing in the scope. ${reason.resultProblem ?? ''}`.trim();
    case 'no_result':
      return reason.resultProblem ?? 'The agent gave no result.';
    case 'groundless':
      return `None of the files that the agent cites exists: ${listed(reason.citations)}.`;
    case 'proof_failed':
      return failureText(reason.failure);
    case 'checks_failed':
      return reason.checks
        .map(
          ({ command, failures, amount }) =>
            `The check ${commandName(command)} has ${newFailuresText(failures, amount)}.`,
        )
        .join(' ');
    case 'probes_unnoticed': {
      const places = reason.untested.map(({ path, line }) => `${path}:${line}`);
      return `Baton broke the changed code on purpose, and the proof never noticed. These lines need a test: ${listed([...new Set(places)])}.`;
    }
    case 'answer_refused':
      return reason.problems;
    case 'agent_silent':
      return `The agent was silent for ${reason.seconds} s (stall_s), so it was ended.`;
    case 'agent_overtime':
      return `The agent ran for ${reason.seconds} s (attempt_s), so it was ended.`;
    case 'agent_failed':
      return reason.message;
    case 'agent_killed':
      return reason.message ?? 'The agent was killed before it finished.';

    // The host's move
    case 'host_refused':
      return reason.message;
    case 'model_rejected':
      return `The host rejected the chosen model or effort, so it will use its default: ${reason.message}`;
    case 'conversation_gone':
      return `The earlier conversation could not go on, so a new one begins: ${reason.message}`;
    case 'hosts_unusable':
      return reason.problems;

    // The machine's move
    case 'not_started':
      return `It could not be started: ${reason.error}`;
    case 'cannot_run':
      return (
        `${commandName(reason.command)} cannot run, since ${reason.missing} is missing. Install that, give ` +
        'the unit a setup that does, or edit its proof. If the agent is meant to add it, retry with a note that names it.'
      );
    case 'proof_never_ends':
      return (
        `The proof ${commandName(reason.command)} timed out after ${reason.seconds} s, both before the work ` +
        'and after it. If it watches for changes, edit it to run once; if it is slow, raise proof_s. Then retry: the work is kept.'
      );
    case 'not_judged':
      return `Baton could not test the work: ${reason.error}`;
    case 'cannot_land':
      return reason.problem;
    case 'files_kept_changing':
      return 'Its files kept changing while Baton tested the work. Retry to test it again.';
    case 'used_your_server':
      return (
        `${failureText(reason.failure)} It connected to port ${reason.port}, where a server runs from your own folder, ` +
        'so it did not see the change. Stop that server or have the proof start its own, then retry. Or work in place.'
      );
    case 'setup_failed_after_landing':
      return `Its patch has landed, but its setup then failed in your folder: ${commandText(reason.setup)} Retry runs the setup again, with no agent call.`;
    case 'runner_failed':
      return `The runner failed: ${reason.error}`;

    // The user's move
    case 'out_of_scope':
      return `Files outside the scope were changed: ${listed(reason.paths, 10)}.`;
    case 'only_new_files_outside':
      return `The only changes are new files outside the scope: ${listed(reason.paths, 10)}.`;
    case 'proof_may_need_files':
      return `${failureText(reason.failure)} It may need these new files outside the scope: ${listed(reason.paths, 10)}.`;
    case 'conflict':
      return `Its changes conflict with edits made meanwhile to ${listed(reason.conflicts.map(({ path }) => path))}.`;
    case 'given_back':
      return givenBackText(reason);
    case 'blind_proof':
      return (
        "The proof seems to test your real folder, not the agent's copy: it still passed when Baton filled the changed " +
        `files in the copy with garbage. ${reason.sign} Retry it in place, so that the agent works in your folder.`
      );
    case 'already_built':
      return 'Its proof passed before the work, and the agent changed nothing. If the work already exists, mark the unit as done. If not, give it a proof that fails until the work is done.';
    case 'needs_in_place':
      return `${copyProblemText(reason.problem)} No agent was called. You can let the agent work in place, in your real folder, or use a sealed lane.`;
    case 'edited_real_folder':
      return (
        `The agent changed nothing in its lane, but files in your real folder changed while it ran: ${listed(reason.paths)}. ` +
        "If that was not you, it followed the project's absolute path, and Baton has not tested those edits. Look at them before you retry."
      );
    case 'proof_disputed':
      return `The agent says that the proof is wrong${reason.why ? ` (${reason.why})` : ''}. Accept to test the work with this command instead: ${exactly(reason.proposed)}`;
    case 'patch_review':
      return 'Its proof passes, and its patch waits for you to look at it.';
    case 'accepted_work_failed':
      return `The work that you accepted did not land. ${reasonText(reason.cause)}`;
    case 'blocked_by_user':
      return reason.text ?? 'You blocked it.';
    case 'undone':
      return 'Its changes were undone. Retry to have it done again.';
    case 'missing_skills':
      return (
        `A required skill is missing (${reason.skills.join(', ')}). Baton looked in ${reason.folders.join(', ')} and ` +
        `your own skill folders; add skills/${reason.skills[0]}/SKILL.md, or edit the unit.`
      );
    case 'cap_reached':
      return `The cap of ${count(reason.value, reason.limit.replace(/^ai_/, 'AI ').replaceAll('_', ' ').replace(/s$/, ''))} (${reason.limit}) is reached.`;
    case 'planning_calls_used':
      return `Planning has used its ${reason.calls} calls.`;
    case 'host_not_approved':
      return `${labelOf(reason.host)} is not approved for this workflow.`;
    case 'folder_in_use':
      return `Unit ${reason.unit} waits for ${holderText(reason.holder)}.`;
    case 'proofs_due':
      return 'To complete the workflow, run all its proofs once more.';
    case 'imported':
      return reason.text ?? `It is ${reason.status} in the tool that it comes from.`;
    case 'recorded':
      return reason.text;

    // Nobody's move
    case 'stopped':
      return 'It was stopped.';
    case 'note_arrived':
      return 'A note came from the user while the agent worked, so it goes on with that.';
    case 'other_branch':
      return `Its work belongs to ${branchText(reason.own)}, and your folder is now on ${branchText(reason.current)}. Nothing starts or lands until you switch back and resume, or choose to go on here.`;
    case 'needs_network':
      return `${commandName(reason.command)} needs the network, which Baton closes to tests. Allow it, or keep it closed. Baton remembers your answer for this project.`;
    case 'claim_released':
      return 'The claim was released.';
    case 'agent_never_started':
      return 'The agent never started.';
    case 'agent_ended_from_outside':
      return 'The agent was ended from outside.';
    case 'agent_died_unwatched':
      return 'The agent died while Baton was not running.';

    // Doubts about a proof that passes
    case 'held_before':
      return 'The proof already passed before the work, so it does not show that the change works.';
    case 'not_run_before':
      return 'The proof was not run before the work, so Baton never saw it fail.';
    case 'only_tests_changed':
      return 'The patch changes no code, only tests or package manifests, so the proof passes on the old code.';
    case 'holds_without_code':
      return "The patch's tests also pass on the old code, so they do not test the change.";
    case 'fix_without_test':
      return 'The proof already passed just before this fix, so no test shows the defect.';
    case 'only_comments_changed':
      return 'The patch changes only comments and layout.';
    case 'only_documentation_changed':
      return 'The unit was meant to change code, but the patch changes only documentation.';
    case 'only_tests_silenced':
      return `The patch changes no code, and skips or removes tests in ${listed(reason.paths)}.`;
    case 'control_cannot_run':
      return `Baton could not tell whether the proof fails on the old code. ${failureText(reason.failure)}`;
    case 'fails_in_copy':
      return 'The proof does not pass in a copy of the project, so Baton could not try it on old or broken code.';
    case 'no_probe_counted':
      if (reason.why === 'only_reads_text') return 'The proof only reads files, and does not run the changed code.';
      return 'Baton could not tell whether the proof runs the changed functions. When it broke them on purpose, they did not compile or load, or the proof only noticed that their text had changed.';
    case 'tests_weakened':
      return `It is meant to keep behaviour, but it changes, skips or removes what tests expect in ${listed(reason.paths)}.`;
    case 'fewer_tests_pass':
      return `It is meant to keep behaviour, but ${count(reason.before, 'test')} passed before the work and ${reason.now} after it.`;
    case 'holds_when_spoiled':
      return 'The proof still passed when Baton filled the changed files with garbage, so it does not test them.';
    case 'tests_gutted':
      return `Its proof no longer tests its change, since ${listed(reason.by)} changed ${listed(reason.paths)}.`;
    case 'rewritten_in_place':
      return `The proof ran with edits to ${listed(reason.paths)} that were made after the work was handed in. They are no part of the patch, so commit them yourself.`;
    case 'dependencies_edited':
      return `The proof ran with edits to installed dependencies: ${listed(reason.paths)}.`;

    // What a unit waits for
    case 'open_question':
      return `It has an open question: ${reason.question}`;
    case 'unscoped':
      return 'It has no scope or proof yet.';
    case 'no_proof':
      return 'It changes files but has no proof command.';
    case 'only_negative_proof':
      return 'Its proof has a negative command but no positive one.';
    case 'score_too_high': {
      const score = reason.factor ? `for ${reason.factor}` : 'in all';
      return `The plan scores its ${reason.scale} at ${reason.score} ${score}, and a unit runs only below ${reason.threshold}.`;
    }
    case 'command_not_approved':
      return `It waits for approval of the command: ${reason.command}`;
    case 'scope_not_approved':
      return `It waits for approval to change ${listed(reason.paths)}.`;
    case 'being_analysed':
      return 'The analyst is working on it.';
    case 'dependencies_open':
      return `It waits for ${listed(reason.units)}.`;
    case 'dependencies_cancelled':
      return `It depends on cancelled work: ${listed(reason.units)}.`;
    case 'runner_gone':
      return 'The run was interrupted. Resume to go on from where it was.';
  }
}

/** Why a proof did not hold. Nothing if it did. */
export function proofText(proof: ProofRun): string | undefined {
  if (proof.verdict === 'holds') return undefined;
  const failure = failureOf(proof);
  return failure ? failureText(failure) : 'Its proof did not pass in the tool that it comes from.';
}

function failureText(failure: ProofFailure): string {
  if (failure.noTestPassed) {
    const { skipped } = failure.noTestPassed;
    const rest = skipped > 0 ? `, and ${count(skipped, 'was', 'were')} skipped` : '';
    return `The proof ${commandText(failure)} But no test passed${rest}.`;
  }
  if (failure.part === 'setup') return `The setup ${commandText(failure)}`;
  if (failure.part === 'positive') return `The proof ${commandText(failure)}`;
  return `The negative proof ${commandText(failure)}${failure.error === undefined ? ' It must fail.' : ''}`;
}

/** "`npm test` exited with 1." */
function commandText({ command, exitCode, error }: CommandEnd): string {
  const ending = error === undefined ? `exited with ${exitCode}` : `gave no result: ${error}`;
  return `${commandName(command)} ${ending.replace(/\.$/, '')}.`;
}

const branchText = (name: string) => (name === 'HEAD' ? 'a detached HEAD' : `the branch ${name}`);

function copyProblemText(problem: CopyProblem): string {
  switch (problem.kind) {
    case 'installs_outside':
      return `In a copy, ${commandName(problem.command)} would point your own Python environment at that copy.`;
    case 'enters_real_folder':
      return `${commandName(problem.command)} goes into your real folder, so it would not see the work in a copy. Take the absolute path out, since commands start in the project.`;
    case 'environment_outside':
      return `${problem.manager} keeps this project's environment in another folder, so a copy would start with an empty one. To work in copies, install it in the project, as .venv.`;
    case 'left_out':
      return `Its commands need what a copy of the project leaves out: ${problem.entry}.`;
    case 'installed_above':
      return `Its proof needs ${problem.name}, which is installed above the project, where a copy does not find it.`;
    case 'repository_above':
      return 'Its proof needs the Git repository above the project, which a copy does not have.';
  }
}

function givenBackText({ status, why }: GivenBack): string {
  const what = status === 'blocked' ? 'is blocked' : `finds the unit ${status === 'too_big' ? 'too big' : 'ambiguous'}`;
  return `The agent ${what}${why ? `: ${why}` : '.'}`;
}

const HOLDER_STATES: Record<Holder['state'], string> = {
  running: '',
  claimed_inline: ', which is claimed inline',
  interrupted: ', which was interrupted in your folder and must be resumed or stopped',
};

export function holderText({ unit, workflow, state }: Holder): string {
  return `unit ${unit} of workflow ${workflow}${HOLDER_STATES[state]}`;
}

export function planChangeText(change: PlanChange): string {
  switch (change.kind) {
    case 'planned':
      return `Planned ${count(change.units.length, 'unit')}`;
    case 'added':
      return `Added ${listed(change.units, 20)}`;
    case 'edited':
      return `Edited ${listed(change.units, 20)}`;
    case 'reread':
      return change.units.length > 0
        ? `From the plan file: ${listed(change.units, 20)}`
        : 'Took the order from the plan file';
    case 'answered':
      return `Answered a question of ${listed(change.units)}`;
    case 'refined':
      return `Refined ${listed(change.units, 20)}`;
    case 'kept_whole':
      return `Kept ${listed(change.units)} whole`;
    case 'review_added':
      return 'Added a review of the whole change';
    case 'check_fixes_added':
      return `Added ${listed(change.units, 20)}, to fix a check that newly fails`;
    case 'split':
      return `Split ${change.parent} into ${listed(change.units, 20)}`;
    case 'handed_off':
      return `Hand-off ${change.rule}: added ${listed(change.units, 20)}`;
    case 'scope_widened':
      return `Widened the scope of ${change.unit} to ${listed(change.paths)}`;
    case 'recorded':
      return change.text;
  }
}
