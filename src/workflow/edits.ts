import { InputError, Refusal } from './errors';
import type { PlanChange, WorkflowEvent } from './events';
import { isWriter, totalScore, type Unit, type UnitSpec } from './plan';
import { shapeOf } from './readiness';
import { openAttempt, specsOf, unitOf, type UnitState, type Workflow } from './state';
import { planProblems } from './validate';
import { oneLine } from './words';

export const MAX_SPLIT_DEPTH = 8;

const union = <Item>(...lists: Item[][]) => [...new Set(lists.flat())];

/** A unit that may still be changed: not running, and not finished. */
export function editableUnit(workflow: Workflow, id: string): UnitState {
  const unit = unitOf(workflow, id);
  if (openAttempt(unit)) throw new Refusal(`Unit "${id}" is running. Stop it, or wait for it to end.`);
  if (unit.resolution) throw new Refusal(`Unit "${id}" is ${unit.resolution}, and finished work stays as it is.`);
  return unit;
}

/** A unit whose keys the user may rewrite. A proof that could keep the workflow from completing can be corrected. */
export function rewritableUnit(workflow: Workflow, id: string): UnitState {
  const unit = unitOf(workflow, id);
  const { resolution, spec, proof, inheritedProof } = unit;
  const isDoneUnproved = resolution === 'done' && spec.proof && !inheritedProof && proof?.verdict !== 'holds';
  const isCorrectable = (resolution === 'replaced' || isDoneUnproved) && workflow.phase !== 'completed';
  return isCorrectable ? unit : editableUnit(workflow, id);
}

/** Adds or rewrites units, provided that the plan is valid with them. */
export function putUnits(workflow: Workflow, units: UnitSpec[], why: PlanChange): WorkflowEvent {
  const changed = new Set(units.map(({ unit }) => unit));
  const kept = specsOf(workflow).filter(({ unit }) => !changed.has(unit));
  const problems = planProblems({ units: [...kept, ...units], requirements: workflow.plan.requirements });
  if (problems.length > 0) throw new InputError(problems.map(({ message }) => message).join('\n'));
  return { type: 'units_put', units, why };
}

export function addUnits(workflow: Workflow, units: UnitSpec[], kind: 'added' | 'planned'): WorkflowEvent {
  requireNewIds(workflow, units);
  return putUnits(workflow, units, { kind, units: units.map(({ unit }) => unit) });
}

function requireNewIds(workflow: Workflow, units: Unit[]): void {
  const taken = units.find(({ unit }) => workflow.units.has(unit));
  if (taken) throw new InputError(`The unit id "${taken.unit}" is already in use.`);
}

/** A unit with all its plan keys replaced. What Baton knows of its history stays. */
export function rewritten(was: UnitSpec, now: Unit): UnitSpec {
  const { origin, prior, proofWaiver, keptWhole, alone, parent, judges, loop } = was;
  const inferred = was.inferred?.filter((id) => now.depends_on.includes(id));
  // An imported implementer is still without a scope until someone gives it one, or a role that only reads.
  const unscoped = was.unscoped && !isWriter(now) && now.role === was.role;
  return { ...now, origin, prior, proofWaiver, keptWhole, alone, parent, judges, loop, inferred, unscoped };
}

/** An analyst's version of a unit. It can add criteria, dependencies, requirements and skills, but drop none. */
export function refined(was: UnitSpec, now: Unit): UnitSpec {
  return {
    ...rewritten(was, now),
    unit: was.unit,
    unscoped: undefined,
    acceptance: union(was.acceptance, now.acceptance),
    depends_on: union(was.depends_on, now.depends_on),
    inferred: was.inferred,
    requirements: union(was.requirements, now.requirements),
    skills_required: union(was.skills_required, now.skills_required),
    // It may hold the user's own words, and their answers.
    spec: now.spec?.includes(was.spec ?? '')
      ? now.spec
      : [was.spec, now.spec].filter(Boolean).join('\n\n') || undefined,
    fallback: now.fallback ?? was.fallback,
    risk: was.risk ?? now.risk,
    group: was.group,
    priority: was.priority,
    agent: was.agent,
  };
}

/** Replaces a unit with smaller ones, which take over its dependencies, its dependents and all that it owed. */
export function splitUnit(workflow: Workflow, id: string, parts: Unit[]): WorkflowEvent[] {
  const parent = editableUnit(workflow, id).spec;
  requireNewIds(workflow, parts);
  const problems = splitProblems(workflow, parent, parts);
  if (problems.length > 0) throw new InputError(problems.join('\n'));

  const ids = new Set(parts.map(({ unit }) => unit));
  const unserved = parent.requirements.filter((each) => !parts.some((part) => part.requirements.includes(each)));
  const children = parts.map((part): UnitSpec => {
    const own = part.depends_on.filter((dependency) => dependency !== id);
    return {
      ...part,
      parent: id,
      depends_on: own.some((dependency) => ids.has(dependency)) ? own : union(parent.depends_on, own),
      requirements: union(part.requirements, unserved),
      skills_required: union(parent.skills_required, part.skills_required),
      fallback: part.fallback ?? parent.fallback,
      group: part.group ?? parent.group,
      agent: part.agent ?? parent.agent,
      risk: part.risk ?? parent.risk,
      priority: part.priority || parent.priority,
      alone: parent.alone,
    };
  });

  const needed = new Set(parts.flatMap((part) => part.depends_on));
  const last = [...ids].filter((child) => !needed.has(child));
  const dependents = (shapeOf(workflow).dependents.get(id) ?? []).map((dependent) => {
    const { spec } = unitOf(workflow, dependent);
    return {
      ...spec,
      depends_on: union(
        spec.depends_on.filter((each) => each !== id),
        last,
      ),
    };
  });
  return [
    putUnits(workflow, [...children, ...dependents], { kind: 'split', parent: id, units: [...ids] }),
    { type: 'unit_replaced', unit: id },
  ];
}

/** The units that this one was split from, nearest first. */
export function splitAncestors(workflow: Workflow, spec: UnitSpec): UnitState[] {
  const ancestors: UnitState[] = [];
  for (let id = spec.parent; id !== undefined && ancestors.length < 64; id = ancestors.at(-1)?.spec.parent) {
    ancestors.push(unitOf(workflow, id));
  }
  return ancestors;
}

function splitProblems(workflow: Workflow, parent: UnitSpec, parts: Unit[]): string[] {
  const wording = (criterion: string) => oneLine(criterion).toLowerCase().replace(/\.$/, '');
  const kept = new Set(parts.flatMap((part) => part.acceptance.map(wording)));
  const total = totalScore(parent.complexity);
  return [
    parts.length < 2 && 'A split needs at least two units.',
    splitAncestors(workflow, parent).length >= MAX_SPLIT_DEPTH &&
      `Unit "${parent.unit}" is already ${MAX_SPLIT_DEPTH} splits deep.`,
    isWriter(parent) &&
      !parts.some(isWriter) &&
      `Unit "${parent.unit}" changes files, so one of its parts needs a scope.`,
    ...parent.acceptance.map((each) => !kept.has(wording(each)) && `No unit takes the acceptance criterion "${each}".`),
    ...parts.map(
      (part) =>
        total > 0 &&
        totalScore(part.complexity) >= total &&
        `Unit "${part.unit}" needs a complexity total below ${total}.`,
    ),
  ].filter((problem) => problem !== false);
}
