// Tasks as the rows of a table.
import type { Span } from '../../plan-error';
import { leadOf, withoutMarkup, type Lead } from './lead';
import { cellsOf, type Block } from './outline';

export interface Cell {
  column: string;
  text: string;
  /** In the file. */
  span: Span;
}

const ID_COLUMN = /^(#|no\.?|id|(task|step|story|ticket)( ?(id|#|no\.?))?)$/i;
const TITLE_COLUMN =
  /^((task|step|story) )?(task|step|story|title|name|description|summary|what|action|work( item)?|item)$/i;
const TASK_COLUMN = /^(task|to-?do|work item)\b/i;
const STATUS_COLUMN = /^(status|state|done|completed?|[✓✔✅])\??$/iu;

export function cellsIn({ text, start, columns = [] }: Block): Cell[] {
  return cellsOf(text).map(({ text: cell, span }, index) => ({
    column: withoutMarkup(columns[index] ?? ''),
    text: cell,
    span: [start + span[0], start + span[1]],
  }));
}

export const isStatusCell = ({ column, text }: Cell) => STATUS_COLUMN.test(column) || /^\[[ xX]\]$/.test(text);

/** A row's id and title, as if they were written on one line. A row with no title has no id either. */
export function leadOfRow(row: Block): Lead {
  const cells = cellsIn(row).filter((cell) => !isStatusCell(cell));
  const named = cells.find(({ column }, index) => index === 0 || ID_COLUMN.test(column));
  const first = leadOf(named?.text.replace(/^(\d+)$/, '$1.') ?? '');
  const others = cells.filter((cell) => cell !== named || !first.id);
  const title = first.id && first.title ? named : others.find(({ column }) => TITLE_COLUMN.test(column));
  // Under headings in another language, the words come right after the id.
  const words = title ?? (first.id?.kind === 'task' && /\S\s+\S|\P{ASCII}/u.test(others[0]?.text ?? '') && others[0]);
  if (!words || words.text === '') return leadOf('');
  const lead = words === named ? first : leadOf(words.text);
  const isParallel = cells.some(
    ({ column, text }) => /^\W*\[P\]\W*$/.test(text) || (/^parallel/i.test(column) && /^(y|yes|p|✅|✓)$/iu.test(text)),
  );
  return {
    ...lead,
    box: undefined,
    id: first.id,
    title: words === named ? lead.title : lead.words,
    isParallel: isParallel || lead.isParallel || first.isParallel,
  };
}

/** Whether its table says that it lists tasks, and tracks or numbers them. */
export function isInTaskTable({ columns = [] }: Block, { id }: Lead): boolean {
  const names = columns.map(withoutMarkup);
  return (
    names.some((name) => TASK_COLUMN.test(name)) && (id !== undefined || names.some((name) => STATUS_COLUMN.test(name)))
  );
}
