// How the tasks of a list refer to each other, with the flaws of real files mended and reported.
import { idSchema } from '../../workflow/plan-schema';
import { clip } from '../../workflow/words';
import { MAX_DEPTH, MOST_PROBLEMS } from '../limits';
import { errorAt, lineOf, type Source } from '../plan-error';
import { nameOf } from '../text';
import { asciiWordsOf, distinctIds, type Task } from './task';

/** A task with its place in the hierarchy. */
export interface Member {
  task: Task;
  /** Its id, fit for a unit. */
  unit: string;
  /** Nearest first. */
  ancestors: Member[];
  /** The tasks without members that lie under it. Empty for one of those. */
  leaves: Member[];
  /** The tasks that it says it depends on. */
  awaited: Member[];
}

export function membersOf(source: Source, tasks: Task[], warnings: string[]): Member[] {
  const members = withUnitIds(source, tasks, warnings);
  const parents = new Map<Member, Member>();
  // A repeated id means the nearest task above that has it, or else the first.
  const meant = new Map(members.toReversed().map((member) => [member.task.id, member]));
  for (const member of members) {
    const { id, parent, dependsOn } = member.task;
    const name = `"${clip(id, 60)}"`;
    for (const other of new Set(dependsOn)) {
      const target = meant.get(other);
      if (target && target !== member) member.awaited.push(target);
      else if (target) warnings.push(`${name} depends on itself. That was left out.`);
      else warnings.push(`${name} depends on "${clip(other, 60)}", which is not in the file. That was left out.`);
    }
    const holder = parent === undefined ? undefined : meant.get(parent);
    if (holder) parents.set(member, holder);
    else if (parent !== undefined) warnings.push(`${name} is part of "${clip(parent, 60)}", which is not in the file.`);
    meant.set(id, member);
  }

  for (const member of members) {
    if (!ancestorsOf(member, parents).includes(member)) continue;
    parents.delete(member);
    warnings.push(`The parents of "${clip(member.task.id, 60)}" form a cycle, so it has none here.`);
  }
  const holders = new Set(parents.values());
  for (const member of members) {
    const { task } = member;
    member.ancestors = ancestorsOf(member, parents);
    if (member.ancestors.length > MAX_DEPTH) {
      const message = `The parents of "${clip(task.id, 60)}" are more than ${MAX_DEPTH} deep.`;
      throw errorAt(task.source ?? source, message, task.span());
    }
    if (!holders.has(member)) for (const above of member.ancestors) above.leaves.push(member);
  }
  return members;
}

function ancestorsOf(member: Member, parents: Map<Member, Member>): Member[] {
  const ancestors: Member[] = [];
  for (let above = parents.get(member); above && ancestors.length <= MAX_DEPTH; above = parents.get(above)) {
    ancestors.push(above);
  }
  return ancestors;
}

function withUnitIds(source: Source, tasks: Task[], warnings: string[]): Member[] {
  const distinct = distinctIds(tasks.map(({ id }) => id));
  const seen = new Set<string>();
  return tasks.map((task, index) => {
    const isRepeated = seen.has(task.id);
    const isFit = idSchema.safeParse(task.id).success;
    const unit =
      isFit && !isRepeated
        ? task.id
        : distinct(isFit ? task.id : asciiWordsOf(task.id).join('-') || `task-${index + 1}`);
    const name = `"${clip(task.id, 60)}"`;
    if (isRepeated) {
      // Finding a line costs a pass over the file, and only the first warnings are shown.
      const line = warnings.length < MOST_PROBLEMS ? lineOf(task.source ?? source, task.span()) : 0;
      const where = task.source ? `in ${nameOf(task.source.file)}` : `on line ${line}`;
      warnings.push(`The id ${name} is repeated ${where}. That task is now "${unit}".`);
    } else if (!isFit) warnings.push(`${name} cannot be a unit's id, and is now "${unit}".`);
    seen.add(task.id);
    return { task, unit, ancestors: [], leaves: [], awaited: [] };
  });
}
