import type { AgentResult, Decision, WorkflowEvent } from '../workflow/events';
import { reachable } from '../workflow/graph';
import { isWriter, type UnitSpec } from '../workflow/plan';
import { shapeOf } from '../workflow/readiness';
import { findRole, roleOf, type Role } from '../workflow/roles';
import { normaliseScopeEntry, scopeEntryProblem } from '../workflow/scope';
import { openAttempt, unitOf, type UnitState, type Workflow } from '../workflow/state';
import { clip, count, oneLine } from '../workflow/words';
import { addedUnit } from './added-unit';
import { checklistOf, findingText } from './findings';
import { isReviewer, writersUnder } from './review';
import { nextRound } from './review-loop';

import { ruleName, type Rule } from './rules';
import { bullets } from './template';

type Request = NonNullable<AgentResult['handoff']>;

/** What the playbook adds, or asks the user, when a unit is done with this result. */
export function handOffsAfter(
  workflow: Workflow,
  unit: UnitState,
  result: AgentResult,
  rules: readonly Rule[],
): WorkflowEvent[] {
  const added: UnitSpec[] = [];
  const decisions: Omit<Decision, 'id' | 'unit'>[] = [];
  // Roles that get their work by a rule, whether or not the agent asks for them. Every implementer gets a review.
  const handled = new Set<Role>(roleOf(unit.spec) === 'implementer' ? ['code_reviewer'] : []);

  // A review of code that no unit here wrote is a report, and sets nothing off.
  if (isReviewer(unit) && writersUnder(workflow, unit).length > 0) {
    const defects = result.findings.filter(({ kind }) => kind === 'defect');
    if (defects.length > 0) {
      const rule = rules.find(({ on }) => on === 'defect');
      const { units, question } = nextRound(workflow, unit, defects, rule);
      if (question === undefined) added.push(...units);
      else decisions.push({ text: question, proposal: units });
      handled.add('implementer');
    }
    const checks = checklistUnit(workflow, unit, result, rules, added.at(-1));
    if (checks) {
      added.push(checks);
      handled.add('test_writer');
    }
  }

  const { handoff } = result;
  const to = handoff && findRole(handoff.to);
  if (handoff && !(to && (handled.has(to) || hasDependent(workflow, unit, to)))) {
    const from = roleOf(unit.spec);
    const rule = rules.find((each) => each.from === from && each.to === to);
    const proposal = to ? [requestedUnit(workflow, unit, { from, to }, handoff, result)] : [];
    if (rule?.on === 'request' || rule?.on === 'coverage') added.push(...proposal);
    else if (rule?.on !== 'user') {
      const asks = to
        ? `asks for a hand-off to the ${to.replace('_', ' ')}, which the playbook leaves to you`
        : 'asks you';
      decisions.push({ text: `The ${unit.spec.role.replace('_', ' ')} ${asks}: ${oneLine(handoff.reason)}`, proposal });
    }
  }

  const id = unit.spec.unit;
  return [
    ...addAfter(workflow, id, added),
    ...decisions.map((decision, at): WorkflowEvent => ({
      type: 'decision_raised',
      decision: { id: `${id}.${unit.attempts.length}.${at + 1}`, unit: id, ...decision },
    })),
  ];
}

/** Adds units after one that is done. Its dependents also wait for the analysis or review among them. */
export function addAfter(workflow: Workflow, id: string, added: UnitSpec[]): WorkflowEvent[] {
  const [first] = added;
  if (!first) return [];
  const awaited = added
    .filter((spec) => !isWriter(spec) && !spec.unscoped && spec.role !== 'test_writer')
    .map((spec) => spec.unit);
  const dependents = awaited.length > 0 ? (shapeOf(workflow).dependents.get(id) ?? []) : [];
  const rewired = dependents
    .map((dependent) => unitOf(workflow, dependent))
    .filter((dependent) => !dependent.resolution && !openAttempt(dependent))
    .map(({ spec }) => ({ ...spec, depends_on: [...spec.depends_on, ...awaited] }));
  const why = { kind: 'handed_off', rule: first.origin?.rule ?? '', units: added.map((spec) => spec.unit) } as const;
  return [{ type: 'units_put', units: [...added, ...rewired], why }];
}

