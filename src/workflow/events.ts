// What the journal records.
import type { AgentChoice, HostName } from '../agents/catalog';
import type { CheckResult, Findings } from './checks';
import type { Answer, FollowUp, Reply } from './follow-ups';
import type { Fingerprint, PatchRef } from './patch';
import type { Draft, Limits, UnitSpec } from './plan';
import type { ProbeResults } from './probes';
import type { PlanSource, Rereading } from './plan-source';
import type { CommandEnd, Doubt, Outcome, Reason } from './reasons';
import type { Tier } from './roles';
import type { PendingRequest, RunRequest } from './run-request';

/** One run of a proof or setup command. `output` is bounded and masked. */
export interface CommandRun extends CommandEnd {
  output: string;
  ms: number;
}

/** What a test runner has reported, where Baton can read its output. */
export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

/** A run as the journal has it: its output, if any, lies in the content store under the hash `log`. */
export type RecordedRun = Omit<CommandRun, 'output'> & { log?: string; tests?: TestCounts };

/** The commands ran in this order, up to the first that kept the proof from holding. */
export interface ProofRun {
  verdict: 'holds' | 'fails' | 'error';
  setup?: RecordedRun;
  positive?: RecordedRun;
  negative?: RecordedRun;
}

export const FINDING_KINDS = ['defect', 'test_gap', 'regression_risk', 'manual_check', 'note'] as const;

export interface Finding {
  kind: (typeof FINDING_KINDS)[number];
  path?: string;
  line?: number;
  text: string;
}

/** What an agent says it did. It is shown, and never counts as proof. */
export interface AgentResult {
  status: 'done' | 'blocked' | 'ambiguous' | 'too_big';
  confidence: number;
  uncertainty: string;
  skills_used: string[];
  files_changed: string[];
  commands_run: string[];
  tests_run: string[];
  evidence: string[];
  findings: Finding[];
  replies?: Reply[];
  /** A command that the agent offers in place of a proof that it finds wrong. */
  proposed_proof?: string;
  handoff?: { to: string; reason: string; scope?: string[]; proof?: string };
}

/** A figure that the host did not report is absent, never 0. */
export interface Usage {
  /** Counts the cached ones too. */
  inputTokens?: number;
  cachedTokens?: number;
  outputTokens?: number;
  premiumRequests?: number;
  /** GitHub's AI credits. */
  credits?: number;
  /** US dollars, at the provider's list prices. */
  dollars?: number;
}

/** A conversation that a host keeps, with the usage of all its calls so far. */
export interface Conversation {
  id: string;
  usage: Usage;
}

/** Who does an attempt. With no model or effort, the host's own is inherited. */
export interface Route {
  host: HostName;
  tier: Tier;
  model?: string;
  effort?: string;
  /** The conversation that the call goes on with. */
  continues?: Conversation;
  /** The host that should have had the work, and why it could not. */
  replaces?: { host: HostName; problem: string };
  /** Why this role, host and model, a sentence each. */
  why: string[];
}

/** What the user has allowed. Commands and scopes add to those approved before; the rest replaces it. */
export interface Approval {
  request: RunRequest;
  commands: string[];
  scopes: string[];
  agentCalls: number;
  /** Imported tasks that the analyst may refine, and split if they prove too big. */
  refining?: string[];
}

/** A question that the playbook leaves to the user. It holds back the dependents of its unit, and closeout. */
export interface Decision {
  id: string;
  unit: string;
  text: string;
  /** The units that a yes adds. */
  proposal: UnitSpec[];
}

/** Work on the plan itself, done by a read-only agent call. */
export interface Job {
  id: string;
  kind: 'plan' | 'refine' | 'split';
  units: string[];
  /** The user's guidance. */
  note?: string;
  /** Planning may come before any approval, so a job carries its own hosts. */
  agent: AgentChoice;
  /** Units that come out unfit to run are refined and split in turn, until the workflow has made this many calls. */
  settleWithin?: number;
}

/** Why units were added or rewritten. `units` are those that the change is about. */
export type PlanChange =
  | {
      kind:
        | 'planned'
        | 'added'
        | 'edited'
        | 'reread'
        | 'answered'
        | 'refined'
        | 'review_added'
        | 'check_fixes_added'
        | 'kept_whole';
      units: string[];
    }
  | { kind: 'split'; parent: string; units: string[] }
  | { kind: 'handed_off'; rule: string; units: string[] }
  | { kind: 'scope_widened'; unit: string; paths: string[] }
  | { kind: 'recorded'; text: string };

