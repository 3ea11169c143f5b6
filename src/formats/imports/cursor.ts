import '../../workflow/zod';
import * as z from 'zod';
import { clip } from '../../workflow/words';
import { subjectOf } from '../baton-plan';
import { isList, isRecord, type Document } from '../document';
import { nameOf } from '../text';
import { filesNamedIn, placesIn } from './places';
import { statusOf } from './status';
import { idsFromTitles, looseText, looseTexts, parsed, requiredText, type Task, type TaskList } from './task';
import { setting } from './ticks';

const planSchema = z.object({
  name: looseText.optional(),
  overview: looseText.optional(),
  todos: z.array(z.unknown()),
});

const todoSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { content: value } : value),
  z.object({
    id: looseText.optional(),
    content: requiredText,
    status: looseText.default(''),
    dependencies: looseTexts,
  }),
);

/** Each unit gets the plan's text, and all these copies together may have this many characters. */
const MOST_SHARED_TEXT = 2_000_000;

export const isCursorPlan = ({ value }: Document) => isRecord(value) && isList(value.todos) && value.todos.length > 0;

/** Cursor's `NAME.plan.md`: `todos` in the front matter, and below it the text that says how to do them. */
export function readCursorPlan(header: Document, body: string): TaskList {
  const plan = parsed(header, planSchema, header.value);
  const todos = plan.todos.map((value, index) => {
    const at = ['todos', index];
    return { at, ...parsed(header, todoSchema, value, { subject: subjectOf('To-do', value, 'id', index), at }) };
  });
  const idFor = idsFromTitles(todos.map(({ id }) => id));
  const known = filesNamedIn(body.split('\n'));
  const spec = clip(body.trim(), Math.floor(MOST_SHARED_TEXT / todos.length)) || undefined;
  const tasks = todos.map(({ at, id, content, status, dependencies }): Task => ({
    id: id || idFor(content),
    title: content,
    status: statusOf(status),
    writtenStatus: status,
    dependsOn: dependencies,
    fields: { scope: placesIn(content, known), spec },
    span: () => header.locate([...at, 'id']),
    ticks: () => setting(header, at, 'status', 'completed'),
  }));
  return {
    format: 'Cursor plan',
    title: clip(plan.name || nameOf(header.file), 120),
    goal: plan.overview,
    tasks,
    order: { stages: tasks.map((task) => [task]) },
    warnings: [],
  };
}
