import nodePath from 'node:path';
import { isTestFile } from '../workflow/test-files';
import { oneLine } from '../workflow/words';
import type { MessageStyle, Prefix } from './style';

/** Git's own convention, for the subject and the body alike. */
const WIDTH = 72;

/** What a commit is about, in the plan's own words. No model is called to write a message. */
export interface Topic {
  summary: string;
  /** Paragraphs for the body. */
  reasons: string[];
  /** A list for the body. */
  points: string[];
  files: string[];
  /** Set where the plan says so. Otherwise it is judged from the summary and the files. */
  kind?: 'fix' | 'refactor';
}

export function commitMessage(topic: Topic, style: MessageStyle): string {
  const prefix = prefixFor(topic, style.prefix);
  const ending = style.endsWithPeriod ? '.' : '';
  const summary = oneLine(topic.summary).replace(/\.$/, '');
  const wording = shortened(summary, WIDTH - prefix.length - ending.length);
  const reasons = topic.reasons.map(oneLine).filter((reason) => reason.replace(/\.$/, '') !== summary);
  const paragraphs = [
    `${prefix}${inCase(wording, style)}${ending}`,
    ...[...(wording === summary ? [] : [`${summary}.`]), ...reasons].map((reason) => wrapped(reason).join('\n')),
    topic.points.map((point) => `- ${wrapped(oneLine(point), WIDTH - 2).join('\n  ')}`).join('\n'),
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}

function prefixFor(topic: Topic, prefix: Prefix): string {
  switch (prefix.kind) {
    case 'conventional': {
      const scope = knownPlace(topic.files, prefix.scopes);
      return `${conventionalType(topic)}${scope ? `(${scope})` : ''}: `;
    }
    case 'area':
      return `${knownPlace(topic.files, prefix.areas) ?? sharedPlaces(topic.files).at(-1) ?? 'all'}: `;
    case 'ticket':
      return prefix.text;
    case 'none':
      return '';
  }
}

function conventionalType({ summary, files, kind }: Topic): string {
  if (files.every((file) => /\.(mdx?|rst|adoc)$/i.test(file))) return 'docs';
  if (files.every(isTestFile)) return 'test';
  if (kind) return kind;
  if (/^(fix|mend|repair|correct|prevent|stop)\b/i.test(summary)) return 'fix';
  return /^(refactor|rename|move|extract|simplify)\b/i.test(summary) ? 'refactor' : 'feat';
}

/** The innermost of the log's own scopes or areas that holds all the changed code. */
function knownPlace(files: string[], known: string[]): string | undefined {
  const places = sharedPlaces(files);
  const names = places.flatMap((place, at) => [place, places.slice(0, at + 1).join('/')]);
  return names.findLast((name) => known.includes(name));
}

/** The folders that the changed code shares, outermost first. A lone file's name, without its ending, comes last. */
function sharedPlaces(files: string[]): string[] {
  const code = files.filter((file) => !isTestFile(file));
  const [first = [], ...others] = (code.length > 0 ? code : files).map((file) => {
    const { dir, name } = nodePath.posix.parse(file);
    return [...dir.split('/').filter(Boolean), name];
  });
  const parting = first.findIndex((place, at) => others.some((other) => other[at] !== place));
  return parting < 0 ? first : first.slice(0, parting);
}

/** The places at which a summary can be cut, the best first. */
const BREAKS = [/[,;:.] /g, / (?:so that|and|when|which|that|with|by) /g, / /g];

function shortened(summary: string, most: number): string {
  if (summary.length <= most) return summary;
  const fitting = summary.slice(0, most + 1);
  const ends = BREAKS.map((pattern) => [...fitting.matchAll(pattern)].at(-1)?.index ?? 0);
  return summary.slice(0, ends.find((end) => end > most / 3) ?? most);
}

/** A first word such as `parseDate` or `API` is a name, and keeps its spelling. */
function inCase(wording: string, { startsLowerCase }: MessageStyle): string {
  return wording.replace(/^\p{L}(?=\p{Ll}*( |$))/u, (letter) =>
    startsLowerCase ? letter.toLowerCase() : letter.toUpperCase(),
  );
}

function wrapped(paragraph: string, width = WIDTH): string[] {
  return paragraph.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g')) ?? [];
}
