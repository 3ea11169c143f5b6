import '../workflow/zod';
import type * as z from 'zod';
import { clip, count, suggestion } from '../workflow/words';
import { isList, isRecord, setKey, type Path, type Problem } from './document';
import { MOST_PROBLEMS } from './limits';

export interface Wording {
  /** What is being read, such as `Unit "store"`. Each message starts with it. */
  subject?: string;
  /** Where the value lies in its document. */
  at?: Path;
  /** ` Did you mean "scope"?` for an unknown key of the object at this path. */
  hint?: (key: string, path: Path) => string;
}

/** Checks a value against a schema, taking null for absent, and says in plain words what is wrong. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  wording: Wording = {},
): { data: z.output<Schema> } | { problems: Problem[] } {
  const input = withoutNulls(value);
  const result = schema.safeParse(input);
  return result.success ? { data: result.data } : { problems: problemsOf(result.error, input, wording) };
}

/** The same words, for input that is in no document. */
export function schemaErrorText(error: z.ZodError, input: unknown): string {
  return problemsOf(error, input, {})
    .map(({ message }) => message)
    .join('\n');
}

function problemsOf(error: z.ZodError, input: unknown, { subject, at = [], hint }: Wording): Problem[] {
  const problems: Problem[] = [];
  const say = (sentence: string) => (subject ? `${subject}: ${sentence}` : sentence);
  for (const issue of error.issues.slice(0, MOST_PROBLEMS)) {
    const path = issue.path.filter((key) => typeof key !== 'symbol');
    if (issue.code === 'unrecognized_keys') {
      for (const key of issue.keys.slice(0, MOST_PROBLEMS)) {
        const [shown, within] = [clip(key, 60), path.length > 0 ? ` in ${pathName(path)}` : ''];
        const message = say(`"${shown}" is an unknown key${within}.${hint?.(shown, path) ?? ''}`);
        problems.push({ path: [...at, ...path, key], inKey: true, message });
      }
      continue;
    }
    const found = valueAt(input, path);
    const sentence = `${pathName(path) || 'it'} ${found === undefined ? 'is missing' : complaint(issue, found)}`;
    problems.push({ path: [...at, ...path], message: say(/[.?]$/.test(sentence) ? sentence : `${sentence}.`) });
  }
  return problems.filter((problem) => !isExplained(problem, problems));
}

/** A key that is missing only because it was mistyped is one mistake, not two. */
function isExplained({ path, message }: Problem, all: Problem[]): boolean {
  const meant = `Did you mean "${path.at(-1)}"?`;
  return message.endsWith(' is missing.') && all.some((other) => other.inKey && other.message.endsWith(meant));
}

// No schema looks deeper than this, so neither need the copy.
function withoutNulls(value: unknown, levels = 8): unknown {
  if (levels === 0) return value;
  if (isList(value)) return value.map((item) => withoutNulls(item, levels - 1));
  if (!isRecord(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    if (value[key] !== null) setKey(copy, key, withoutNulls(value[key], levels - 1));
  }
  return copy;
}

/** An index into one item written without brackets is that item. */
function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value: unknown, key) => {
    if (typeof key === 'number') return isList(value) ? value[key] : value;
    return isRecord(value) ? value[key] : undefined;
  }, root);
}

function pathName(path: Path): string {
  return path
    .map((key, depth) => (typeof key === 'number' ? ` item ${key + 1}` : `${depth > 0 ? '.' : ''}${clip(key, 60)}`))
    .join('')
    .trim();
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
  record: 'a set of keys and values',
};

function shown(value: unknown): string {
  if (typeof value === 'string') return `"${clip(value, 40)}"`;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  return value === null ? 'empty' : isList(value) ? 'a list' : 'a set of keys and values';
}

function complaint(issue: z.core.$ZodIssue, found: unknown): string {
  switch (issue.code) {
    case 'invalid_type': {
      // `- Prints: done` in YAML is a key and a value.
      const fix = issue.expected === 'string' && isRecord(found) ? '. Put text that holds ": " in quotes' : '';
      return `must be ${KINDS[issue.expected] ?? issue.expected}, not ${shown(found)}${fix}`;
    }
    case 'invalid_value': {
      const allowed = issue.values.map(String);
      const near = typeof found === 'string' ? suggestion(clip(found, 60), allowed) : '';
      return `must be one of ${allowed.join(', ')}, not ${shown(found)}.${near}`;
    }
    case 'too_big':
      if (typeof found === 'number') return `must be at most ${issue.maximum.toLocaleString('en-US')}, not ${found}`;
      return `may have at most ${count(Number(issue.maximum), isList(found) ? 'item' : 'character')}`;
    case 'too_small':
      if (typeof found !== 'number') return issue.message;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}, not ${found}`;
    case 'invalid_format':
      return `${shown(found)} ${issue.message}`;
    default:
      return clip(issue.message, 300);
  }
}
