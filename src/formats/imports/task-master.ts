import '../../workflow/zod';
import * as z from 'zod';
import { clip, listed, suggestion } from '../../workflow/words';
import { subjectOf } from '../baton-plan';
import { isList, isRecord, type Document, type Path } from '../document';
import { errorAt } from '../plan-error';
import { headline, labelled, prose } from '../text';
import { statusOf } from './status';
import { looseText, looseTexts, parsed, priorityOf, requiredText, type Task, type TaskList } from './task';
import { setting } from './ticks';

/** A script that rewrites the file may spell the id 4 as 4.0. No subtask has the number 0. */
const withoutZeroPoint = (id: string) => id.replace(/^(\d+)\.0$/, '$1');

const taskSchema = z.object({
  id: requiredText.transform(withoutZeroPoint),
  title: looseText.default(''),
  description: looseText.optional(),
  details: looseTexts,
  testStrategy: looseTexts,
  priority: looseText.optional(),
  status: looseText.default('pending'),
  dependencies: looseTexts.transform((ids) => ids.map(withoutZeroPoint)),
  subtasks: z.array(z.unknown()).default([]),
});

const tasksIn = (value: unknown) => (isRecord(value) && isList(value.tasks) ? value.tasks : undefined);
const tagsIn = (root: Record<string, unknown>) => Object.keys(root).filter((tag) => tasksIn(root[tag]));

/** The tags that have tasks. A legacy file has no tags. */
export const filledTags = (root: Record<string, unknown>) => tagsIn(root).filter((tag) => tasksIn(root[tag])?.length);

export const isTaskMaster = (root: Record<string, unknown>) => tasksIn(root) !== undefined || tagsIn(root).length > 0;

/** Task Master's `tasks.json`: `tasks` at the root, or under each tag. */
export function readTaskMaster(document: Document, root: Record<string, unknown>, asked?: string): TaskList {
  const isLegacy = tasksIn(root) !== undefined;
  const tags = isLegacy ? ['master'] : tagsIn(root);
  const contentOf = (tag: string) => (isLegacy ? root : root[tag]);
  const filled = isLegacy ? [] : filledTags(root);
  const tag = asked ?? (filled.includes('master') ? 'master' : filled.length > 1 ? undefined : (filled[0] ?? tags[0]));
  if (tag === undefined) throw errorAt(document, `Choose one of this file's tags: ${listed(filled, 20)}.`);
  if (!tags.includes(tag)) {
    throw errorAt(document, `There is no tag "${tag}", only ${listed(tags, 20)}.${suggestion(tag, tags)}`);
  }

  const content = contentOf(tag);
  const at = isLegacy ? ['tasks'] : [tag, 'tasks'];
  const others = filled.filter((other) => other !== tag);
  const tasks = (tasksIn(content) ?? []).flatMap((value, index) => tasksOf(document, value, [...at, index]));
  const name = projectName(content) ?? 'Task Master tasks';
  return {
    format: 'Task Master tasks',
    tag,
    title: clip(tag === 'master' ? name : `${name} (${tag})`, 120),
    tasks: withSiblingsMeant(tasks),
    warnings: asked === undefined && others.length > 0 ? [`Read the tag "${tag}", and not ${listed(others)}.`] : [],
  };
}

function projectName(content: unknown): string | undefined {
  if (!isRecord(content)) return undefined;
  const names = [content.metadata, content.meta].map((meta) => isRecord(meta) && meta.projectName);
  return [...names, content.project, content.projectName].find(
    (name): name is string => typeof name === 'string' && name.trim() !== '',
  );
}

/** A subtask's ids restart under each parent. */
const fullId = (id: string, parent?: string) => (parent !== undefined && !id.includes('.') ? `${parent}.${id}` : id);

/** In a subtask's dependencies a bare id means a sibling or, where there is no such sibling, a task. */
function withSiblingsMeant(tasks: Task[]): Task[] {
  const ids = new Set(tasks.map(({ id }) => id));
  return tasks.map((task) => {
    const dependsOn = task.dependsOn.map((id) => {
      const sibling = fullId(id, task.parent);
      const isSibling = ids.has(sibling) && sibling !== task.id;
      return isSibling || !ids.has(id) ? sibling : id;
    });
    return { ...task, dependsOn };
  });
}

function tasksOf(document: Document, value: unknown, at: Path, parent?: Task): Task[] {
  const subject = subjectOf(parent ? `Task "${parent.id}", subtask` : 'Task', value, 'id', Number(at.at(-1)));
  const written = parsed(document, taskSchema, value, { subject, at });
  const steps = written.subtasks.filter((subtask) => typeof subtask === 'string');
  const task: Task = {
    id: fullId(written.id, parent?.id),
    title: written.title || headline(written.description ?? ''),
    status: statusOf(written.status),
    writtenStatus: written.status,
    parent: parent?.id,
    dependsOn: written.dependencies,
    fields: {
      acceptance: written.testStrategy,
      spec: prose(written.description, ...written.details, labelled('Steps', steps)),
      priority: priorityOf(written.priority) ?? parent?.fields.priority ?? 0,
    },
    span: () => document.locate([...at, 'id']),
    ticks: () => setting(document, at, 'status', 'done'),
  };
  const members = written.subtasks.flatMap((subtask, index) =>
    typeof subtask === 'string' ? [] : tasksOf(document, subtask, [...at, 'subtasks', index], task),
  );
  return [task, ...members];
}
