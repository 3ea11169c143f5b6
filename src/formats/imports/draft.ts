import { dependentsOf, topologicalOrder } from '../../workflow/graph';
import { MAX_UNITS } from '../../workflow/limits';
import type { Prior, UnitSpec } from '../../workflow/plan';
import { limitsSchema } from '../../workflow/plan-schema';
import { roleOf } from '../../workflow/roles';
import { planProblems } from '../../workflow/validate';
import { clip, count, listed } from '../../workflow/words';
import { TOO_MANY, TOO_TANGLED } from '../document';
import type { ImportedPlan, Tick } from '../imported-plan';
import { MAX_DEPENDENCIES, MOST_PROBLEMS } from '../limits';
import { errorAt, type Source } from '../plan-error';
import { prose } from '../text';
import { membersOf, type Member } from './members';
import { impliedOrder } from './order';
import type { Task, TaskList } from './task';

/** Makes a unit of each leaf task. Parents become groups, and pass their dependencies to their members. */
export function draftOf(source: Source, list: TaskList): ImportedPlan {
  const { format, title, goal, budget, order } = list;
  const warnings = [...list.warnings];
  if (list.tasks.length === 0) {
    throw errorAt(source, [`There are no tasks to import (read as ${format}).`, ...warnings.slice(0, 3)].join(' '));
  }
  const members = membersOf(source, list.tasks, warnings);
  const leaves = members.filter((member) => member.leaves.length === 0);
  const errorAtLeaf = (index: number, message: string) =>
    errorAt(leaves[index]?.task.source ?? source, message, leaves[index]?.task.span());
  if (leaves.length > MAX_UNITS) throw errorAtLeaf(MAX_UNITS, TOO_MANY);

  let edges = 0;
  const counted = (dependencies: string[]) => {
    if ((edges += dependencies.length) > MAX_DEPENDENCIES) throw errorAt(source, TOO_TANGLED);
    return dependencies;
  };
  const units = leaves.map((leaf) => unitOf(leaf, [...new Set(counted(writtenDependencies(leaf)))], format));
  warnings.push(...untangleFinished(units));
  const [problem] = planProblems({ units, requirements: [] });
  if (problem) throw errorAtLeaf(Number(problem.path[1]), problem.message);

  if (order) {
    const memberOf = new Map(members.map((member) => [member.task, member]));
    const idsOf = (tasks: Iterable<Task>) => [...tasks].flatMap((task) => unitsOf(memberOf.get(task)));
    const byId = new Map(units.map((unit) => [unit.unit, unit]));
    for (const [unit, awaited] of impliedOrder(byId, order.stages.map(idsOf), new Set(idsOf(order.optional ?? [])))) {
      const written = new Set(unit.depends_on);
      const inferred = counted(awaited.map(({ unit: id }) => id).filter((id) => !written.has(id)));
      if (inferred.length > 0) Object.assign(unit, { inferred, depends_on: unit.depends_on.concat(inferred) });
    }
  }
  const limits = limitsSchema.parse({});
  const draft = { title, ...(goal && { goal }), ...(budget && { budget }), requirements: [], limits, units };
  const all = [...warnings, ...unknownStatuses(list.tasks), ...openMembersOfDone(members)];
  const more = all.splice(MOST_PROBLEMS).length;
  return {
    format,
    tag: list.tag,
    draft,
    warnings: more > 0 ? [...all, `There are ${count(more, 'more warning')}.`] : all,
    ticksFor: (finished) => ticksFor(source, members, finished),
  };
}

function unitsOf(member: Member | undefined): string[] {
  if (!member) return [];
  return member.leaves.length > 0 ? member.leaves.map(({ unit }) => unit) : [member.unit];
}

function writtenDependencies(leaf: Member): string[] {
  return [leaf, ...leaf.ancestors].flatMap((owner) =>
    // An epic that waits for its own members, or a member for its epic, says no more than the hierarchy does.
    owner.awaited.flatMap((target) =>
      target.ancestors.includes(owner) || leaf.ancestors.includes(target) ? [] : unitsOf(target),
    ),
  );
}

const isFinished = ({ prior }: Pick<UnitSpec, 'prior'>) => prior?.status === 'done' || prior?.status === 'cancelled';

