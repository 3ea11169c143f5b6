import { MAX_UNITS } from '../../workflow/plan';
import { TOO_MANY } from '../document';
import { errorAt, type Source, type Span } from '../plan-error';
import { linesOf, type Line } from '../text';

// Read line by line, not as CommonMark: these files take their hierarchy from ids as much as from indentation, and
// `- [ ]* 1.1` is no task item to a Markdown parser.

/** A checkbox with an id, or a numbered heading that may turn out to have tasks under it. */
export interface Item {
  id: string;
  /** The line after the id. */
  text: string;
  isHeading: boolean;
  ticked: boolean;
  starred: boolean;
  /** The item that it is indented under. */
  under?: Item;
  /** The lines below it. */
  details: string[];
  /** The heading of its phase. */
  phase?: string;
  /** Changes at each heading and Wave line. */
  section: number;
  inWave: boolean;
  span: Span;
}

export interface Checklist {
  title?: string;
  items: Item[];
  /** Checkboxes that have no id and belong to no task. */
  unnumbered: number;
}

const CHECKBOX = /^([ \t]*)(?:[-*+]|\d+[.)])[ \t]+\[([ xX~/-]?)\](\\?\*(?!\*\S))?\s*(.*)$/;
// A bare number is no id: "3 reviewers agree" is a checklist entry.
const ID = /^(?!\d+[a-z]?\s)[*_`[]{0,2}(T-?\d+(?:\.\d+)*[a-z]?|\d+(?:\.\d+)*[a-z]?)[.:)]?([*_`\]]{0,2})[.:]?(?:\s+|$)/;
const HEADING = /^ {0,3}(#{1,6})\s+(.*)$/;
const WAVE = /^(?:#{1,6}\s+|\*\*|__)Wave\s+\w+/i;

export function hasTasks(text: string): boolean {
  for (const line of proseLines(text)) if (ID.test(CHECKBOX.exec(line.text)?.[4] ?? '')) return true;
  return false;
}

export function readChecklist(source: Source): Checklist {
  const list: Checklist = { items: [], unnumbered: 0 };
  let place: Pick<Item, 'phase' | 'section' | 'inWave'> = { section: 0, inWave: false };
  let phaseLevel = 2;
  let heading: Item | undefined;
  let open: { item: Item; indent: number }[] = [];

  for (const { text, span, isCode } of proseLines(source.text, true)) {
    const indent = (/^[ \t]*/.exec(text)?.[0] ?? '').replaceAll('\t', '    ').length;
    if (text.trim() === '') continue;
    open = open.filter((outer) => outer.indent < indent);
    const under = open.at(-1)?.item;
    const [, , box, star, rest = ''] = (!isCode && CHECKBOX.exec(text)) || [];
    const [, hashes, words = ''] = (!isCode && !under && HEADING.exec(text)) || [];

    if (hashes || (!isCode && WAVE.test(text))) {
      place = { ...place, section: place.section + 1, inWave: WAVE.test(text) && !/sequential/i.test(text) };
    }
    if (hashes) {
      const name = words.replaceAll('**', '').trim();
      if (/^Phase\b/i.test(name) || (hashes.length <= phaseLevel && !WAVE.test(text))) {
        [place.phase, phaseLevel] = /^Phase\b/i.test(name) ? [name, hashes.length] : [undefined, 2];
      }
      if (hashes === '#') list.title ??= name;
      else if (hashes === '##' && !WAVE.test(text) && !/^Task(s| List)$/i.test(name)) place.phase = name;
      heading = itemOf(name.replace(/^Task\s+/i, ''), {
        ...place,
        span,
        isHeading: true,
        ticked: false,
        starred: false,
      });
      if (heading) list.items.push(heading);
      continue;
    }
    const marks = { isHeading: false, ticked: box === 'x' || box === 'X', starred: star !== undefined };
    const item = itemOf(rest, { ...place, ...marks, span, under });
    if (item) {
      // Parents are not units, so the exact count comes later.
      if (list.items.push(item) > 2 * MAX_UNITS) throw errorAt(source, TOO_MANY, span);
      open = [...open.slice(-8), { item, indent }];
    } else if (under)
      under.details.push(text.slice(Math.min(indent, (open.at(-1)?.indent ?? 0) + 2, text.search(/\S/))));
    else if (box !== undefined) list.unnumbered++;
    else if (!isCode && /^\W*(Description|Dependencies|Depends)\b/i.test(text)) heading?.details.push(text);
  }
  return list;
}

function itemOf(line: string, known: Omit<Item, 'id' | 'text' | 'details'>): Item | undefined {
  const [whole, id, closing] = ID.exec(line) ?? [];
  if (whole === undefined || id === undefined) return undefined;
  const text = line.slice(whole.length).trim();
  // In `**1.1 Title**` the emphasis closes after the title.
  return { ...known, id, text: line.startsWith('**') && !closing ? text.replace('**', '') : text, details: [] };
}

/** The lines outside comments. Those of fenced code are marked, or left out. */
function* proseLines(text: string, withCode = false): Generator<Line & { isCode: boolean }> {
  let fence: string | undefined;
  let inComment = false;
  for (const line of linesOf(text)) {
    const trimmed = line.text.trim();
    if (inComment || (!fence && trimmed.startsWith('<!--'))) {
      inComment = !trimmed.includes('-->');
      continue;
    }
    const marker = /^(`{3,}(?!.*`)|~{3,})/.exec(trimmed.slice(0, 200))?.[0];
    const isCode = fence !== undefined || marker !== undefined;
    if (!fence) fence = marker;
    else if (trimmed === marker && marker.startsWith(fence)) fence = undefined;
    if (withCode || !isCode) yield { text: line.text.trimEnd(), span: line.span, isCode };
  }
}
