// What the journal's events add up to.
import { isCallerDriven, type AgentChoice, type HostName } from '../agents/catalog';
import type { CheckResult, CheckState, Findings } from './checks';
import type { Spent } from './cost';
import { InputError } from './errors';
import type {
  AgentEnding,
  AgentResult,
  Approval,
  Captured,
  Conversation,
  Decision,
  Job,
  NextStep,
  Place,
  ProofDue,
  ProofRun,
  Reopening,
  Route,
  Start,
  Verified,
} from './events';
import type { Answer, FollowUp } from './follow-ups';
import type { Fingerprint, PatchRef } from './patch';
import type { Draft, Prior, UnitSpec } from './plan';
import type { PlanSource, Written } from './plan-source';
import type { ProbeResults } from './probes';
import type { Doubt, Outcome, Reason } from './reasons';
import { callsAgents, type PendingRequest } from './run-request';
import { suggestion } from './words';

/** The life of an attempt, in order. It can end in any phase. */
export type Phase = 'claimed' | 'running' | 'exited' | 'captured' | 'verified' | 'landed' | 'ended';

/** A phase from the moment that an attempt entered it. `unattended` is a time in which its runner was dead. */
export interface Stretch {
  phase: Phase | 'unattended';
  at: number;
  slot: number;
}

export interface Attempt {
  /** From 1 within the workflow. */
  id: number;
  /** From 1 within its unit or job. An attempt that called no agent leaves its number to the next. */
  number: number;
  task: string;
  isJob: boolean;
  role: string;
  route: Route;
  place: Place;
  slot: number;
  claimedAt: number;
  phase: Phase;
  /** Each phase that it has entered, and when. */
  phases: Stretch[];

  // What each phase found
  start?: Start;
  agent?: AgentEnding & { at: number };
  capture?: Captured & { revision: number };
  proof?: ProofRun;
  /** For work in place: the project's checks before it began. */
  checksBefore?: CheckResult[];
  checks?: CheckResult[];
  /** Tests that its patch edits or removes, and that its code would fail. */
  oldTests?: Findings[];
  verified?: Verified;
  landed?: PatchRef;
  proofDue?: ProofDue;
  end?: { at: number; outcome: Outcome; reason?: Reason };

  /** How often an edit in the real folder has sent it through the gates again. */
  merges: number;
  /** For inline work: why its last Finish was refused. */
  refusal?: Reason;
  /** Why it was last taken up again after it had ended. */
  reopened?: Reopening;
  /** The holds that the user has waived with Accept. */
  waived: Reason['kind'][];
  /** Its changes in the scope were undone, or all of them. */
  undone?: 'scope' | 'all';
}

/** A patch, with the revision at which it reached the real folder. */
export type DatedPatch = PatchRef & Pick<Verified, 'weakenedTests'> & { revision: number };

export interface UnitState {
  spec: UnitSpec;
  /** Absent for a unit that no plan file has: a part, a review, one added by hand. */
  written?: Written;
  /** Its place in the plan. */
  index: number;
  attempts: Attempt[];
  /** How many of its first attempts are set aside, so that the next starts afresh. */
  discarded: number;
  /** Failed attempts since the last Retry. */
  failures: number;
  next: NextStep;
  resolution?: 'done' | 'replaced' | 'cancelled';
  /** Why it cannot go on without the user. */
  hold?: Reason;
  /** What the user said when they last retried or unblocked it. */
  guidance?: string;
  /** Its latest conversation with a host, which the units that go on with its work share. */
  conversation?: Conversation & { host: HostName };
  /** The proof on the tree that its last attempt started from. */
  baseline?: ProofRun;
  /** The latest proof of its work. */
  proof?: ProofRun;
  /** For work that was finished before Baton saw the unit: what its proof was worth then. */
  inheritedProof?: Prior['proof'];
  /** Why its proof is no evidence for its work, though it holds. */
  doubts: Doubt[];
  /** Set while that is because a later unit has emptied its tests. */
  gutted?: Doubt;
  /** Its proof fails, and some of its landed work is gone from the folder. */
  isMissing?: true;
  /** The proof on the old code with the patch's tests, where the baseline alone could not decide. */
  control?: ProofRun;
  probes?: ProbeResults;
  /** Its work was meant to keep behaviour, and was seen to. */
  isPreserved?: boolean;
  /** Its scope in the real folder when the proof last held. */
  fingerprint?: Fingerprint;
  /** Set while the run owes it another proof. */
  proofDue?: ProofDue;
  /** Its patches now in the real folder, oldest first. */
  landed: DatedPatch[];
  /** The revision at which it was last done. */
  doneAt?: number;
  children: string[];
  /** The open job that is refining or splitting it. */
  job?: string;
  ticked: Set<number>;
}

export interface JobState extends Job {
  attempts: Attempt[];
  /** With a reason, it gave up. With an answer, the planner found that no unit was needed. */
  end?: { reason?: Reason; answer?: Answer };
}

export type WorkflowPhase =
  /** Nothing has been started yet, or the user has stopped it. */
  | 'paused'
  /** The runner takes the units of the approved request. */
  | 'running'
  /** The runner gives no unit to an agent. It only does jobs, judges kept work and closes out. */
  | 'settling'
  /** The runner has done all that it could. */
  | 'stopped'
  | 'completed'
  | 'aborted';

/** A workflow's phase as users see it. `stopped` means that it needs them. */
export type WorkflowStatus = 'draft' | 'active' | 'paused' | 'stopped' | 'completed' | 'aborted';

