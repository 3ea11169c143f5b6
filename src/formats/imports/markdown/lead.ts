// How a line starts: `[x] **T003** [P] Add the model` has a box, an id, a mark and a title.
import { oneLine } from '../../../workflow/words';
import type { Span } from '../../plan-error';
import { statusOf, type Status } from '../status';

export interface Box {
  /** A sign such as ✅ also decorates lists that are not tasks. */
  kind: 'box' | 'sign';
  /** What is in the box. */
  mark: string;
  /** Absent for a mark whose meaning differs from tool to tool, such as `~` or `-`. */
  status?: Status;
  /** The place of the mark in the line, and the mark that says done there. */
  span: Span;
  ticked: string;
}

export interface Id {
  /** `T001` and `Task 3` are surely tasks. `AUTH-3`, `Step 2`, `Phase 1` and `1.2` may be. */
  kind: 'task' | 'code' | 'step' | 'phase' | 'number';
  text: string;
  /** Written as a place in a list, as in `2.` or `Step 2`, and so no amount. */
  isOrdinal: boolean;
}

export interface Lead {
  box?: Box;
  id?: Id;
  /** The words after the id. */
  title: string;
  /** The words after the box, for when what looks like an id is none. */
  words: string;
  isOptional: boolean;
  isParallel: boolean;
  isStruck: boolean;
  /** 1 for `[P1]`. */
  rank?: number;
}

const BOX = /^((?:\*\*|`)?\\?[[［])([^[\]［］\\]{0,12})\\?[\]］](`|\*\*(?=\s))?(\\?\*(?!\*\S)(?!\S{1,200}\*))?/;
const SIGNS = new Map(Object.entries({ '☐': '☑', '□': '☑', '⬜': '✅', '🔲': '✅', '☑': '☑', '☒': '☒' }));
const SIGN = /^([☐□⬜🔲☑☒✅✔✓❌🚧⏳🔄])\uFE0F?/u;

const NUMBER = String.raw`\d{1,9}(?:\.\d{1,9}){0,8}`;
const SUFFIX = String.raw`[A-Za-z]{0,8}\d{0,4}(?:[-_.](?:[A-Z\d]{1,20}|[a-z]\d{0,3})(?![a-z])){0,6}`;
const ENDS = String.raw`(?![\p{L}\p{N}/]|['’]s)`;
/** Success criteria, requirements and the like are numbered too. */
const NO_TASK = 'SC|AC|N?FR|REQ|ADR|RFC|CVE|UTF|ISO|SHA|HTTP|E(?=2E)';
const IDS: [Id['kind'], RegExp][] = [
  ['task', new RegExp(String.raw`^((?:T|TASK|[Tt]ask)[-_]?(?:[A-Z]{1,10}-?)?${NUMBER}${SUFFIX})${ENDS}`, 'u')],
  [
    'task',
    new RegExp(String.raw`^(?:(?:Sub-?)?[Tt]ask|TASK) #?([A-Z]{0,10}-?${NUMBER}${SUFFIX}|[A-Z](?=:))${ENDS}`, 'u'),
  ],
  ['step', new RegExp(String.raw`^(?:Step|Story|Ticket) #?(${NUMBER}[a-z]?)${ENDS}`, 'iu')],
  ['phase', new RegExp(String.raw`^(?:Phase|Milestone|Stage) (${NUMBER}[a-z]?)${ENDS}`, 'iu')],
  [
    'code',
    new RegExp(String.raw`^(?!(?:${NO_TASK})-?\d)([A-Z]{1,10}-?${NUMBER}[A-Za-z]?)(?=[.:)*_\]\x60]{0,4}(\s|$))`),
  ],
  // A bare number is no id: "3 reviewers agree" is a criterion.
  ['number', new RegExp(String.raw`^(?!\d+[a-z]?\s)(${NUMBER}[a-z]?)(?=[.:)*_\]\x60]{0,4}(\s|$))`)],
];

const MARKS = /^(?:(?:\[(?:P\d?|US[^\]]{0,40})\]|\(P\))\s*){1,8}/;
const PARALLEL = /\[P\]|\(P\)/;
const PARALLEL_AT_END = /(\[P\]|\(P\))$/;
/** An ExecPlan dates each step as it is ticked. */
const TIMESTAMP = /^\(\d{4}-\d\d-\d\d[^()]{0,30}\)\s*/;