function hasDependent(workflow: Workflow, unit: UnitState, role: Role): boolean {
  const { dependents } = shapeOf(workflow);
  return [...reachable([unit.spec.unit], (id) => dependents.get(id))].some((id) => {
    const { spec, resolution } = unitOf(workflow, id);
    return roleOf(spec) === role && resolution !== 'cancelled';
  });
}

function checklistUnit(
  workflow: Workflow,
  reviewer: UnitState,
  result: AgentResult,
  rules: readonly Rule[],
  nextReview?: UnitSpec,
) {
  const rule = rules.find(({ on }) => on === 'coverage');
  const gaps = result.findings.filter(({ kind }) => kind !== 'defect' && kind !== 'note');
  if (!rule || gaps.length === 0 || hasDependent(workflow, reviewer, 'test_writer')) return undefined;
  const from = [reviewer.spec.unit];
  return addedUnit(workflow, rule, {
    unit: 'checklist',
    goal: 'Write a manual checklist for what the review could not confirm',
    spec: `\n${bullets(gaps.map(findingText))}`,
    acceptance: ['Each point that the reviews raised has a check, with its steps and the result to expect'],
    // The checks are written for the code as it will be once fixed.
    depends_on: nextReview ? [...from, nextReview.unit] : from,
    origin: { from, reason: `The review found ${count(gaps.length, 'thing')} to check by hand.` },
  });
}

const SUFFIXES: Record<Role, string> = {
  explorer: 'survey',
  technical_analyst: 'analysis',
  implementer: 'change',
  code_reviewer: 'review',
  test_writer: 'checklist',
};

function requestedUnit(
  workflow: Workflow,
  { spec }: UnitState,
  rule: Pick<Rule, 'from' | 'to'>,
  request: Request,
  result: AgentResult,
): UnitSpec {
  const cited = result.findings.flatMap(({ path }) => path ?? []);
  const paths = (request.scope?.length ? request.scope : cited).filter((path) => !scopeEntryProblem(path));
  const scope = [...new Set(paths.map(normaliseScopeEntry))];
  const change = {
    scope,
    unscoped: scope.length === 0,
    proof: request.proof ? { positive: request.proof } : undefined,
  };
  return addedUnit(workflow, rule, {
    unit: `${spec.unit}-${SUFFIXES[rule.to]}`,
    goal: clip(oneLine(request.reason), 200),
    acceptance: [request.reason],
    group: spec.group,
    ...(rule.to === 'implementer' && change),
    origin: { from: [spec.unit], reason: request.reason },
  });
}

/** The analyst for a unit whose implementer gave it back; nothing once the rule is used up. The unit waits for it. */
export function analysisOf(
  workflow: Workflow,
  unit: UnitState,
  givenBack: { status: AgentResult['status']; text: string },
  rules: readonly Rule[],
): WorkflowEvent | undefined {
  const { spec } = unit;
  const rule = rules.find(({ on, from }) => on === 'stuck' && from === roleOf(spec));
  const earlier = spec.depends_on.filter((id) => unitOf(workflow, id).spec.origin?.revises === spec.unit);
  if (!rule || earlier.length >= (rule.limit ?? Infinity)) return undefined;
  const analysis = addedUnit(workflow, rule, {
    unit: `${spec.unit}-analysis`,
    goal: `${givenBack.status === 'too_big' ? 'Split' : 'Clarify'} ${spec.unit}: ${spec.goal}`,
    acceptance: [`An implementer can do ${spec.unit}, or the units that replace it, without asking anything`],
    depends_on: spec.depends_on,
    group: spec.group,
    origin: { from: [spec.unit], reason: givenBack.text, revises: spec.unit },
  });
  const waiting = { ...spec, depends_on: [...spec.depends_on, analysis.unit] };
  return {
    type: 'units_put',
    units: [analysis, waiting],
    why: { kind: 'handed_off', rule: ruleName(rule), units: [analysis.unit] },
  };
}

/** The unit that turns a test writer's checklist into automated tests. Only the user asks for it. */
export function automationOf(workflow: Workflow, { spec }: UnitState, result: AgentResult): UnitSpec {
  return addedUnit(
    workflow,
    { from: 'test_writer', to: 'implementer' },
    {
      unit: `${spec.unit}-tests`,
      goal: `Turn the checks of ${spec.unit} into automated tests`,
      acceptance: checklistOf(result).length > 0 ? checklistOf(result) : spec.acceptance,
      unscoped: true,
      origin: { from: [spec.unit], reason: 'You asked for the checks to be automated.' },
    },
  );
}
