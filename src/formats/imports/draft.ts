import { MAX_UNITS, type Prior, type UnitSpec } from '../../workflow/plan';
import { idSchema, limitsSchema } from '../../workflow/plan-schema';
import { roleOf } from '../../workflow/roles';
import { planProblems } from '../../workflow/validate';
import { clip, count, listed } from '../../workflow/words';
import { TOO_MANY, TOO_TANGLED } from '../document';
import type { ImportedPlan } from '../imported-plan';
import { MAX_DEPENDENCIES, MAX_DEPTH, MOST_PROBLEMS } from '../limits';
import { errorAt, planError, type Source } from '../plan-error';
import { prose } from '../text';
import { impliedOrder } from './order';
import type { Task, TaskList } from './task';

/** A task with its place in the hierarchy. */
interface Member {
  task: Task;
  /** Its id, fit for a unit. */
  unit: string;
  /** Nearest first. */
  ancestors: Member[];
  /** The tasks without members that lie under it. Empty for one of those. */
  leaves: Member[];
}

/** Makes a unit of each leaf task. Parents become groups, and pass their dependencies to their members. */
export function draftOf(source: Source, list: TaskList): ImportedPlan {
  const { format, title, goal, budget, order } = list;
  if (list.tasks.length === 0) throw errorAt(source, `There are no tasks to import (read as ${format}).`);
  const members = membersOf(source, list.tasks);
  const leaves = [...members.values()].filter((member) => member.leaves.length === 0);
  if (leaves.length > MAX_UNITS) throw errorAt(source, TOO_MANY, leaves[MAX_UNITS]?.task.span());

  let edges = 0;
  const counted = (dependencies: string[]) => {
    if ((edges += dependencies.length) > MAX_DEPENDENCIES) throw errorAt(source, TOO_TANGLED);
    return [...new Set(dependencies)];
  };
  const units = leaves.map((leaf) => unitOf(leaf, counted(writtenDependencies(leaf, members)), format));
  const problems = planProblems({ units, requirements: [] }).map(({ path: [, index], message }) => ({
    message,
    span: leaves[Number(index)]?.task.span() ?? ([0, 0] as const),
  }));
  if (problems.length > 0) throw planError(source, problems);

  if (order) {
    const stages = order.stages.map((stage) => stage.flatMap((id) => unitsOf(members.get(id))));
    const byId = new Map(units.map((unit) => [unit.unit, unit]));
    for (const [unit, awaited] of impliedOrder(byId, stages, order.optional)) {
      const written = new Set(unit.depends_on);
      const inferred = counted(awaited.map(({ unit: id }) => id).filter((id) => !written.has(id)));
      if (inferred.length > 0) Object.assign(unit, { inferred, depends_on: [...written, ...inferred] });
    }
  }
  const limits = limitsSchema.parse({});
  const draft = { title, ...(goal && { goal }), ...(budget && { budget }), requirements: [], limits, units };
  const warnings = [...list.warnings, ...warningsOf(members)];
  const more = warnings.splice(MOST_PROBLEMS).length;
  return { format, draft, warnings: more > 0 ? [...warnings, `There are ${count(more, 'more warning')}.`] : warnings };
}

function membersOf(source: Source, tasks: Task[]): Map<string, Member> {
  const members = new Map<string, Member>();
  for (const task of tasks) {
    if (members.has(task.id)) {
      throw errorAt(source, `The id "${clip(task.id, 60)}" is repeated. Give each task its own.`, task.span());
    }
    members.set(task.id, { task, unit: unitIdOf(task.id, members.size), ancestors: [], leaves: [] });
  }
  const parentOf = ({ task }: Member) => (task.parent === undefined ? undefined : members.get(task.parent));
  const parents = new Set([...members.values()].map(parentOf));
  for (const member of members.values()) {
    for (let above = parentOf(member); above; above = parentOf(above)) {
      if (member.ancestors.push(above) > MAX_DEPTH) {
        const message = `The parents of "${member.task.id}" form a cycle, or are more than ${MAX_DEPTH} deep.`;
        throw errorAt(source, message, member.task.span());
      }
      if (!parents.has(member)) above.leaves.push(member);
    }
  }
  return members;
}

