import type { AgentChoice, HostName } from '../agents/catalog';
import type { Conflict, Fingerprint, PatchRef } from './patch';
import type { Draft, Limits, UnitSpec } from './plan';
import type { Tier } from './roles';

/** One run of a proof or setup command. `output` is bounded and masked. */
export interface CommandRun {
  command: string;
  exitCode: number | null;
  /** Why it gave no verdict: not found, killed, timed out. */
  error?: string;
  output: string;
  ms: number;
}

/** A run as the journal has it: its output, if any, lies in the content store under the hash `log`. */
export type RecordedRun = Omit<CommandRun, 'output'> & { log?: string };

export interface ProofRun {
  verdict: 'holds' | 'fails' | 'error';
  /** One sentence, unless it holds. */
  reason?: string;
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
  handoff?: { to: string; reason: string; scope?: string[]; proof?: string };
}

/** A figure that the host did not report is absent, never 0. */
export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  premiumRequests?: number;
}

/** Who does an attempt. With no model or effort, the host's own is inherited. */
export interface Route {
  host: HostName;
  tier: Tier;
  model?: string;
  effort?: string;
  /** Why this role, host and model, a sentence each. */
  why: string[];
}

/** Why a unit cannot go on without the user. */
export interface Hold {
  kind: 'scope' | 'conflict' | 'agent' | 'user' | 'undone' | 'skill' | 'patch_review' | 'trouble';
  reason: string;
  /** For `scope`: the paths outside it. */
  paths?: string[];
  conflicts?: Conflict[];
}

/** Only `failed` uses up one of the unit's attempts. */
export type Outcome = 'done' | 'failed' | 'blocked' | 'handed_off' | 'interrupted';

/** What the user has allowed. Commands and scopes add to those approved before; the rest replaces it. */
export interface Approval extends AgentChoice {
  commands: string[];
  scopes: string[];
  network: boolean;
  inPlace: boolean;
  /** Hold each proved patch until the user has looked at it. */
  reviewPatches: boolean;
  agentCalls: number;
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

export type WorkflowEvent =
  // The workflow
  | {
      type: 'created';
      id: string;
      repo: string;
      draft: Draft;
      digest?: string;
      request?: string;
      continues?: string;
      fallbackAgent?: AgentChoice;
    }
  | { type: 'approved'; approval: Approval }
  | { type: 'started'; all: boolean }
  | { type: 'paused' }
  | { type: 'stopped'; reason: string }
  | { type: 'completed' }
  | { type: 'aborted' }
  | { type: 'moved'; repo: string }
  | { type: 'noted'; text: string }
  | { type: 'host_paused'; host: HostName; reason: string; until?: number }
  | { type: 'host_resumed'; host: HostName }
  // Its plan
  | { type: 'plan_changed'; changes: Partial<Omit<Draft, 'units' | 'limits'>>; limits?: Partial<Limits> }
  | { type: 'units_put'; units: UnitSpec[]; reason: string }
  | { type: 'unit_replaced'; unit: string }
  | { type: 'unit_cancelled'; unit: string }
  | { type: 'unit_held'; unit: string; hold: Hold }
  | { type: 'unit_reopened'; unit: string; note?: string }
  | { type: 'unit_undone'; unit: string; landing: string; outside?: boolean }
  | { type: 'dispatch_requested'; unit: string; host?: HostName }
  | { type: 'job_queued'; job: Job }
  | { type: 'job_ended'; job: string; error?: string }
  | { type: 'decision_raised'; decision: Decision }
  | { type: 'decision_settled'; decision: string; accepted: boolean }
  | { type: 'checklist_ticked'; unit: string; item: number; ticked: boolean }
  // Attempts, numbered from 1 within the workflow. `task` is a unit's id or a job's.
  | {
      type: 'claimed';
      attempt: number;
      task: string;
      job?: true;
      role: string;
      route: Route;
      place: Place;
      slot: number;
    }
  | { type: 'baseline_taken'; unit: string; run: ProofRun }
  | { type: 'agent_ended'; attempt: number; end: AgentEnding }
  | { type: 'captured'; attempt: number; capture: Captured }
  | { type: 'work_accepted'; unit: string }
  | { type: 'attempt_reopened'; attempt: number; place: Place; slot: number }
  | { type: 'verified'; attempt: number; run: ProofRun; setup?: RecordedRun; weak?: string }
  | { type: 'landed'; attempt: number; landing: string; patch: PatchRef; touched: string[] }
  | ({ type: 'attempt_ended'; attempt: number } & Ending)
  | { type: 'reproved'; unit: string; run: ProofRun; print?: Fingerprint };

/** Where an attempt works: a lane by its number, the real folder to change it, or the real folder to read it. */
export type Place = { kind: 'lane'; lane: number } | { kind: 'in_place' } | { kind: 'read_only' };

export interface Ending {
  outcome: Outcome;
  reason?: string;
  hold?: Hold;
  print?: Fingerprint;
  /** Files in the scope changed in the real folder after the proof's copy was made, so it is owed another proof. */
  unseen?: true;
  /** Its work is whole but was not judged, so the unit goes on from there with no new agent call. */
  unjudged?: true;
}

export interface AgentEnding {
  exitCode: number | null;
  /** Set when the agent did not end by itself, so its work is kept but not judged. */
  cutShort?: Ending;
  /** The agent never started, so nothing was spent. */
  unspent?: true;
  usage: Usage;
  result?: AgentResult;
  /** Why there is no result. */
  resultProblem?: string;
  /** A planning call's whole answer, in the content store. */
  answer?: string;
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
  /** Paths that the lane was made without, each with its reason. */
  skipped?: string[];
  /** Existing tests that the patch edits or deletes. */
  editedTests?: string[];
  /** Citations, as `path` or `path:line`, that point at nothing. */
  badCitations?: string[];
  /** The result cites files, and none of them exists. */
  groundless?: true;
}

/** One atomic change: a line of the journal. */
export interface Change {
  revision: number;
  /** Milliseconds since the epoch. */
  at: number;
  mutation?: string;
  events: WorkflowEvent[];
}
