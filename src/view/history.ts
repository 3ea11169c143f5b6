import type { Approval, Change, WorkflowEvent } from '../workflow/events';
import type { Reason } from '../workflow/reasons';
import { hostsOf } from '../workflow/run-request';
import { attemptOf, type Workflow } from '../workflow/state';
import { count, listed } from '../workflow/words';
import { commandName, resultsText } from './checks';
import { pauseText } from './labels';
import { planChangeText, proofText, reasonText } from './reasons';
import { hostLabel, takeoverText } from './unit-view';
import { probesText } from './untested';

export interface HistoryEntry {
  revision: number;
  at: number;
  /** The type of the event. */
  event: WorkflowEvent['type'];
  /** The unit or planning job that it is about. */
  unit?: string;
  text: string;
}

/** A change in words, given the workflow with that change applied. */
export function historyOf({ revision, at, events }: Change, workflow: Workflow): HistoryEntry[] {
  return events.map((event) => {
    const unit =
      'attempt' in event ? attemptOf(workflow, event.attempt).task : 'unit' in event ? event.unit : undefined;
    return { revision, at, event: event.type, unit, text: describe(event, workflow) };
  });
}

const OUTCOMES = {
  done: 'done',
  failed: 'attempt failed',
  blocked: 'blocked',
  handed_off: 'handed to the analyst',
  interrupted: 'interrupted',
};

const because = (what: string, why: Reason | undefined) => (why ? `${what}: ${reasonText(why)}` : what);

function approvalText({ request, commands }: Approval, workflow: Workflow): string {
  const units = request.units === 'all' ? 'every unit' : listed(request.units);
  const hosts = hostsOf(request).map((host) => hostLabel(workflow, host));
  const work = hosts.length > 0 ? `${units} on ${hosts.join(', ')}` : 'inline work';
  return commands.length > 0 ? `Approved ${count(commands.length, 'command')}, for ${work}` : `Asked for ${work}`;
}

function describe(event: WorkflowEvent, workflow: Workflow): string {
  switch (event.type) {
    case 'created':
      return event.request === undefined
        ? `Created with ${count(event.draft.units.length, 'unit')}`
        : 'Created from a request';
    case 'approval_asked':
      return 'Asked for approval';
    case 'approved':
      return approvalText(event.approval, workflow);
    case 'started':
      return 'Started';
    case 'paused':
      return 'Paused';
    case 'stopped':
      return event.obstacles.length > 0
        ? `Stopped: ${event.obstacles.map(reasonText).join(' ')}`
        : 'Nothing more could run';
    case 'completed':
      return 'Completed';
    case 'aborted':
      return 'Aborted';
    case 'moved':
      return `Moved to ${event.repo}`;
    case 'branch_set':
      return `Changes will land on the branch ${event.branch}`;
    case 'noted':
      return `Note: ${event.text}`;
    case 'followed_up': {
      const { task, text, comments } = event.followUp;
      return `Your follow-up for ${task}: ${text ?? count(comments.length, 'comment')}`;
    }
    case 'thread_closed':
      return `Closed ${event.thread}`;
    case 'host_paused':
      return `${pauseText(hostLabel(workflow, event.host), event.until)}: ${event.reason}`;
    case 'host_resumed':
      return `${hostLabel(workflow, event.host)} is tried again`;
    case 'redrafted':
      return 'Read its original again, which had changed';
    case 'plan_reread':
      return `Read ${event.source.path ?? 'the plan'} again`;
    case 'tasks_ticked':
      return `Ticked off in the plan file: ${listed(event.units, 20)}`;
    case 'unit_marked_done':
      return 'marked done';
    case 'plan_changed':
      return `Set the plan's ${Object.keys({ ...event.changes, ...event.limits }).join(', ')}`;
    case 'units_put':
      return planChangeText(event.why);
    case 'unit_replaced':
      return 'replaced by its parts';
    case 'unit_cancelled':
      return 'cancelled';
    case 'unit_held':
      return because('blocked', event.hold);
    case 'unit_reopened':
      return event.note ? `to be tried again: ${event.note}` : 'to be tried again';
    case 'unit_undone':
      return 'undone';
    case 'applied_again':
      return 'Applied its stored patches again';
    case 'reformatted':
      return 'reformatted by a commit hook';
    case 'job_queued':
      return event.job.kind === 'plan'
        ? 'Planning'
        : `Asked the analyst to ${event.job.kind} ${listed(event.job.units)}`;
    case 'job_ended':
      if (event.answer) return 'The planner answered';
      return event.reason ? because(`Gave up on ${event.job}`, event.reason) : `Finished ${event.job}`;
    case 'decision_raised':
      return `A decision is yours: ${event.decision.text}`;
    case 'decision_settled':
      return `Decision ${event.decision} ${event.accepted ? 'accepted' : 'dismissed'}`;
    case 'checklist_ticked':
      return `check ${event.item + 1} ${event.ticked ? 'ticked' : 'unticked'}`;
    case 'claimed': {
      const { number } = attemptOf(workflow, event.attempt);
      const model = event.route.model ? ` (${event.route.model})` : '';
      const started = `${event.role} started on ${hostLabel(workflow, event.route.host)}${model}${number > 1 ? `, attempt ${number}` : ''}`;
      return [started, takeoverText(event.route)].filter(Boolean).join('. ');
    }
    case 'baseline_taken':
      return `proof ${event.run.verdict === 'holds' ? 'already passes' : 'fails'} before the work`;
    case 'agent_started':
      return 'agent started';
    case 'agent_ended':
      return because('agent ended', event.end.cutShort);
    case 'captured':
      return `${count(event.capture.patch.files.length, 'file')} changed in scope`;
    case 'work_accepted':
      return 'work accepted';
    case 'finish_refused':
      return because('not finished, and still claimed', event.reason);
    case 'taken_over':
      return event.after === 'sleep' ? 'went on after a time asleep' : 'taken over from a runner that had ended';
    case 'attempt_excused':
      return 'does not count, since other calls on this host failed in the same way';
    case 'attempt_reopened':
      return 'testing the kept work again';
    case 'proof_ran':
      return proofText(event.run) ?? (event.run.positive ? 'proof passes' : 'exempt from proof');
    case 'checks_set':
      return `Set the checks to ${event.commands.map(commandName).join(', ') || 'none'}`;
    case 'check_found_slow':
      return `The check ${commandName(event.command)} is slow, so it runs once, when all changes have landed`;
    case 'checks_ran':
      return `Checked the folder: ${resultsText(event.results)}`;
    case 'checked_before':
    case 'checked':
      return `checked: ${resultsText(event.results)}`;
    case 'probed':
      return probesText(event.results);
    case 'control_ran':
      return `proof ${event.run.verdict === 'holds' ? 'passes' : 'fails'} on the old code`;
    case 'found_preserved':
      return 'behaviour preserved';
    case 'doubt_raised':
      return `weak proof: ${reasonText(event.doubt)}`;
    case 'verified':
      return 'ready to land';
    case 'candidate_outdated':
      return event.by === 'edit' ? 'its files changed, so it is judged again' : 'judged again after a restart';
    case 'reproved':
      if (event.gutted) return `weak proof: ${reasonText(event.gutted)}`;
      return proofText(event.run) ?? 'proof passes on your folder as it is';
    case 'landed':
      return `landed ${listed(event.patch.files) || 'nothing new'}`;
    case 'attempt_ended':
      return because(OUTCOMES[event.outcome], event.outcome === 'done' ? undefined : event.reason);
  }
}