function unitIdOf(id: string, index: number): string {
  if (idSchema.safeParse(id).success) return id;
  const words = id.normalize('NFKD').replace(/\p{M}/gu, '').match(/\w+/g);
  return words?.join('-').slice(0, 128) ?? `task-${index + 1}`;
}

function unitsOf(member: Member | undefined): string[] {
  if (!member) return [];
  return member.leaves.length > 0 ? member.leaves.map(({ unit }) => unit) : [member.unit];
}

function writtenDependencies(leaf: Member, members: Map<string, Member>): string[] {
  return [leaf, ...leaf.ancestors].flatMap((owner) =>
    [...new Set(owner.task.dependsOn)].flatMap((id) => {
      const target = members.get(id);
      // An epic that waits for its own members, or a member for its epic, says no more than the hierarchy does.
      return target?.ancestors.includes(owner) || (target && leaf.ancestors.includes(target)) ? [] : unitsOf(target);
    }),
  );
}

function unitOf({ task, unit, ancestors }: Member, depends_on: string[], format: string): UnitSpec {
  const { scope = [], acceptance = [], ...fields } = task.fields;
  const role = fields.role ?? 'implementer';
  const parents = ancestors.map((ancestor) => ancestor.task);
  const prior = priorOf(task, parents, format);
  const onlyReads = roleOf({ role }) !== 'implementer';
  const finished = prior?.status === 'done' || prior?.status === 'cancelled';
  const goal = task.title || task.id;
  const spec: UnitSpec = {
    unit,
    goal,
    open_questions: [],
    skills_required: [],
    requirements: [],
    priority: 0,
    ...fields,
    role,
    scope,
    depends_on,
    acceptance: acceptance.length > 0 ? acceptance : [goal],
    spec: prose(fields.spec, ...parents.slice(0, 2).map(contextOf)),
    group: fields.group ?? (parents[0] && clip(`${parents[0].id} ${parents[0].title}`.trim(), 120)),
    prior,
    unscoped: (scope.length === 0 && !onlyReads && !finished) || undefined,
  };
  for (const [key, value] of Object.entries(spec)) if (value === undefined) Reflect.deleteProperty(spec, key);
  return spec;
}

/** A parent's text is often all that says what its members are for. */
function contextOf({ id, title, fields }: Task): string {
  return clip(`Part of ${id}: ${title}\n${fields.spec?.slice(0, 2000) ?? ''}`, 2000);
}

function priorOf(task: Task, parents: Task[], format: string): Prior | undefined {
  // A ticked parent says nothing of its open members, but one that was dropped or put off takes them with it.
  const status = task.status ?? parents.find((parent) => parent.status && parent.status !== 'done')?.status;
  if (status === 'done') return { status, proof: 'claimed', ...(task.evidence?.length && { evidence: task.evidence }) };
  if (status === 'deferred') return { status: 'blocked', reason: `It is deferred in the imported ${format}.` };
  return status && { status };
}

function* warningsOf(members: Map<string, Member>): Generator<string> {
  for (const { task, unit, leaves } of members.values()) {
    const name = `"${clip(task.id, 60)}"`;
    for (const id of new Set(task.dependsOn)) {
      if (!members.has(id)) yield `${name} depends on "${clip(id, 60)}", which is not in the file. That was left out.`;
    }
    if (task.parent !== undefined && !members.has(task.parent)) {
      yield `${name} is part of "${clip(task.parent, 60)}", which is not in the file.`;
    }
    if (unit !== task.id && leaves.length === 0) yield `${name} cannot be a unit's id, and is now "${unit}".`;
    const open = task.status === 'done' ? leaves.filter((leaf) => !leaf.task.status) : [];
    if (open.length > 0) yield `${name} is done, but these stay open: ${listed(open.map((leaf) => leaf.unit))}.`;
  }
}
