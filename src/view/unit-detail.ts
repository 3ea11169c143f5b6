import { checklistOf, citationText, leadingCitation, type Citation } from '../playbook/findings';
import { costOf, type Cost } from '../workflow/cost';
import type { AgentResult, CommandRun, Finding, ProofRun, RecordedRun, Route } from '../workflow/events';
import { totalScore, type Proof } from '../workflow/plan';
import type { UntestedLine } from '../workflow/probes';
import { moveOf, type Move, type Outcome, type Reason } from '../workflow/reasons';
import { normaliseScopeEntry } from '../workflow/scope';
import { resultOf, type Attempt, type Phase, type UnitState, type Workflow } from '../workflow/state';
import { keptChanges } from '../workflow/changes';
import { spansOf, type Span } from '../workflow/time';
import { outcomeOf, type CheckOutcome } from './checks';
import { isOrphaned, type Observations } from './observations';
import { proofText, reasonText } from './reasons';
import { hostLabel, takeoverText, unitView, type UnitView } from './unit-view';

export interface ProofView {
  verdict: ProofRun['verdict'];
  /** One sentence, unless it holds. */
  reason?: string;
  positive?: CommandRun;
  negative?: CommandRun;
}

export interface ScoresView {
  scores: Record<string, number>;
  total: number;
  /** Reaching either threshold holds the unit back. */
  total_threshold: number;
  single_threshold: number;
}

/** One bar of the timeline. */
export interface AttemptSummary {
  id: number;
  number: number;
  /** A unit's id, or a planning job's. */
  task: string;
  is_job: boolean;
  role: string;
  host: string;
  /** From 0, below the workflow's parallelism. */
  slot: number;
  started_at: number;
  ended_at?: number;
  phase: Phase;
  /** Where its time went, in order. */
  spans: Span[];
  outcome?: Outcome;
  reason?: string;
  /** Who has to do something about that reason. */
  move?: Move;
  cost: Cost;
}

export interface AttemptView extends AttemptSummary, Omit<Route, 'host'> {
  exit_code?: number | null;
  result?: AgentResult;
  result_problem?: string;
  /** Every file that the agent says it changed, or that Baton saw changed. */
  files: { path: string; claimed: boolean; seen: boolean }[];
  setup?: CommandRun;
  proof?: ProofView;
  /** What the project's checks said of its patch. */
  checks: CheckOutcome[];
}

export interface UnitDetail extends UnitView {
  acceptance: string[];
  requirements: string[];
  spec?: string;
  fallback?: string;
  open_questions: string[];
  skills_required: string[];
  commands: Proof & { setup?: string };
  complexity?: ScoresView;
  ambiguity?: ScoresView;
  hold?: Reason;
  /** Its task was changed in the plan file after the work was done. */
  changed_since_done: boolean;
  /** The proof before the work, and its latest run since. */
  before?: ProofView;
  after?: ProofView;
  /** The proof on the old code, with the patch's tests. */
  without_code?: ProofView;
  /** Each probe that went unnoticed, with what it broke. */
  unnoticed: UntestedLine[];
  /** `bad` marks a citation that points at nothing. */
  evidence: { text: string; citation?: Citation; bad: boolean }[];
  findings: (Finding & { bad: boolean })[];
  checklist: { text: string; ticked: boolean }[];
  history: AttemptView[];
}

/** Reads a command's output from the content store. */
type OutputOf = (run: RecordedRun) => string;

export function attemptSummary(workflow: Workflow, attempt: Attempt, seen: Observations): AttemptSummary {
  const { id, number, task, role, slot, end } = attempt;
  const isIdle = isOrphaned(attempt, seen);
  return {
    id,
    number,
    task,
    role,
    slot,
    is_job: attempt.isJob,
    host: hostLabel(workflow, attempt.route.host),
    started_at: attempt.claimedAt,
    ended_at: end?.at,
    phase: attempt.phase,
    spans: spansOf(attempt).map((span) => (span.to === undefined && isIdle ? { ...span, kind: 'waiting' } : span)),
    outcome: end?.outcome,
    reason: end?.reason && reasonText(end.reason),
    move: end?.reason && end.reason.kind !== 'recorded' ? moveOf(end.reason) : undefined,
    cost: costOf([attempt]),
  };
}

