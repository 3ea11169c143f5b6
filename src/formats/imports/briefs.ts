import { MAX_UNITS } from '../../workflow/limits';
import { unitFields } from '../../workflow/plan-schema';
import { clip, count } from '../../workflow/words';
import { subjectOf, unitKeyHint } from '../baton-plan';
import { TOO_MANY, isList, isRecord, repeatedKey, type Document } from '../document';
import { MOST_PROBLEMS } from '../limits';
import { errorAt, type Source, type Span } from '../plan-error';
import { headline, linesOf } from '../text';
import { looseTexts, parsed, requiredText, type Task, type TaskList } from './task';

// A brief may also use any key of a Baton unit, but has no plan whose requirements it could serve.
const briefSchema = unitFields
  .omit({ requirements: true })
  .extend({ unit: requiredText, acceptance: looseTexts, depends_on: looseTexts })
  .strip();

/** One brief or a list: `unit`, `goal`, `scope`, `spec`, `acceptance`, `skills_required`, `fallback`. */
export function readBriefs(document: Document): TaskList {
  const { value } = document;
  const warnings: string[] = [];
  const tasks = (isList(value) ? value : [value]).map((brief, index): Task => {
    const [subject, at] = [subjectOf('Brief', brief, 'unit', index), isList(value) ? [index] : []];
    const unknown = Object.keys(isRecord(brief) ? brief : {}).filter((key) => !Object.hasOwn(briefSchema.shape, key));
    for (const key of unknown.slice(0, MOST_PROBLEMS).map((name) => clip(name, 60))) {
      const hint = warnings.length < MOST_PROBLEMS ? unitKeyHint(key, []) : '';
      warnings.push(`${subject} has the unknown key "${key}", which was left out.${hint}`);
    }
    const { unit, goal, depends_on, ...fields } = parsed(document, briefSchema, tidied(brief), { subject, at });
    return { id: unit, title: goal, dependsOn: depends_on, fields, span: () => document.locate([...at, 'unit']) };
  });
  const first = headline(tasks[0]?.title ?? '');
  const title = tasks.length > 1 ? `${first}, and ${count(tasks.length - 1, 'more brief')}` : first;
  return { format: tasks.length === 1 ? 'Brief' : 'Briefs', title, tasks, warnings };
}

const COMMA_LISTS = ['scope', 'skills_required', 'depends_on'];

/** A brief joins its lists with commas, and may leave a field blank. */
function tidied(brief: unknown): unknown {
  if (!isRecord(brief)) return brief;
  const entries = Object.entries(brief).map(([key, value]) => {
    if (typeof value !== 'string') return [key, value];
    if (value.trim() === '') return [key, null];
    if (!COMMA_LISTS.includes(key)) return [key, value];
    const items = /^(none|n\/a|-)$/i.test(value.trim()) ? [] : (value.match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? []);
    return [key, items.flatMap((item) => item.replace(/^\s*[-*] |`/g, '').trim() || [])];
  });
  return Object.fromEntries(entries);
}

const FIELD =
  /^(?:[-*] )?\*{0,2}(Unit|Goal|Scope|Spec|Acceptance|Skills required|Fallback|Role|Depends on)\*{0,2}:\*{0,2}(.*)/i;

/** A task list may have a line such as "Unit: the parser" too, but no other field of a brief follows it. */
export function startsBrief(text: string): boolean {
  const [, next = ''] = /^(?:[-*] )?\*{0,2}Unit\*{0,2}:.*\n+(.*)/m.exec(text) ?? [];
  return FIELD.test(next);
}

export const isBriefText = (text: string) => /^(?:[-*] )?\*{0,2}Unit\*{0,2}:/m.test(text);

/** Briefs as they are handed to an agent: `Unit:`, `Goal:` and the rest, one to a line. */
export function readBriefText(source: Source): Document {
  const briefs: Map<string, { text: string; span: Span }>[] = [];
  let field: { text: string; span: Span } | undefined;
  for (const line of linesOf(source.text)) {
    const [, label, text = ''] = FIELD.exec(line.text) ?? [];
    const key = label?.toLowerCase().replace(' ', '_');
    if (key === 'unit' && briefs.push(new Map()) > MAX_UNITS) throw errorAt(source, TOO_MANY, line.span);
    if (key !== undefined) {
      if (briefs.at(-1)?.has(key)) throw errorAt(source, repeatedKey(key), line.span);
      briefs.at(-1)?.set(key, (field = { text: text.trim(), span: line.span }));
    } else if (/^(#|---|```)/.test(line.text)) field = undefined;
    else if (field) field.text += `\n${line.text.trimEnd()}`;
  }
  return {
    ...source,
    value: briefs.map((brief) => Object.fromEntries(Array.from(brief, ([key, { text }]) => [key, text]))),
    locate([index, key]) {
      const brief = briefs[Number(index)];
      return (brief?.get(String(key)) ?? brief?.get('unit'))?.span ?? [0, 0];
    },
  };
}