export function leadOf(line: string): Lead {
  const { box, rest, isOptional } = boxOf(line);
  const words = withoutMarkup(rest).replace(TIMESTAMP, '');
  const early = MARKS.exec(words)?.[0] ?? '';
  const { id, after } = idOf(words.slice(early.length));
  const late = MARKS.exec(after)?.[0] ?? '';
  const rank = /\[P(\d)\]/.exec(early + late)?.[1];
  return {
    box,
    id,
    title: after.slice(late.length).replace(PARALLEL_AT_END, '').trim(),
    words: words.slice(early.length).replace(PARALLEL_AT_END, '').trim(),
    isOptional,
    isParallel: box?.mark === 'P' || PARALLEL.test(early + late) || PARALLEL_AT_END.test(after),
    isStruck: /^\s*(\*\*)?(\S{1,20} )?~~[^~]+~~(\*\*)?\s*($|[-–—(:])/.test(rest),
    rank: rank === undefined ? undefined : Number(rank),
  };
}

function boxOf(line: string): { box?: Box; rest: string; isOptional: boolean } {
  const [signed, sign] = SIGN.exec(line) ?? [];
  if (signed !== undefined && sign !== undefined) {
    const ticked = SIGNS.get(sign);
    const status = statusOf(sign) ?? (ticked && 'open');
    const box: Box = { kind: ticked ? 'box' : 'sign', mark: sign, span: [0, signed.length], ticked: ticked ?? '✅' };
    return { box: { ...box, ...(status && { status }) }, rest: line.slice(signed.length), isOptional: false };
  }
  const [whole, opening = '', inside = '', , star] = BOX.exec(line) ?? [];
  const [mark, rest] = [inside.trim(), line.slice(whole?.length)];
  if (whole === undefined || !isMark(mark, rest)) return { rest: line, isOptional: false };
  const status = mark === '' ? 'open' : statusOf(mark);
  const span = [opening.length, opening.length + inside.length] as const;
  return { box: { kind: 'box', mark, status, span, ticked: 'x' }, rest, isOptional: star !== undefined };
}

/** Brackets also hold links, footnotes, tags, and Spec Kit's note on what `[P]` means. */
function isMark(mark: string, rest: string): boolean {
  if (mark === '') return true;
  if (/^\([^\s()]*\)/.test(rest)) return false;
  if (mark === 'P') return idOf(withoutMarkup(rest)).id?.kind === 'task';
  return /^(\D\uFE0F?|[^\p{L}\p{N}]{2,3})$/u.test(mark) || statusOf(mark) !== undefined;
}

function idOf(words: string): { id?: Id; after: string } {
  const bare = words.replace(/^[*_`[(]{1,2}/, '');
  for (const [kind, pattern] of IDS) {
    const [whole, text] = pattern.exec(bare) ?? [];
    if (whole === undefined || text === undefined) continue;
    const rest = bare.slice(whole.length);
    const isOrdinal = kind === 'step' || /^[.)]/.test(rest);
    return { id: { kind, text, isOrdinal }, after: rest.replace(/^[.:)]?[*_`\])]{0,2}[.:]?\s*([-–—:]\s+)?/, '') };
  }
  return { after: words };
}

/** Words without bold, strike-through, comments and escapes. Code, and the stars of a glob, stay as written. */
export function withoutMarkup(text: string): string {
  const markup = /(`[^`]*`|\/\*\*|\*\*\/)|\*\*|~~|<!--.{0,500}?-->|\\(?=[_*[\]#]|\.\s)|(&nbsp;)/g;
  return oneLine(text.replace(markup, (_, kept?: string, space?: string) => kept ?? (space ? ' ' : '')));
}
