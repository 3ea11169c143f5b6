// Whether a Markdown task is finished, and how to write that it is.
import type { Span } from '../../plan-error';
import { statusOf, type Status } from '../status';
import { doneWord, type Edit } from '../ticks';
import type { Detail } from './details';
import { LABELS } from './labels';
import { leadOf, type Box } from './lead';
import { isTitle, type Block } from './outline';
import type { Candidate } from './page';
import { cellsIn, isStatusCell } from './rows';

export interface Progress {
  status: Status;
  /** Empty where the task has nothing to tick. */
  ticks: Edit[];
  /** A written status that Baton does not know, and so takes for open. */
  unknownStatus?: string;
}

/** `Title ✅`, `Title (done)`, `Title [x]` and `Title — DONE`. */
const STATUS_AT_END =
  /(?:([✅✔✓☑])\uFE0F?(?: ?\(?\p{L}{4,9}\)?)?|[([]([\p{L} ]{1,12})[)\]]|[-–—:] (\p{Lu}\p{L}{3,9}))$/u;
const DONE_SECTION = /^\W*(done|completed|finished)( (tasks|items))?\W*$/i;

/** The surest sign that the task has: its own box, a status, a word in its heading, or the boxes under it. */
export function progressOf(task: Candidate, details: Detail[], file: string): Progress | undefined {
  const { block, box, above } = task;
  const own = box ? ofBox(block, box) : (ofCell(block) ?? ofStatusLine(details, file));
  if (task.isStruck && own?.status !== 'done') return { status: 'cancelled', ticks: [] };
  if (box) return own;
  const status = statusInTitle(task)?.status ?? (DONE_SECTION.test(above[0]?.title ?? '') ? 'done' : undefined);
  if (status && status !== 'open') return { status, ticks: [] };
  if (own) return own;

  const boxes = boxesIn(details).map((inner) => ofBox(inner.block, inner.box));
  if (boxes.length === 0) return undefined;
  const open = boxes.filter((inner) => inner.status === 'open');
  const closed = boxes.some((inner) => inner.status === 'done') ? 'done' : boxes[0]?.status;
  return { status: open.length === 0 && closed ? closed : 'open', ticks: open.flatMap(({ ticks }) => ticks) };
}

/** The status at the end of a task without a box, and its title without it. */
export function statusInTitle({ box, title, block }: Candidate): { status: Status; title: string } | undefined {
  const [whole, ...written] = ((!box || isTitle(block)) && STATUS_AT_END.exec(title.slice(-40))) || [];
  const status = statusOf(written.join(''));
  return whole === undefined || !status ? undefined : { status, title: title.slice(0, -whole.length).trim() };
}

function boxesIn(details: Detail[]): { block: Block; box: Box }[] {
  return details.flatMap(({ block }) => {
    const box = block.kind === 'item' ? leadOf(block.text).box : undefined;
    return box?.kind === 'box' ? { block, box } : [];
  });
}

function ofBox({ start }: Block, { status = 'open', span, ticked }: Box): Progress {
  return { status, ticks: [{ span: [start + span[0], start + span[1]], text: ticked }] };
}

function ofCell(row: Block): Progress | undefined {
  const cell = row.kind === 'row' ? cellsIn(row).find(isStatusCell) : undefined;
  return cell && ofWords(cell.text, cell.span);
}

function ofStatusLine(details: Detail[], file: string): Progress | undefined {
  // After the first piece of code, a status is more likely part of an example.
  const first = details.find(
    ({ block, label, value }) => block.kind === 'code' || (LABELS.status.test(label) && value !== ''),
  );
  const line = first?.block.kind === 'code' ? undefined : first?.block;
  const written = line && file.slice(line.start, line.span[1]);
  // The line may go on to other facts: `**Status**: To do | **Owner**: …`.
  const [, label = '', value] = /^([^:]*:[\s*_`]*)([^|*`\n(,;]*)/.exec(written ?? '') ?? [];
  if (!line || value === undefined) return undefined;
  const start = line.start + label.length;
  return ofWords(value.trimEnd(), [start, start + value.trimEnd().length]);
}

function ofWords(written: string, span: Span): Progress {
  const status = statusOf(written);
  // An empty cell, a dash or an empty box plainly means open.
  const unknownStatus = !status && /\p{L}/u.test(written) ? written : undefined;
  return { status: status ?? 'open', ticks: [{ span, text: doneWord(written) }], unknownStatus };
}
