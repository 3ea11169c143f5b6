import '../workflow/zod';
import * as z from 'zod';
import { FINDING_KINDS, type AgentEnding, type AgentResult, type Finding } from '../workflow/events';
import { clip } from '../workflow/words';
import { jsonObjectsIn, type Clean } from './json-objects';

// Results go into the journal, so each part is bounded.
const MOST_ITEMS = 100;
const LONG = 4000;
const SHORT = 300;

/** Models put objects and numbers where a string was asked for. That is no reason to pay for another call. */
const words = (most: number) =>
  z.unknown().transform((value) => clip(typeof value === 'string' ? value : JSON.stringify(value), most));

const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => [value ?? []].flat().slice(0, MOST_ITEMS), z.array(item));

const optional = <Value extends z.ZodType>(value: Value) => value.nullish().transform((given) => given ?? undefined);

/** A defect under another name must not pass as a remark. */
const MEANS_DEFECT =
  /bug|defect|error|security|vulnerab|critical|blocker|major|high|issue|problem|fail|fault|incorrect|broken/;

function findingKind(typed: string | undefined = ''): Finding['kind'] {
  const name = typed.toLowerCase().replace(/[-\s]/g, '_');
  return FINDING_KINDS.find((kind) => kind === name) ?? (MEANS_DEFECT.test(name) ? 'defect' : 'note');
}

const findingSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { text: value } : value),
  z.object({
    kind: optional(z.string()).transform(findingKind),
    path: optional(z.string()).transform((path) => (path ? clip(path, 1000) : undefined)),
    line: z.coerce.number().int().positive().optional().catch(undefined),
    text: z.string().transform((text) => clip(text, LONG)),
  }),
);

const replySchema = z.object({
  comment: z.coerce.number().int().positive().optional().catch(undefined),
  text: words(LONG),
});

const resultSchema = z.object({
  status: optional(z.enum(['done', 'blocked', 'ambiguous', 'too_big'])).transform((status) => status ?? 'done'),
  confidence: z.number().min(0).max(1),
  uncertainty: listOf(words(LONG)).transform((parts) => clip(parts.join(' '), LONG)),
  skills_used: listOf(words(SHORT)),
  files_changed: listOf(words(SHORT)),
  commands_run: listOf(words(SHORT)),
  tests_run: listOf(words(SHORT)),
  evidence: listOf(words(LONG)),
  findings: listOf(findingSchema),
  replies: optional(listOf(replySchema)).catch(undefined),
  proposed_proof: optional(z.string().max(LONG)).catch(undefined),
  handoff: optional(
    z.object({
      to: z.string().transform((to) => clip(to, SHORT)),
      reason: optional(words(LONG)).transform((reason) => reason ?? 'No reason was given.'),
      scope: listOf(words(1000)),
      proof: optional(z.string().max(LONG)),
    }),
  ),
});

/** The last complete JSON object of a message that has this key. `clean` sees each string with its escapes undone. */
export function lastObjectWith(key: string, message: string, clean?: Clean): Record<string, unknown> | undefined {
  for (const object of jsonObjectsIn(message, clean)) if (key in object) return object;
  return undefined;
}

const PROSE = new Set(['title', 'goal', 'spec', 'text', 'fallback', 'tier_reason', 'answer', 'indivisible']);

/** A plan, or some of its units, from an agent's message. Only its prose is masked: ids, paths and commands must work. */
export function planIn(message: string, mask: (text: string) => string): Record<string, unknown> | undefined {
  const clean: Clean = (text, key) => (PROSE.has(key) ? mask(text) : text);
  // An agent that has no units to give may leave their key out.
  return ['units', 'answer', 'indivisible'].map((key) => lastObjectWith(key, message, clean)).find(Boolean);
}

export type ResultReading = Pick<AgentEnding, 'result' | 'resultProblem'>;

export function readResult(message: string, clean?: Clean): ResultReading {
  const object = lastObjectWith('confidence', message, clean);
  if (!object) return { resultProblem: whyNoResult(message) };
  const { data, error } = resultSchema.safeParse(object);
  if (data) return { result: data satisfies AgentResult };
  const causes = error.issues.slice(0, 3).map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  return { resultProblem: `The agent's result is not valid (${causes.join('; ')}).` };
}

function whyNoResult(message: string): string {
  if (message.trim() === '') return 'The agent gave no final message, so it has no result.';
  if (message.split('{').length > message.split('}').length) return "The agent's JSON result is cut off.";
  return 'The agent\'s final message holds no JSON result with a "confidence".';
}