/** A finished task waits for nothing, so a cycle through one loses that task's edges. */
function untangleFinished(units: UnitSpec[]): string[] {
  if (!units.some(isFinished)) return [];
  const sorted = new Set(topologicalOrder(units));
  const stuck = units.filter(({ unit }) => !sorted.has(unit));
  // Sorting the rest backwards sets aside those that only wait for a cycle.
  const dependents = dependentsOf(stuck);
  const behind = new Set(topologicalOrder(stuck.map(({ unit }) => ({ unit, depends_on: dependents.get(unit) ?? [] }))));
  const isTangled = (id: string) => !sorted.has(id) && !behind.has(id);
  const freed = stuck.filter((unit) => isTangled(unit.unit) && isFinished(unit));
  for (const unit of freed) unit.depends_on = unit.depends_on.filter((id) => !isTangled(id));
  const names = listed(freed.map(({ unit }) => unit));
  return freed.length > 0 ? [`Left out a cycle in the dependencies of finished tasks: ${names}.`] : [];
}

/** A parent is ticked with the last of its members. */
function ticksFor(source: Source, members: Member[], finished: ReadonlySet<string>): Tick[] {
  const isLeft = ({ task }: Member) => task.status !== 'done' && task.status !== 'cancelled';
  return members.filter(isLeft).flatMap((member) => {
    const work = member.leaves.length > 0 ? member.leaves : [member];
    const isDone =
      work.some(({ unit }) => finished.has(unit)) && work.every((leaf) => finished.has(leaf.unit) || !isLeft(leaf));
    if (!isDone) return [];
    const unit = member.leaves.length > 0 ? undefined : member.unit;
    return { unit, file: (member.task.source ?? source).file, edits: member.task.ticks?.() ?? [] };
  });
}

function unitOf({ task, unit, ancestors }: Member, depends_on: string[], format: string): UnitSpec {
  const { scope = [], acceptance = [], ...fields } = task.fields;
  const role = fields.role ?? 'implementer';
  const parents = ancestors.map((ancestor) => ancestor.task);
  const prior = priorOf(task, parents, format);
  const onlyReads = roleOf({ role }) !== 'implementer';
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
    unscoped: (scope.length === 0 && !onlyReads && !isFinished({ prior })) || undefined,
  };
  return Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== undefined)) as UnitSpec;
}

/** A parent's text is often all that says what its members are for. */
function contextOf({ id, title, fields }: Task): string {
  return clip(`Part of ${id}: ${title}\n${fields.spec?.slice(0, 2000) ?? ''}`, 2000);
}

function priorOf(task: Task, parents: Task[], format: string): Prior | undefined {
  // A ticked parent says nothing of its open members, but one that was dropped or put off takes them with it.
  const isDropped = ({ status }: Task) => status === 'cancelled' || status === 'deferred';
  const status = isOpen(task) ? parents.find(isDropped)?.status : task.status;
  if (status === 'done') return { status, proof: 'claimed', ...(task.evidence?.length && { evidence: task.evidence }) };
  if (status === 'deferred') return { status: 'blocked', reason: `It is deferred in the imported ${format}.` };
  return status === 'cancelled' ? { status } : undefined;
}

const isOpen = ({ status = 'open' }: Task) => status === 'open';

/** A project may have its own word for done, and that work would be done again. */
function unknownStatuses(tasks: Task[]): string[] {
  const unknown = tasks.filter(({ status, writtenStatus }) => !status && writtenStatus);
  if (unknown.length === 0) return [];
  const words = new Set(unknown.map(({ writtenStatus = '' }) => `"${clip(writtenStatus, 40)}"`));
  const ids = listed(unknown.map(({ id }) => clip(id, 60)));
  return [`Read ${count(unknown.length, 'task')} with the status ${listed([...words])} as open: ${ids}.`];
}

function* openMembersOfDone(members: Member[]): Generator<string> {
  for (const { task, leaves } of members) {
    const open = task.status === 'done' ? leaves.filter((leaf) => isOpen(leaf.task)).map(({ unit }) => unit) : [];
    if (open.length > 0) yield `"${clip(task.id, 60)}" is done, but these stay open: ${listed(open)}.`;
  }
}
