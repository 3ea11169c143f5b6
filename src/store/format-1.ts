// Reads a change of journal format 1, which Baton 0.1.0 wrote, as one of the current format. The file stays as it is.
import { editorModelChoice, type AgentChoice, type HostName } from '../agents/catalog';
import type { AgentEnding, Change, Ending, Job, ProofRun, WorkflowEvent } from '../workflow/events';
import type { Conflict, Fingerprint, PatchRef } from '../workflow/patch';
import type { Draft, UnitSpec } from '../workflow/plan';
import type { Outcome, Reason } from '../workflow/reasons';
import { latestDispatches, unitsOfBoth, type RunOptions, type RunRequest } from '../workflow/run-request';
import { unitOf, type Workflow } from '../workflow/state';

type Current<Type> = Extract<WorkflowEvent, { type: Type }>;

type OldSpec = UnitSpec & { exempt?: boolean };
type OldProof = ProofRun & { reason?: string };

interface OldHold {
  kind: 'scope' | 'conflict' | 'agent' | 'user' | 'undone' | 'skill' | 'patch_review' | 'trouble';
  reason: string;
  paths?: string[];
  conflicts?: Conflict[];
}

interface OldEnding {
  outcome: Outcome;
  reason?: string;
  hold?: OldHold;
  print?: Fingerprint;
  unseen?: true;
}

/** The events that differ, and one of those that are the same in both formats. */
type OldEvent =
  | (Omit<Current<'created'>, 'draft'> & { draft: Omit<Draft, 'units'> & { units: OldSpec[] } })
  | {
      type: 'approved';
      approval: AgentChoice & RunOptions & { commands: string[]; scopes: string[]; agentCalls: number };
    }
  | { type: 'started'; all: boolean }
  | { type: 'dispatch_requested'; unit: string; host?: HostName }
  | { type: 'stopped'; reason: string }
  | { type: 'units_put'; units: OldSpec[]; reason: string }
  | { type: 'unit_held'; unit: string; hold: OldHold }
  | { type: 'unit_reopened'; unit: string; note?: string }
  | { type: 'job_queued'; job: Omit<Job, 'agent'> & { agent: AgentChoice | string } }
  | { type: 'job_ended'; job: string; error?: string }
  | Current<'decision_raised' | 'claimed' | 'captured'>
  | { type: 'baseline_taken'; unit: string; run: OldProof }
  | { type: 'agent_ended'; attempt: number; end: Omit<AgentEnding, 'cutShort'> & { cutShort?: OldEnding } }
  | { type: 'work_accepted'; unit: string }
  | { type: 'verified'; attempt: number; run: OldProof; setup?: ProofRun['setup']; weak?: string }
  | { type: 'landed'; attempt: number; landing: string; patch: PatchRef; touched: string[] }
  | ({ type: 'attempt_ended'; attempt: number } & OldEnding)
  | { type: 'reproved'; unit: string; run: OldProof; print?: Fingerprint };

export type Format1Change = Omit<Change, 'events'> & { events: OldEvent[] };

/** `workflow` is the state before the change. */
export function fromFormat1(change: Format1Change, workflow: Workflow | undefined): Change {
  const events = change.events.flatMap((event): WorkflowEvent | WorkflowEvent[] => {
    if (event.type === 'created') return { ...event, draft: { ...event.draft, units: event.draft.units.map(specOf) } };
    if (!workflow) throw new Error('it does not begin by creating a workflow');
    return migrated(event, change, workflow);
  });
  return { ...change, events };
}

