import type { Change, WorkflowEvent } from '../workflow/events';
import { attemptOf, type Workflow } from '../workflow/state';
import { count, listed } from '../workflow/words';
import { hostLabel } from './unit-view';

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

const because = (what: string, why: string | undefined) => (why ? `${what}: ${why}` : what);

function describe(event: WorkflowEvent, workflow: Workflow): string {
  switch (event.type) {
    case 'created':
      return event.request === undefined
        ? `Created with ${count(event.draft.units.length, 'unit')}`
        : 'Created from a request';
    case 'approved': {
      const { commands, hosts } = event.approval;
      return `Approved ${count(commands.length, 'command')}, for ${hosts.map((host) => hostLabel(workflow, host)).join(' and ') || 'inline work'}`;
    }
    case 'started':
      return 'Started';
    case 'paused':
      return 'Paused';
    case 'stopped':
      return `Stopped: ${event.reason}`;
    case 'completed':
      return 'Completed';
    case 'aborted':
      return 'Aborted';
    case 'moved':
      return `Moved to ${event.repo}`;
    case 'noted':
      return `Note: ${event.text}`;
    case 'host_paused':
      return `${hostLabel(workflow, event.host)} is paused${event.until ? ` until ${new Date(event.until).toLocaleTimeString()}` : ''}: ${event.reason}`;
    case 'host_resumed':
      return `${hostLabel(workflow, event.host)} is tried again`;
    case 'plan_changed':
      return `Set the plan's ${Object.keys({ ...event.changes, ...event.limits }).join(', ')}`;
    case 'units_put':
      return event.reason;
    case 'unit_replaced':
      return 'replaced by its parts';
    case 'unit_cancelled':
      return 'cancelled';
    case 'unit_held':
      return because('blocked', event.hold.reason);
    case 'unit_reopened':
      return because('to be tried again', event.note);
    case 'unit_undone':
      return 'undone';
    case 'dispatch_requested':
      return 'dispatched by hand';
    case 'job_queued':
      return event.job.kind === 'plan'
        ? 'Planning'
        : `Asked the analyst to ${event.job.kind} ${listed(event.job.units)}`;
    case 'job_ended':
      return event.error ? `Gave up on ${event.job}: ${event.error}` : `Finished ${event.job}`;
    case 'decision_raised':
      return `A decision is yours: ${event.decision.text}`;
    case 'decision_settled':
      return `Decision ${event.decision} ${event.accepted ? 'accepted' : 'dismissed'}`;
    case 'checklist_ticked':
      return `check ${event.item + 1} ${event.ticked ? 'ticked' : 'unticked'}`;
    case 'claimed': {
      const { number } = attemptOf(workflow, event.attempt);
      const model = event.route.model ? ` (${event.route.model})` : '';
      return `${event.role} started on ${hostLabel(workflow, event.route.host)}${model}${number > 1 ? `, attempt ${number}` : ''}`;
    }
    case 'baseline_taken':
      return `proof ${event.run.verdict === 'holds' ? 'already holds' : 'does not hold'} before the work`;
    case 'agent_ended':
      return because('agent ended', event.end.cutShort?.reason);
    case 'captured':
      return `${count(event.capture.patch.files.length, 'file')} changed in scope`;
    case 'work_accepted':
      return 'work accepted';
    case 'attempt_reopened':
      return 'judging the kept work';
    case 'verified':
      return event.run.reason ?? (event.run.positive ? because('proof holds', event.weak) : 'exempt from proof');
    case 'reproved':
      return event.run.reason ?? 'proof holds in your folder';
    case 'landed':
      return `landed ${listed(event.patch.files) || 'nothing new'}`;
    case 'attempt_ended':
      return because(OUTCOMES[event.outcome], event.reason);
  }
}
