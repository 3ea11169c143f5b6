// How events take an attempt from phase to phase.
import { conversationKeeper } from '../conversations';
import { countCall } from '../cost';
import type { AgentEnding, AttemptEvent, Ending } from '../events';
import { moveOf, type Reason } from '../reasons';
import { attemptOf, unitOf, type Attempt, type Phase, type UnitState, type Workflow } from '../state';
import { noteChange } from './checks';
import { forgetEvidence, resolveUnit } from './units';

type Event<Type> = Extract<AttemptEvent, { type: Type }>;

export function applyAttemptEvent(workflow: Workflow, event: AttemptEvent, at: number): void {
  const attempt = event.type === 'claimed' ? addAttempt(workflow, event, at) : attemptOf(workflow, event.attempt);
  const phase = phaseAfter(workflow, attempt, event, at);
  if (phase === attempt.phase) return;
  attempt.phase = phase;
  attempt.phases.push({ phase, at, slot: attempt.slot });
  if (phase === 'ended') workflow.open.delete(attempt);
  else workflow.open.add(attempt);
}

/** Takes in what the event found, and returns the attempt's phase after it. */
function phaseAfter(workflow: Workflow, attempt: Attempt, event: AttemptEvent, at: number): Phase {
  switch (event.type) {
    case 'claimed':
      return 'claimed';
    case 'agent_started':
      attempt.start = {
        scopeStamp: event.scopeStamp,
        landings: event.landings,
        skipped: event.skipped,
        followUpsSeen: event.followUpsSeen,
      };
      return 'running';
    case 'agent_ended':
      setAgent(workflow, attempt, { ...event.end, at });
      attempt.refusal = undefined;
      learnOfHost(workflow, attempt, event.end);
      // Inline work may be finished again after a crash, and may have gone on in between.
      if (attempt.landed) return 'landed';
      attempt.capture = undefined;
      return 'exited';
    case 'captured':
      attempt.capture = { ...event.capture, revision: workflow.revision };
      // Held work is sorted anew when the user widens its scope, and stays held until it is reopened.
      return attempt.phase === 'exited' ? 'captured' : attempt.phase;
    case 'proof_ran': {
      const unit = unitOf(workflow, attempt.task);
      attempt.proof = event.run;
      attempt.checks = undefined;
      unit.proof = event.run;
      forgetEvidence(unit);
      return attempt.phase;
    }
    case 'checked_before':
      attempt.checksBefore = event.results;
      return attempt.phase;
    case 'checked':
      attempt.checks = event.results;
      attempt.oldTests = event.oldTests;
      return attempt.phase;
    case 'probed':
      unitOf(workflow, attempt.task).probes = event.results;
      return attempt.phase;
    case 'control_ran':
      unitOf(workflow, attempt.task).control = event.run;
      return attempt.phase;
    case 'found_preserved':
      unitOf(workflow, attempt.task).isPreserved = true;
      return attempt.phase;
    case 'doubt_raised':
      unitOf(workflow, attempt.task).doubts.push(event.doubt);
      return attempt.phase;
    case 'verified':
      attempt.verified = { patch: event.patch, scopeStamp: event.scopeStamp, weakenedTests: event.weakenedTests };
      return 'verified';
    case 'candidate_outdated':
      attempt.verified = undefined;
      if (event.by === 'edit') attempt.merges++;
      return 'captured';
    case 'landed':
      land(workflow, attempt, event);
      return 'landed';
    case 'attempt_ended':
      attempt.end = { at, outcome: event.outcome, reason: event.outcome === 'done' ? undefined : event.reason };
      if (!attempt.isJob) endUnitAttempt(workflow, unitOf(workflow, attempt.task), attempt, event);
      return 'ended';
    case 'finish_refused':
      attempt.refusal = event.reason;
      setAgent(workflow, attempt, undefined);
      attempt.capture = undefined;
      return 'running';
    case 'taken_over':
      markUnattended(attempt, event.idleSince, at);
      return attempt.phase;
    case 'attempt_excused':
      excuse(unitOf(workflow, attempt.task), attempt, event.reason);
      return attempt.phase;
    case 'attempt_reopened':
      reopen(unitOf(workflow, attempt.task), attempt, event);
      return attempt.landed ? 'landed' : 'captured';
  }
}