/** What the runner is to do with a unit when its turn comes. All but the first need no agent call. */
export type NextStep = 'new_attempt' | Reopening;

/** Why an attempt that has ended is taken up again. */
export type Reopening =
  /** It was stopped while its work was being judged. */
  | 'finish_judging'
  /** What made it fail may be gone. */
  | 'judge_again'
  /** The user accepted its held work. */
  | 'judge_accepted';

/** Why a done unit's proof has not seen the project as it is now. */
export type ProofDue = 'edited_meanwhile' | 'later_landing' | 'run_stopped';

/** A landed patch, by its hash, and the patch that takes its place. */
export interface RewrittenPatch {
  was: string;
  now: PatchRef;
}

export type WorkflowEvent =
  // The workflow
  | {
      type: 'created';
      id: string;
      repo: string;
      draft: Draft;
      /** The project's checks: the plan's, or else those that the user gave or Baton found. */
      checks?: string[];
      digest?: string;
      source?: PlanSource;
      request?: string;
      continues?: string;
      /** The workflow's `suppliedAgent`, under the name that stored journals have for it. */
      fallbackAgent?: AgentChoice;
    }
  | { type: 'approval_asked'; request: PendingRequest }
  | { type: 'approved'; approval: Approval }
  | { type: 'started'; phase: 'running' | 'settling' }
  | { type: 'paused' }
  | { type: 'stopped'; obstacles: Reason[] }
  | { type: 'completed' }
  | { type: 'aborted' }
  | { type: 'moved'; repo: string }
  | { type: 'branch_set'; branch: string }
  | { type: 'noted'; text: string }
  | { type: 'followed_up'; followUp: FollowUp }
  | { type: 'thread_closed'; thread: string }
  | { type: 'host_paused'; host: HostName; reason: string; until?: number }
  | { type: 'host_resumed'; host: HostName }
  // Its plan
  | { type: 'redrafted'; draft: Draft; digest: string }
  | ({ type: 'plan_reread' } & Rereading)
  | { type: 'tasks_ticked'; units: string[] }
  | { type: 'plan_changed'; changes: Partial<Omit<Draft, 'units' | 'limits'>>; limits?: Partial<Limits> }
  | { type: 'units_put'; units: UnitSpec[]; why: PlanChange }
  | { type: 'unit_replaced'; unit: string }
  | { type: 'unit_cancelled'; unit: string }
  | { type: 'unit_marked_done'; unit: string }
  | { type: 'unit_held'; unit: string; hold: Reason }
  | { type: 'unit_reopened'; unit: string; next: NextStep; note?: string; afresh?: true }
  | { type: 'unit_undone'; unit: string; landing: string; outside?: boolean }
  /** Apply wrote landed work into the folder once more. */
  | { type: 'applied_again'; landing: string; unit?: string }
  /** A commit hook changed a landed patch's files, and the patch now has them in that form. */
  | { type: 'reformatted'; landing: string; unit: string; patch: RewrittenPatch }
  | { type: 'job_queued'; job: Job }
  | { type: 'job_ended'; job: string; reason?: Reason; answer?: Answer }
  | { type: 'decision_raised'; decision: Decision }
  | { type: 'decision_settled'; decision: string; accepted: boolean }
  | { type: 'checklist_ticked'; unit: string; item: number; ticked: boolean }
  | { type: 'baseline_taken'; unit: string; run: ProofRun }
  | { type: 'work_accepted'; unit: string; waives: Reason['kind'] }
  | { type: 'reproved'; unit: string; run: ProofRun; fingerprint?: Fingerprint; gutted?: Doubt; isMissing?: true }
  // The project's checks
  | { type: 'checks_set'; commands: string[] }
  | { type: 'check_found_slow'; command: string }
  | { type: 'checks_ran'; when: 'before' | 'now'; results: CheckResult[]; oldTests?: Findings[] }
  | AttemptEvent;

