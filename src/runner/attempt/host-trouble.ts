// What becomes of a call that failed through its host, and not through the agent's work. It uses no attempt.
import type { HostName } from '../../agents/catalog';
import type { Fault } from '../../agents/run';
import type { Route, WorkflowEvent } from '../../workflow/events';
import type { Reason, ReasonOf } from '../../workflow/reasons';
import type { Attempt, Workflow } from '../../workflow/state';

const FIRST_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** Nothing for a fault of this call alone, whose work is judged as usual. */
export function reasonForFault({ kind, message }: Fault, { model, effort }: Route): Reason | undefined {
  if (kind === 'error') return undefined;
  if (kind === 'conversation_gone') return { kind, message };
  // If the host rejects its own model, there is nothing to fall back to.
  if (kind === 'model_rejected' && (model ?? effort)) return { kind, message };
  return { kind: 'host_refused', message };
}

/** Trouble that ends by itself pauses the host for a while. Any other waits for the user. */
export function pauseFor(workflow: Workflow, host: HostName, { kind, message, retryAt }: Fault): WorkflowEvent {
  const endsByItself = kind === 'rate_limit' || kind === 'unavailable';
  const until = Math.max(retryAt ?? Date.now() + backOff(workflow, host), Date.now() + 1000);
  return { type: 'host_paused', host, reason: message, until: endsByItself ? until : undefined };
}

function backOff({ pausesInARow, pausedHosts }: Workflow, host: HostName): number {
  // Calls that were in flight together fail together, and make one pause.
  const earlierPauses = (pausesInARow.get(host) ?? 0) - (pausedHosts.has(host) ? 1 : 0);
  return Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** Math.max(0, earlierPauses));
}

const CALLS_ALIKE = 3;
const AT_ONCE_MS = 60_000;

/**
 * A host may have trouble that it does not report as such, as when an agent command prints a usage limit. It shows as
 * calls for different units that fail at once in the same words. Returns the events that end this attempt, excuse the
 * earlier ones and pause the host, if that is the case.
 */
export function failsAlike(
  workflow: Workflow,
  attempt: Attempt,
  { message }: ReasonOf<'agent_failed'>,
): WorkflowEvent[] | undefined {
  const { host } = attempt.route;
  const earlier = workflow.attempts
    .filter(({ route, end, agent }) => route.host === host && end && !agent?.unspent)
    .sort((a, b) => (a.end?.at ?? 0) - (b.end?.at ?? 0));
  const isAlike = (other: Attempt) => failedAtOnce(other) && gist(other.agent?.error) === gist(message);
  const streak = earlier.slice(earlier.findLastIndex((other) => !isAlike(other) || !hadNoWork(other)) + 1);
  const isTrouble =
    isAlike(attempt) && streak.length + 1 >= CALLS_ALIKE && streak.some(({ task }) => task !== attempt.task);
  if (!isTrouble) return undefined;

  const reason: Reason = { kind: 'host_refused', message };
  return [
    ...streak
      .filter(({ end }) => end?.outcome === 'failed')
      .map(({ id }) => ({ type: 'attempt_excused', attempt: id, reason }) as const),
    { type: 'attempt_ended', attempt: attempt.id, outcome: 'interrupted', reason },
    { type: 'host_paused', host, reason: message },
  ];
}

const hadNoWork = ({ end }: Attempt) => end?.reason?.kind === 'agent_failed' || end?.reason?.kind === 'host_refused';

function failedAtOnce({ agent, phases }: Attempt): boolean {
  const started = phases.find(({ phase }) => phase === 'running');
  return agent?.error !== undefined && started !== undefined && agent.at - started.at < AT_ONCE_MS;
}

/** Times, counts and request ids differ from one call to the next. */
const gist = (message = '') => message.replace(/[\w-]*\d[\w-]*/g, '#');
