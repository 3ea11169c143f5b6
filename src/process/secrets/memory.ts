// A secret that has left `.env` is still in old logs and patches. It is remembered by its hash, never as it is.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { orElse } from '../../workflow/errors';

/** `start` is the secret's first few characters, which tell where in a text to try the hash. */
const traceSchema = z.object({ start: z.string().min(1), length: z.number(), digest: z.string() });
type Trace = z.infer<typeof traceSchema>;

const digestOf = (text: string) => hash('sha256', text);

/** Adds today's secrets to the file, and returns a search for the earlier ones in a text. */
export function remember(file: string, current: string[]): (text: string) => string[] {
  const lines = orElse(() => fs.readFileSync(file, 'utf8'), '').split('\n');
  const traces = lines.flatMap((line) => orElse(() => [traceSchema.parse(JSON.parse(line))], []));
  const stored = new Set(traces.map(({ digest }) => digest));
  const today = new Map(current.map((secret) => [digestOf(secret), secret]));

  const added = [...today].flatMap(([digest, secret]): Trace[] => {
    const start = secret.slice(0, Math.min(4, Math.ceil(secret.length / 6)));
    return stored.has(digest) ? [] : [{ start, length: secret.length, digest }];
  });
  // Appending needs no lock. A store that cannot be written must not keep a report from being shown.
  if (added.length > 0) orElse(() => append(file, added), undefined);

  const earlier = traces.filter(({ digest }) => !today.has(digest));
  return (text) => earlier.flatMap((trace) => findIn(text, trace));
}

function append(file: string, traces: Trace[]): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.appendFileSync(file, traces.map((trace) => `\n${JSON.stringify(trace)}`).join(''), { mode: 0o600 });
}

function findIn(text: string, { start, length, digest }: Trace): string[] {
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
    const candidate = text.slice(at, at + length);
    if (digestOf(candidate) === digest) return [candidate];
  }
  return [];
}