/** Attempts are numbered from 1 within the workflow. `task` is a unit's id or a job's. */
export type AttemptEvent = { attempt: number } & (
  | { type: 'claimed'; task: string; job?: true; role: string; route: Route; place: Place; slot: number }
  | ({ type: 'agent_started' } & Start)
  | { type: 'agent_ended'; end: AgentEnding }
  | { type: 'captured'; capture: Captured }
  | { type: 'proof_ran'; run: ProofRun }
  | { type: 'checked_before'; results: CheckResult[] }
  | { type: 'checked'; results: CheckResult[]; oldTests: Findings[] }
  | { type: 'probed'; results: ProbeResults }
  | { type: 'control_ran'; run: ProofRun }
  | { type: 'found_preserved' }
  | { type: 'doubt_raised'; doubt: Doubt }
  | ({ type: 'verified' } & Verified)
  | { type: 'candidate_outdated'; by: 'edit' | 'restart' }
  | { type: 'landed'; landing: string; patch: PatchRef; proofDue?: ProofDue; overtakes: string[] }
  | ({ type: 'attempt_ended' } & Ending)
  | { type: 'finish_refused'; reason: Reason }
  /** Work on an attempt goes on after its runner died, or after the machine slept. */
  | { type: 'taken_over'; idleSince: number; after?: 'sleep' }
  /** An attempt that counted as failed turns out to have failed through its host. */
  | { type: 'attempt_excused'; reason: Reason }
  | { type: 'attempt_reopened'; place: Place; slot: number }
);

/** Where an attempt works: a lane by its number, the real folder to change it, or the real folder to read it. */
export type Place = { kind: 'lane'; lane: number } | { kind: 'in_place' } | { kind: 'read_only' };

/** How an attempt's workspace stood when its agent was started. */
export interface Start {
  /** Changes whenever a file of the scope does in the real folder. Taken just before the lane was made. */
  scopeStamp?: string;
  /** How many landings the lane has in it. */
  landings?: number;
  /** How many follow-ups the workflow had when the brief was written. */
  followUpsSeen?: number;
  /** Paths that the lane was made without, each with its reason. */
  skipped?: string[];
}

export interface AgentEnding {
  exitCode: number | null;
  /** Set when the agent did not end by itself, so its work is kept but not judged. */
  cutShort?: Reason;
  /** The agent never started, or never reached its model, so nothing was spent. */
  unspent?: true;
  usage: Usage;
  /** Set if a later call can continue it. */
  conversation?: Conversation;
  /** How the call failed, if it did by itself: its host's message, or its exit code and last error line. */
  error?: string;
  result?: AgentResult;
  /** Why there is no result. */
  resultProblem?: string;
  /** A planning call's whole answer, in the content store. */
  answer?: string;
  /** For inline work: changed files that the user says are their own edits, as scope entries. */
  usersOwn?: string[];
}

/** What Baton saw an agent change. */
export interface Captured {
  patch: PatchRef;
  /** Edits and deletions outside the scope. */
  outside?: PatchRef;
  /** New files outside the scope, set aside. */
  strays?: PatchRef;
  /** Edits to ignored files, undone. */
  ignored?: PatchRef;
  /** What the user wrote in the real folder to settle a conflict. It counts as part of the unit's patch. */
  mergedByHand?: PatchRef;
  /** Paths that the lane was made without, each with its reason. */
  skipped?: string[];
  /** Existing tests that the patch edits or deletes. */
  editedTests?: string[];
  /** Citations, as `path` or `path:line`, that point at nothing. */
  badCitations?: string[];
  /** The result cites lines of files, and none of those files exists. */
  groundless?: true;
}

/** A candidate that has passed every gate. */
export interface Verified {
  /** What is to be written into the real folder. */
  patch: PatchRef;
  /** The real scope that the gates judged it with. */
  scopeStamp: string;
  /** The files whose tests it weakens, if any. */
  weakenedTests?: string[];
}

export type Ending =
  | { outcome: 'done'; fingerprint?: Fingerprint; proofDue?: ProofDue }
  | { outcome: Exclude<Outcome, 'done'>; reason: Reason };

/** One atomic change: a line of the journal. */
export interface Change {
  revision: number;
  /** Milliseconds since the epoch. */
  at: number;
  mutation?: string;
  events: WorkflowEvent[];
}
