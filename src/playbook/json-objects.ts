/** Rewrites a string of a JSON value, given the key or index under which it lies. */
export type Clean = (text: string, key: string) => string;

/**
 * The complete top-level JSON objects in a text, last first: fenced or bare, among prose that may hold stray braces
 * and quotes. Objects nested in one that was cut off are complete, so they are found too.
 */
export function* jsonObjectsIn(text: string, clean?: Clean): Iterable<Record<string, unknown>> {
  const revive = clean && stringReviver(clean);
  let before = text.length;
  // Outer objects close later than those inside them, so they are tried first, and hide them if they parse.
  for (const [start, end] of braceSpans(text).reverse()) {
    if (end > before) continue;
    try {
      const value = JSON.parse(text.slice(start, end), revive) as Record<string, unknown>;
      before = start;
      yield value;
    } catch {
      // Balanced braces, but not JSON.
    }
  }
}

/** For `JSON.parse`: passes every string through `clean`. */
export const stringReviver = (clean: Clean) => (key: string, value: unknown) =>
  typeof value === 'string' ? clean(value, key) : value;

const MAX_DEPTH = 64;

// Sticky, since the scan steps through the text once. A string cannot span lines.
const OPENING = /\{\s*["}]/y;
const JSON_TOKEN = /\s+|[[\],:]|[-+.\deE]+|true|false|null/y;

/** Balanced `{…}` spans made only of JSON's tokens, in order of their ends. */
function braceSpans(text: string): [number, number][] {
  const spans: [number, number][] = [];
  let open: number[] = [];
  let lastString = -1;
  const matches = (pattern: RegExp, at: number) => {
    pattern.lastIndex = at;
    return pattern.test(text);
  };

  for (let at = text.indexOf('{'); at >= 0 && at < text.length;) {
    let next = -1;
    if (text[at] === '{') {
      if (open.length < MAX_DEPTH && matches(OPENING, at)) {
        open.push(at);
        next = at + 1;
      }
    } else if (text[at] === '}') {
      next = at + 1;
      spans.push([open.pop() ?? at, next]);
    } else if (text[at] === '"') {
      lastString = at;
      next = stringEnd(text, at);
    } else if (matches(JSON_TOKEN, at)) {
      next = JSON_TOKEN.lastIndex;
    }

    if (next < 0) {
      // Not JSON after all. A string that was cut off may have swallowed the start of the next object.
      next = lastString > (open[0] ?? at) ? lastString + 1 : at + 1;
      open = [];
    }
    at = open.length > 0 ? next : text.indexOf('{', next);
  }
  return spans.sort((a, b) => a[1] - b[1]);
}

function stringEnd(text: string, start: number): number {
  for (let at = start + 1; at < text.length && text[at] !== '\n'; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '"') return at + 1;
  }
  return -1;
}
