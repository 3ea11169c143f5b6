import type { AgentChoice, HostName } from '../agents/catalog';
import { InputError } from './errors';
import type {
  AgentEnding,
  AgentResult,
  Approval,
  Captured,
  RecordedRun,
  Decision,
  Hold,
  Job,
  Outcome,
  Place,
  ProofRun,
  Route,
} from './events';
import type { Fingerprint, PatchRef } from './patch';
import type { Draft, UnitSpec } from './plan';
import { suggestion } from './words';

export type WorkflowStatus = 'draft' | 'active' | 'paused' | 'stopped' | 'completed' | 'aborted';

export interface Attempt {
  /** From 1 within the workflow. */
  id: number;
  /** From 1 within its unit or job. */
  number: number;
  task: string;
  isJob: boolean;
  role: string;
  route: Route;
  place: Place;
  slot: number;
  claimedAt: number;
  agent?: AgentEnding & { at: number };
  capture?: Captured & { revision: number };
  proof?: ProofRun;
  setup?: RecordedRun;
  weak?: string;
  landed?: PatchRef;
  /** The user accepted this work after it was held. */
  accepted?: boolean;
  /** It had ended, and a runner has taken it up again to judge its kept work. */
  reopened?: boolean;
  /** How long it lay ended before that. */
  heldMs?: number;
  /** Its changes in the scope were undone, or all of them. */
  undone?: 'scope' | 'all';
  end?: { at: number; outcome: Outcome; reason?: string };
}

/** A patch, with the revision at which it reached the real folder. */
export type DatedPatch = PatchRef & { revision: number };

export interface UnitState {
  spec: UnitSpec;
  /** Its place in the plan. */
  index: number;
  attempts: Attempt[];
  /** Failed attempts since the last Retry. */
  failures: number;
  resolution?: 'done' | 'replaced' | 'cancelled';
  hold?: Hold;
  /** What the user said when they last retried or unblocked it. */
  guidance?: string;
  /** The proof before any work. */
  baseline?: ProofRun;
  /** The latest proof of its work. */
  proof?: ProofRun;
  weak?: string;
  /** Its scope in the real folder when the proof last held. */
  print?: Fingerprint;
  /** Its scope changed during the run, by a later landing or while it was being done, so it is owed a new proof. */
  touched: boolean;
  /** Its patches now in the real folder, oldest first. */
  landed: DatedPatch[];
  /** The revision at which it was last done. */
  doneAt?: number;
  children: string[];
  /** The user asked for this one unit to be run now. */
  dispatch?: { host?: HostName };
  /** Its last attempt's work is to be judged, with no new agent call. */
  unjudged?: boolean;
  /** The open job that is refining or splitting it. */
  job?: string;
  ticked: Set<number>;
}

export interface JobState extends Job {
  attempts: Attempt[];
  end?: { error?: string };
}

export interface Workflow {
  id: string;
  source: 'baton' | 'coordinator';
  repo: string;
  status: WorkflowStatus;
  /** Why it is stopped. */
  reason?: string;
  /** The runner takes every ready unit, not only those dispatched one by one. */
  runsAll: boolean;
  /** The user asked for a whole run and has not stopped it, so settling what holds it up lets it go on. */
  wantsAll?: boolean;
  /** Whatever runs must stop. */
  halted: boolean;
  revision: number;
  /** Grows whenever a unit is added or rewritten, so that work on the graph's shape can be cached. */
  shape: number;
  createdAt: number;
  updatedAt: number;
  /** Of the plan that it was added from, to know that plan again. */
  digest?: string;
  /** What the user typed, if the planner made the plan. */
  request?: string;
  /** The Agent Coordinator workflow that it carries on. */
  continues?: string;
  /** The agent to offer when no agent program can be used. */
  fallbackAgent?: AgentChoice;
  plan: Omit<Draft, 'units'>;
  units: Map<string, UnitState>;
  jobs: Map<string, JobState>;
  attempts: Attempt[];
  /** Attempts that have not ended. */
  open: Set<Attempt>;
  approval?: Omit<Approval, 'commands' | 'scopes'> & { commands: Set<string>; scopes: Set<string> };
  decisions: Map<string, Decision>;
  pausedHosts: Map<HostName, { reason: string; until?: number }>;
  notes: { at: number; text: string }[];
  /** The ids of landings and undos that took effect, by which a crash in the middle of one is settled. */
  landings: Set<string>;
  mutations: Set<string>;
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
  return last?.end ? undefined : last;
}

/** The result that a done unit gave. */
export function resultOf(unit: UnitState): AgentResult | undefined {
  return unit.resolution === 'done' ? unit.attempts.at(-1)?.agent?.result : undefined;
}

export function specsOf(workflow: Workflow): UnitSpec[] {
  return Array.from(workflow.units.values(), (unit) => unit.spec);
}
