export type Status = 'open' | 'done' | 'cancelled' | 'deferred';

const WORDS: [Status, RegExp][] = [
  ['done', /^(done|completed?|finished|closed|merged|shipped|implemented|resolved|passed)\b/i],
  ['cancelled', /^(cancell?ed|dropped|abandoned|obsolete|superseded|skip(ped)?|won['’]?t ?(do|fix))\b/i],
  ['deferred', /^(deferred|postponed|on hold)\b/i],
  ['open', /^(to[ -]?do|open|pending|planned|not started|in[ _-]progress|wip|doing|blocked)\b/i],
];
const TICK = /^[\s*_`[]{0,6}([✅✔✓☑☒√]|(x|х|yes|true)[\s*_`\]]{0,6}$)/iu;

/** What a status such as `Done`, `✅` or `in_progress` says, if it is one that people commonly write. */
export function statusOf(written: string): Status | undefined {
  // Chinese and Japanese keyboards type full-width letters.
  const plain = written.normalize('NFKC');
  const words = plain.replace(/^\P{L}+/u, '');
  const named = WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  return named ?? (TICK.test(plain) ? 'done' : undefined);
}
