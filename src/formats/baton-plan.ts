import '../workflow/zod';
import * as z from 'zod';
import { InputError } from '../workflow/errors';
import { MAX_UNITS } from '../workflow/limits';
import { ambiguitySchema, complexitySchema, limitsSchema, planSchema } from '../workflow/plan-schema';
import type { Draft, Plan, Unit } from '../workflow/plan';
import { proofSchema, unitFields, unitSchema } from '../workflow/plan-schema';
import { planProblems } from '../workflow/validate';
import { clip, suggestion } from '../workflow/words';
import { TOO_MANY, documentError, isList, isRecord, type Document, type Path, type Problem } from './document';
import { MOST_PROBLEMS } from './limits';
import { check } from './schema-problems';

export function readBatonPlan(document: Document): Draft {
  const result = checkPlan(document.value);
  if ('problems' in result) throw documentError(document, result.problems);
  const { $schema: _, ...draft } = result.plan;
  return draft;
}

/** Checks a whole plan that came from no file, such as a planner's. Each problem names its unit and key. */
export function parsePlanValue(value: unknown): { plan: Plan } | { problems: string[] } {
  const result = checkPlan(value);
  return 'plan' in result ? result : { problems: messagesOf(result.problems) };
}

/** Checks each unit of a list by itself, and not how they fit together. */
export function parseUnitsValue(value: unknown): { units: Unit[] } | { problems: string[] } {
  if (!isList(value)) return { problems: ['units must be a list.'] };
  const { units, problems } = checkUnits(value);
  return problems.length === 0 ? { units } : { problems: messagesOf(problems) };
}

/** What `parsePlanValue` or `parseUnitsValue` has read. Throws if they found problems. */
export function validOrThrow<Parsed extends object>(parsed: Parsed | { problems: string[] }): Parsed {
  if ('problems' in parsed) throw new InputError(parsed.problems.join('\n'));
  return parsed;
}

const messagesOf = (problems: Problem[]) => problems.slice(0, MOST_PROBLEMS).map(({ message }) => message);

// Units are checked one by one, so that a large broken plan is given up early.
const headSchema = planSchema.extend({ units: z.array(z.unknown()) });

function checkPlan(value: unknown): { plan: Plan } | { problems: Problem[] } {
  if (!isRecord(value)) return { problems: [{ path: [], message: 'A plan needs the keys title and units.' }] };
  const written = isList(value.units) ? value.units : undefined;
  const head = check(headSchema, written ? { ...value, units: [] } : value, { hint: planKeyHint });
  const { units, problems } = checkUnits(written ?? []);
  if (written?.length === 0) problems.push({ path: ['units'], message: 'units needs at least one unit.' });
  if ('problems' in head) return { problems: [...head.problems, ...problems] };
  if (problems.length > 0) return { problems };
  const plan = { ...head.data, units };
  const misfits = planProblems(plan);
  return misfits.length > 0 ? { problems: misfits } : { plan };
}

function checkUnits(values: unknown[]): { units: Unit[]; problems: Problem[] } {
  if (values.length > MAX_UNITS) return { units: [], problems: [{ path: ['units'], message: TOO_MANY }] };
  const units: Unit[] = [];
  const problems: Problem[] = [];
  for (const [index, value] of values.entries()) {
    const wording = { subject: subjectOf('Unit', value, 'unit', index), at: ['units', index], hint: unitKeyHint };
    const result = check(unitSchema, value, wording);
    if ('data' in result) units.push(result.data);
    else if (problems.push(...result.problems) >= MOST_PROBLEMS) break;
  }
  return { units, problems };
}

/** `Unit "store"`, or `Unit 3` for one without an id. */
export function subjectOf(noun: string, item: unknown, idKey: string, index: number): string {
  const id = isRecord(item) ? item[idKey] : undefined;
  return typeof id === 'string' || typeof id === 'number' ? `${noun} "${clip(`${id}`, 60)}"` : `${noun} ${index + 1}`;
}

const NESTED_KEYS = new Map(
  Object.entries({
    proof: proofSchema,
    complexity: complexitySchema,
    ambiguity: ambiguitySchema,
    limits: limitsSchema,
    requirements: planSchema.shape.requirements.unwrap().element,
  }).map(([key, { shape }]) => [key, Object.keys(shape)]),
);

/** What other tools call a key, which no likeness of spelling would find. */
const OTHER_NAMES: Record<string, string[]> = {
  title: ['name'],
  units: ['tasks', 'steps', 'nodes'],
  unit: ['id', 'name'],
  goal: ['title', 'description', 'objective'],
  scope: ['files', 'paths'],
  depends_on: ['dependencies', 'deps', 'needs', 'after'],
  acceptance: ['acceptance_criteria', 'done_when'],
  skills_required: ['skills'],
  positive: ['command', 'run'],
};

function keyHint(key: string, path: Path, ownKeys: string[]): string {
  const known = NESTED_KEYS.get(String(path[0])) ?? ownKeys;
  const meant = known.find((candidate) => OTHER_NAMES[candidate]?.includes(key));
  if (meant) return suggestion(meant, known);
  const table = path.length === 0 && known.find((candidate) => NESTED_KEYS.get(candidate)?.includes(key));
  return table ? ` It belongs under ${table}.` : suggestion(key, known);
}

const planKeyHint = (key: string, path: Path) => keyHint(key, path, Object.keys(planSchema.shape));
export const unitKeyHint = (key: string, path: Path) => keyHint(key, path, Object.keys(unitFields.shape));