function addAttempt(workflow: Workflow, event: Event<'claimed'>, at: number): Attempt {
  const { attempt: id, task, role, route, place, slot } = event;
  const attempts = (event.job ? workflow.jobs.get(task) : unitOf(workflow, task))?.attempts ?? [];
  const attempt: Attempt = {
    id,
    number: attempts.filter(({ agent }) => !agent?.unspent).length + 1,
    task,
    isJob: event.job === true,
    role,
    route,
    place,
    slot,
    claimedAt: at,
    phase: 'claimed',
    phases: [{ phase: 'claimed', at, slot }],
    merges: 0,
    waived: [],
  };
  attempts.push(attempt);
  workflow.attempts.push(attempt);
  workflow.open.add(attempt);
  countCall(workflow.spent, attempt, 'in');
  return attempt;
}

/** A call counts from its claim, and only its end says what it has cost. */
function setAgent({ spent }: Workflow, attempt: Attempt, agent: Attempt['agent']): void {
  countCall(spent, attempt, 'out');
  attempt.agent = agent;
  countCall(spent, attempt, 'in');
}

function markUnattended({ phases, phase, slot }: Attempt, since: number, until: number): void {
  const from = Math.min(Math.max(since, phases.at(-1)?.at ?? since), until);
  phases.push({ phase: 'unattended', at: from, slot }, { phase, at: until, slot });
}

/** Keeps what a call showed of its host, for the calls after it. */
function learnOfHost(
  workflow: Workflow,
  { route, task, isJob }: Attempt,
  { cutShort, conversation }: AgentEnding,
): void {
  const { host, model, effort } = route;
  if (!cutShort) workflow.pausesInARow.delete(host);
  if (cutShort?.kind === 'model_rejected') workflow.rejectedModels.push({ host, model, effort });
  if (isJob) return;
  const keeper = conversationKeeper(workflow, unitOf(workflow, task));
  if (conversation) keeper.conversation = { ...conversation, host };
  else if (cutShort?.kind === 'conversation_gone') keeper.conversation = undefined;
}

function excuse(unit: UnitState, attempt: Attempt, reason: Reason): void {
  attempt.end &&= { ...attempt.end, outcome: 'interrupted', reason };
  unit.failures = Math.max(0, unit.failures - 1);
}

function land(workflow: Workflow, attempt: Attempt, event: Event<'landed'>): void {
  attempt.landed = event.patch;
  attempt.proofDue = event.proofDue;
  const weakenedTests = attempt.verified?.weakenedTests;
  unitOf(workflow, attempt.task).landed.push({ ...event.patch, weakenedTests, revision: workflow.revision });
  workflow.landings.add(event.landing);
  noteChange(workflow, attempt.checks);
  for (const id of event.overtakes) unitOf(workflow, id).proofDue ??= 'later_landing';
}

function reopen(unit: UnitState, attempt: Attempt, { place, slot }: Event<'attempt_reopened'>): void {
  // An interruption does not change why the work is being judged.
  if (unit.next !== 'finish_judging' && unit.next !== 'new_attempt') attempt.reopened = unit.next;
  attempt.reopened ??= 'finish_judging';
  attempt.end = undefined;
  attempt.verified = undefined;
  attempt.merges = 0;
  attempt.place = place;
  attempt.slot = slot;
}

function endUnitAttempt(workflow: Workflow, unit: UnitState, attempt: Attempt, ending: Ending): void {
  unit.next = 'new_attempt';
  if (attempt.role === 'gitops' && workflow.branch) workflow.branch.isBinding = false;
  switch (ending.outcome) {
    case 'done':
      resolveUnit(unit, 'done');
      unit.doneAt = workflow.revision;
      unit.fingerprint = ending.fingerprint;
      unit.proofDue = ending.proofDue;
      unit.ticked.clear();
      return;
    case 'failed':
      // Judging old work again costs no call, and so no attempt.
      if (attempt.reopened !== 'judge_again') unit.failures++;
      return;
    case 'blocked':
      unit.hold = ending.reason;
      return;
    case 'interrupted':
      if (ending.reason.kind === 'note_arrived') return;
      if (attempt.capture && !attempt.agent?.cutShort && moveOf(ending.reason) !== 'host') unit.next = 'finish_judging';
      return;
    case 'handed_off':
      return;
  }
}