function migrated(
  event: Exclude<OldEvent, { type: 'created' }>,
  change: Format1Change,
  workflow: Workflow,
): WorkflowEvent | WorkflowEvent[] {
  switch (event.type) {
    case 'approved': {
      const { commands, scopes, agentCalls, network, inPlace, reviewPatches, ...agent } = event.approval;
      const { units = 'all', dispatches = [] } = workflow.approval?.request ?? {};
      const request = {
        units,
        dispatches,
        agent,
        options: { network, inPlace, reviewPatches, sandbox: true },
        sandbox: 'none' as const,
      };
      return { type: 'approved', approval: { request, commands, scopes, agentCalls } };
    }
    case 'started':
      if (event.all) return [...requested(workflow, { units: 'all' }), { type: 'started', phase: 'running' }];
      // An inline claim needed no runner, but was recorded as if it did.
      return change.events.some(({ type }) => type === 'claimed') ? [] : { type: 'started', phase: 'settling' };
    case 'dispatch_requested':
      return [...dispatched(workflow, change, event), { type: 'started', phase: 'running' }];
    case 'stopped':
      return { type: 'stopped', obstacles: [recorded(event.reason)] };
    case 'units_put':
      return { type: 'units_put', units: event.units.map(specOf), why: { kind: 'recorded', text: event.reason } };
    case 'unit_held':
      return { ...event, hold: holdOf(event.hold) };
    case 'unit_reopened': {
      const last = unitOf(workflow, event.unit).attempts.at(-1);
      const onlySetupFailed = last?.landed && !last.undone && last.end?.outcome !== 'done';
      return { ...event, next: onlySetupFailed ? 'judge_again' : 'new_attempt' };
    }
    case 'job_queued': {
      const { agent } = event.job;
      return { ...event, job: { ...event.job, agent: typeof agent === 'string' ? editorModelChoice() : agent } };
    }
    case 'job_ended':
      return {
        type: 'job_ended',
        job: event.job,
        reason: event.error === undefined ? undefined : recorded(event.error),
      };
    case 'decision_raised':
      return { ...event, decision: { ...event.decision, proposal: event.decision.proposal.map(specOf) } };
    case 'claimed':
      // Format 1 did not record the start, so any claim may have an agent. Following it shows whether it has.
      return [event, { type: 'agent_started', attempt: event.attempt }];
    case 'baseline_taken':
      return { ...event, run: proofOf(event.run) };
    case 'agent_ended':
      return { ...event, end: { ...event.end, cutShort: event.end.cutShort && cutShortBy(event.end.cutShort) } };
    case 'work_accepted':
      return { ...event, waives: unitOf(workflow, event.unit).hold?.kind ?? 'recorded' };
    case 'verified': {
      const { attempt, run, setup, weak } = event;
      const ran: WorkflowEvent = { type: 'proof_ran', attempt, run: { ...proofOf(run), setup } };
      return weak === undefined ? ran : [ran, { type: 'doubt_raised', attempt, doubt: recorded(weak) }];
    }
    case 'landed': {
      const { touched, ...landed } = event;
      return { ...landed, overtakes: touched };
    }
    case 'attempt_ended':
      return { type: 'attempt_ended', attempt: event.attempt, ...endingOf(event) };
    case 'reproved':
      return { type: 'reproved', unit: event.unit, run: proofOf(event.run), fingerprint: event.print };
    default:
      return event;
  }
}

const recorded = (text: string) => ({ kind: 'recorded', text }) as const;

const proofOf = ({ reason: _worded, ...run }: OldProof): ProofRun => run;

function specOf({ exempt, ...spec }: OldSpec): UnitSpec {
  if (exempt) return { ...spec, proofWaiver: 'predates_proofs' };
  // The proof of a judge that rejected its target is meant to fail, so closeout is not to run it.
  return spec.judges?.verdict === 'fail' ? { ...spec, proof: undefined } : spec;
}

function requested({ approval }: Workflow, changes: Partial<RunRequest>): WorkflowEvent[] {
  if (!approval) return [];
  const request = { ...approval.request, ...changes };
  if (JSON.stringify(request) === JSON.stringify(approval.request)) return [];
  return [{ type: 'approved', approval: { request, commands: [], scopes: [], agentCalls: approval.agentCalls } }];
}

function dispatched(workflow: Workflow, change: Format1Change, { unit, host }: { unit: string; host?: HostName }) {
  const { units = [], dispatches = [] } = workflow.approval?.request ?? {};
  const runsAll = change.events.some((event) => event.type === 'started' && event.all);
  const underWay = workflow.phase === 'running' && units !== 'all' ? units : [];
  return requested(workflow, {
    units: runsAll ? 'all' : unitsOfBoth(underWay, [unit]),
    dispatches: latestDispatches([...dispatches, ...(host ? [{ unit, host }] : [])]),
  });
}

function endingOf({ outcome, reason = '', hold, print, unseen }: OldEnding): Ending {
  if (outcome === 'done') return { outcome, fingerprint: print, proofDue: unseen && 'edited_meanwhile' };
  return hold ? { outcome: 'blocked', reason: holdOf(hold) } : { outcome, reason: recorded(reason) };
}

function cutShortBy({ outcome, reason = '', hold }: OldEnding): Reason {
  if (hold) return { kind: 'not_started', error: reason };
  return { kind: outcome === 'failed' ? 'agent_killed' : 'host_refused', message: reason };
}

/** Where a hold's data stood only in its sentence, it is read from there. */
function holdOf({ kind, reason, paths = [], conflicts = [] }: OldHold): Reason {
  switch (kind) {
    case 'scope':
      return { kind: reason.startsWith('Files outside') ? 'out_of_scope' : 'only_new_files_outside', paths };
    case 'conflict':
      return { kind, conflicts };
    case 'agent': {
      const [, what = '', why = ''] = /^The agent ([^:]*):? ?(.*)$/s.exec(reason) ?? [];
      const status = what.includes('too big') ? 'too_big' : what.includes('ambiguous') ? 'ambiguous' : 'blocked';
      return { kind: 'given_back', status, why };
    }
    case 'user':
      return { kind: 'blocked_by_user', text: reason };
    case 'undone':
    case 'patch_review':
      return { kind };
    case 'skill': {
      const [, skills = '', folders = ''] = /\((.*?)\)\. Baton looked in (.*?) and your own/.exec(reason) ?? [];
      return { kind: 'missing_skills', skills: skills.split(', '), folders: folders.split(', ') };
    }
    case 'trouble': {
      const sign = /does not see the lane\. (.*) Retry it in place\.$/s.exec(reason)?.[1];
      return sign === undefined ? recorded(reason) : { kind: 'blind_proof', sign };
    }
  }
}