const keepsItsNumber = ({ number }: Attempt, at: number, all: Attempt[]) => all[at + 1]?.number !== number;

export function unitDetail(workflow: Workflow, unit: UnitState, seen: Observations, outputOf: OutputOf): UnitDetail {
  const { spec } = unit;
  const { split_total, split_dimension, refine_total, refine_factor } = workflow.plan.limits;
  const result = resultOf(unit);
  const bad = new Set(unit.attempts.at(-1)?.capture?.badCitations);
  const isBad = ({ path, line }: Partial<Citation> = {}) => path !== undefined && bad.has(citationText({ path, line }));
  const checks = result && spec.role === 'test_writer' ? checklistOf(result) : [];
  return {
    ...unitView(workflow, unit, seen),
    acceptance: spec.acceptance,
    requirements: spec.requirements,
    spec: spec.spec,
    fallback: spec.fallback,
    open_questions: spec.open_questions,
    skills_required: spec.skills_required,
    commands: { ...spec.proof, setup: spec.setup },
    complexity: scoresView(spec.complexity, split_total, split_dimension),
    ambiguity: scoresView(spec.ambiguity, refine_total, refine_factor),
    hold: unit.hold,
    before: proofView(unit.baseline, outputOf),
    after: proofView(unit.proof, outputOf),
    without_code: proofView(unit.control, outputOf),
    changed_since_done: unit.resolution === 'done' && unit.written?.edit === 'changed',
    unnoticed: unit.probes?.untested ?? [],
    evidence: [...(result?.replies ?? []).map(({ text }) => text), ...(result?.evidence ?? spec.prior?.evidence ?? [])]
      .filter((text) => !checks.includes(text))
      .map((text) => ({ text, citation: leadingCitation(text), bad: isBad(leadingCitation(text)) })),
    findings: checks.length > 0 ? [] : (result?.findings ?? []).map((finding) => ({ ...finding, bad: isBad(finding) })),
    checklist: checks.map((text, item) => ({ text, ticked: unit.ticked.has(item) })),
    history: unit.attempts.filter(keepsItsNumber).map((attempt) => attemptView(workflow, attempt, seen, outputOf)),
  };
}

function scoresView(scores: Record<string, number> | undefined, total_threshold: number, single_threshold: number) {
  return scores && { scores, total: totalScore(scores), total_threshold, single_threshold };
}

export function runView(run: RecordedRun, outputOf: OutputOf): CommandRun {
  return { command: run.command, exitCode: run.exitCode, error: run.error, ms: run.ms, output: outputOf(run) };
}

function proofView(run: ProofRun | undefined, outputOf: OutputOf): ProofView | undefined {
  return (
    run && {
      verdict: run.verdict,
      reason: proofText(run),
      positive: run.positive && runView(run.positive, outputOf),
      negative: run.negative && runView(run.negative, outputOf),
    }
  );
}

function attemptView(workflow: Workflow, attempt: Attempt, observed: Observations, outputOf: OutputOf): AttemptView {
  const { agent } = attempt;
  const claimed = new Set(agent?.result?.files_changed.map(normaliseScopeEntry));
  const seen = new Set(keptChanges(attempt).flatMap((ref) => ref.files));
  return {
    ...attempt.route,
    ...attemptSummary(workflow, attempt, observed),
    why: [takeoverText(attempt.route) ?? [], attempt.route.why].flat(),
    exit_code: agent?.exitCode,
    result: agent?.result,
    result_problem: agent?.resultProblem,
    files: [...new Set([...seen, ...claimed])].map((path) => ({
      path,
      claimed: claimed.has(path),
      seen: seen.has(path),
    })),
    setup: attempt.proof?.setup && runView(attempt.proof.setup, outputOf),
    proof: proofView(attempt.proof, outputOf),
    checks: attempt.checks?.map(outcomeOf) ?? [],
  };
}