export interface Workflow {
  id: string;
  source: 'baton' | 'coordinator';
  /** For another tool's workflow, which Baton only shows: how it stands there. */
  elsewhere?: { status: WorkflowStatus; reason?: string };
  repo: string;
  /** The Git branch of its work. It stops binding where the user may well move on: at completion, or after a `gitops` unit. */
  branch?: { name: string; isBinding: boolean };
  phase: WorkflowPhase;
  /** What kept ready work from starting when the runner last stopped. */
  obstacles: Reason[];
  /** Whether settling what holds the request up lets it go on, or the user has to ask. */
  resumes: 'when_settled' | 'when_asked';
  revision: number;
  /** The revision at which a run last ended, in whatever way. */
  haltRevision: number;
  /** The last revision that changed anything which an approval covers. */
  termsRevision: number;
  /** Grows whenever a unit is added or rewritten, so that work on the graph's shape can be cached. */
  shape: number;
  createdAt: number;
  updatedAt: number;
  /** Of the plan that it was added from, to know that plan again. */
  digest?: string;
  planSource?: PlanSource;
  /** The plan's own keys as that source last had them. */
  writtenPlan?: Omit<Draft, 'units'>;
  /** What the user typed, if the planner made the plan. */
  request?: string;
  /** The Agent Coordinator workflow that it carries on. */
  continues?: string;
  /** The agent that came with it, as the example's does. It runs the workflow unless the user names another. */
  suppliedAgent?: AgentChoice;
  plan: Omit<Draft, 'units'>;
  units: Map<string, UnitState>;
  checks: CheckState[];
  jobs: Map<string, JobState>;
  /** What the user has allowed the analyst to do with each unit that is not fit to run, once. */
  analysisAllowed: Map<string, Job['kind'][]>;
  /** Units that its plan file has brought since the last approval, whose cap on calls did not allow for them. */
  unitsSinceApproval: number;
  attempts: Attempt[];
  spent: Spent;
  /** How many units were still to do when it was aborted. */
  abandoned?: number;
  /** Attempts that have not ended. */
  open: Set<Attempt>;
  approval?: Omit<Approval, 'commands' | 'scopes' | 'refining'> & { commands: Set<string>; scopes: Set<string> };
  pendingRequest?: PendingRequest;
  decisions: Map<string, Decision>;
  pausedHosts: Map<HostName, { reason: string; until?: number }>;
  /** How often each host has been paused since it last served a call. */
  pausesInARow: Map<HostName, number>;
  /** The models and efforts that hosts have rejected. */
  rejectedModels: Pick<Route, 'host' | 'model' | 'effort'>[];
  notes: { at: number; text: string }[];
  followUps: (FollowUp & { at: number })[];
  /** The findings that the user has dismissed, and the comments that they have put away. */
  closedThreads: Set<string>;
  /** The ids of landings and undos that took effect, by which a crash in the middle of one is settled. */
  landings: Set<string>;
  mutations: Set<string>;
}

/** Whether a runner is wanted. When this stops being so, whatever runs must stop. */
export const wantsRunner = ({ phase }: Workflow) => phase === 'running' || phase === 'settling';

export const isOver = ({ phase }: Workflow) => phase === 'completed' || phase === 'aborted';

/** Whether the user chose the real folder over lanes, for agents or for their own inline work. */
export function worksInPlace({ approval, attempts }: Workflow): boolean {
  if (!approval) return false;
  const { request } = approval;
  return request.options.inPlace || (!callsAgents(request) && attempts.some(({ place }) => place.kind === 'in_place'));
}

export function unitOf(workflow: Workflow, id: string): UnitState {
  const unit = workflow.units.get(id);
  if (unit) return unit;
  throw new InputError(`Workflow ${workflow.id} has no unit "${id}".${suggestion(id, workflow.units.keys())}`);
}

export function attemptOf(workflow: Workflow, id: number): Attempt {
  const attempt = workflow.attempts[id - 1];
  if (attempt) return attempt;
  throw new InputError(`Workflow ${workflow.id} has no attempt ${id}.`);
}

export function openAttempt(task: { attempts: Attempt[] }): Attempt | undefined {
  const last = task.attempts.at(-1);
  return last?.phase === 'ended' ? undefined : last;
}

/** An open attempt that waits for whoever claimed it inline. Every other one is a runner's to take on. */
export const isInlineClaim = ({ route, reopened }: Attempt) => isCallerDriven(route.host) && reopened === undefined;

export const isAgentAtWork = ({ phase }: Attempt) => phase === 'claimed' || phase === 'running';

export const openJobs = ({ jobs }: Workflow) => [...jobs.values()].filter((job) => !job.end);

/** The follow-ups that ask for a change: not those that were only questions, or that came to nothing. */
export function changeRequests({ followUps, jobs, units }: Workflow): FollowUp[] {
  return followUps.filter(({ task }) => {
    const unit = units.get(task);
    if (unit) return unit.spec.scope.length > 0 && unit.resolution !== 'cancelled';
    const end = jobs.get(task)?.end;
    return end !== undefined && !end.reason && !end.answer;
  });
}

/** Whether the planner's own answers are all there is to a workflow. */
export const isOnlyAnswered = ({ units, jobs }: Workflow) =>
  units.size === 0 && [...jobs.values()].some(({ end }) => end?.answer);

/** The result that a done unit gave. */
export function resultOf(unit: UnitState): AgentResult | undefined {
  return unit.resolution === 'done' ? unit.attempts.at(-1)?.agent?.result : undefined;
}

export function specsOf(workflow: Workflow): UnitSpec[] {
  return Array.from(workflow.units.values(), (unit) => unit.spec);
}
