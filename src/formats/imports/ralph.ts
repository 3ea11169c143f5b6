import '../../workflow/zod';
import * as z from 'zod';
import { clip } from '../../workflow/words';
import { subjectOf } from '../baton-plan';
import { isList, isRecord, type Document } from '../document';
import { headline, labelled, prose } from '../text';
import { placesIn } from './places';
import { statusOf } from './status';
import { idsFromTitles, looseText, looseTexts, parsed, type Task, type TaskList } from './task';
import { doneWord, setting } from './ticks';

/** Some forks make each criterion a record. */
const criterion = z.preprocess((value) => (isRecord(value) ? (value.text ?? value.description) : value), looseText);
const criteria = z.preprocess((value) => (isList(value) ? value : [value]), z.array(criterion)).default([]);

const storySchema = z.object({
  id: looseText.optional(),
  title: looseText.default(''),
  description: looseText.default(''),
  acceptanceCriteria: criteria,
  acceptance_criteria: criteria,
  steps: criteria,
  notes: looseTexts.catch([]),
  priority: z.coerce.number().catch(Number.MAX_SAFE_INTEGER),
  passes: z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' }).optional(),
  status: looseText.optional(),
  dependsOn: looseTexts,
  depends_on: looseTexts,
  dependencies: looseTexts,
});

const name = looseText.optional().catch(undefined);
const headSchema = z.object({ project: name, name, title: name, description: name }).catch({});

const hasPasses = (list: unknown) => isList(list) && isRecord(list[0]) && 'passes' in list[0];

/** The keys that lead to a Ralph file's stories, if this is one. */
export function storiesPathOf(root: unknown): string[] | undefined {
  if (!isRecord(root)) return hasPasses(root) ? [] : undefined;
  const key = Object.keys(root).find((one) =>
    /^user_?stories$/i.test(one) ? isList(root[one]) : hasPasses(root[one]),
  );
  return key === undefined ? undefined : [key];
}

/** Ralph's `prd.json`: stories that are done one at a time, the lowest priority number first. */
export function readRalph(document: Document, path: string[]): TaskList {
  const root = document.value;
  const list = isRecord(root) ? root[path[0] ?? ''] : root;
  const stories = (isList(list) ? list : []).map((value, index) => {
    const at = [...path, index];
    return { at, ...parsed(document, storySchema, value, { subject: subjectOf('Story', value, 'id', index), at }) };
  });
  const idFor = idsFromTitles(stories.map(({ id }) => id));
  const tasks = stories
    .toSorted((a, b) => a.priority - b.priority)
    .map(({ at, passes, status = '', ...story }): Task => {
      const title = story.title || headline(story.description, 300);
      const written = [...story.acceptanceCriteria, ...story.acceptance_criteria];
      const acceptance = (written.length > 0 ? written : story.steps).filter((text) => text !== '');
      const stated = statusOf(status);
      return {
        id: story.id || idFor(title),
        title,
        status: passes ? 'done' : passes === false && stated === 'done' ? 'open' : stated,
        writtenStatus: passes === undefined ? status : undefined,
        dependsOn: [...story.dependsOn, ...story.depends_on, ...story.dependencies],
        fields: {
          acceptance,
          scope: [...new Set([title, story.description, ...acceptance].flatMap((text) => placesIn(text)))],
          spec: prose(
            story.description,
            written.length > 0 && labelled('Steps', story.steps),
            labelled('Notes', story.notes),
          ),
        },
        span: () => document.locate([...at, 'id']),
        ticks: () =>
          passes === undefined && status
            ? setting(document, at, 'status', doneWord(status))
            : setting(document, at, 'passes', true),
      };
    });
  const head = headSchema.parse(root);
  return {
    format: 'Ralph stories',
    title: clip(head.project || head.name || head.title || 'Ralph stories', 120),
    goal: head.description,
    tasks,
    order: { stages: tasks.map((task) => [task]) },
    warnings: [],
  };
}
