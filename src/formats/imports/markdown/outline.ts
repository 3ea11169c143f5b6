import MarkdownIt from 'markdown-it';
import { count } from '../../../workflow/words';
import { COLOUR_CODE, TOO_DEEP } from '../../document';
import { frontMatterEnd } from '../../front-matter';
import { MAX_DEPTH, MAX_MARKDOWN_LINES } from '../../limits';
import { errorAt, type Source, type Span } from '../../plan-error';
import { withPlainSpaces } from '../../text';
import { fencesIn } from '../fenced';

/** A piece of a Markdown file, under the heading or list item that it belongs to. */
export interface Block {
  /** A caption is a line that serves as a heading, such as `**Steps**` or `Files:`. */
  kind: 'heading' | 'caption' | 'item' | 'row' | 'text' | 'code' | 'comment';
  /** Without its `#` or bullet, and with the lines that it wraps onto. */
  text: string;
  /** Where `text` starts in the file. */
  start: number;
  /** Its whole lines. */
  span: Span;
  /** Counted from 1. */
  line: number;
  indent: number;
  /** Of a heading: 1 for `#`. */
  depth?: number;
  /** Of an item: `-`, `1.` and so on. */
  bullet?: string;
  /** Of a row: the names of its table's columns. */
  columns?: string[];
  parent?: Block;
  children: Block[];
}

/** What the parser makes of a line. */
type Role =
  { kind: 'heading'; depth: number } | { kind: 'row'; columns: string[] } | 'header' | 'comment' | 'markup' | 'wrapped';

const parser = new MarkdownIt({ html: true }).disable(['inline', 'reference']);

const MARGIN = /^[ \t]*(?:>[ \t]?){0,20}[ \t]*/;
const BULLET = /^(?:([-*+•◦▪–—]|\d{1,9}[.)])(?:[ \t]+|(?=\[.?\])))?/;
const CAPTION = /^(?:(\*\*|__)(?:(?!\1).){1,200}\1:?|\p{L}[\p{L}\d /-]{0,40}:)$/u;
const STARTS_WITH_BOX = /^(\\?\[[ xX✓✔]{0,3}\\?\](?!\()|[☐☑☒⬜✅])/;
const STARTS_AFRESH = /^(\*\*|_|<|\p{L}[\p{L} ]{0,24}:)/u;
/** A line this long was probably wrapped by its editor. */
const FULL_LINE = 60;

/** Every block of a Markdown file, in order. */
export function outlineOf(source: Source): Block[] {
  const text = withPlainSpaces(source.text);
  const lines = text.split('\n', MAX_MARKDOWN_LINES + 1);
  if (lines.length > MAX_MARKDOWN_LINES) {
    throw errorAt(source, `A Markdown plan may have at most ${count(MAX_MARKDOWN_LINES, 'line')}. Split the file.`);
  }
  const conflict = /^<{7} .*/m.exec(text);
  const fences = [...fencesIn(text)];
  if (conflict && !fences.some(({ whole }) => whole[0] < conflict.index && conflict.index < whole[1])) {
    throw errorAt(source, 'The file has a merge conflict. Resolve it first.', [conflict.index, conflict.index + 7]);
  }

  // A list may also start with a rule, which is no front matter.
  const [bodyStart, code] = [/^\s*---\s*[\w-]+:/.test(text) ? frontMatterEnd(text) : 0, fences.values()];
  const blocks: Block[] = [];
  const proseLines: (Block | undefined)[] = [];
  let [offset, fence] = [0, code.next().value];
  for (const [index, line] of lines.entries()) {
    if (fence && offset > fence.whole[1]) fence = code.next().value;
    const isCode = fence !== undefined && offset >= fence.whole[0];
    const block =
      offset < bodyStart || (isCode && offset > (fence?.whole[0] ?? 0)) ? undefined : lineAt(line, offset, index);
    if (block && fence && isCode) {
      Object.assign(block, { kind: 'code', text: text.slice(...fence.code), start: fence.code[0], span: fence.whole });
    }
    if (!isCode && block?.text.startsWith('\u001B')) throw errorAt(source, COLOUR_CODE, block.span);
    if (block) blocks.push(block);
    proseLines.push(isCode ? undefined : block);
    offset += line.length + 1;
  }
  return nested(source, classified(blocks, rolesOf(proseLines)));
}

function lineAt(line: string, offset: number, index: number): Block | undefined {
  const margin = MARGIN.exec(line)?.[0] ?? '';
  const text = line.slice(margin.length).trimEnd();
  if (text === '') return undefined;
  const indent = margin.replace(/>[ \t]?/g, '').replaceAll('\t', '    ').length;
  const span = [offset, offset + line.length] as const;
  return { kind: 'text', text, start: offset + margin.length, span, line: index + 1, indent, children: [] };
}

/**
 * The parser sees the lines without their indentation. People indent by eye, and CommonMark would take a list that is
 * indented too far for code, and one that is not indented far enough for a new list.
 */
function rolesOf(lines: (Block | undefined)[]): Map<number, Role> {
  const tokens = parser.parse(lines.map((line) => line?.text ?? '').join('\n'), {});
  const roles = new Map<number, Role>();
  const assign = (from: number, to: number, role: Role) => {
    for (let index = from; index < to; index++) roles.set(index + 1, role);
  };
  for (const { type, map, tag, level, content } of tokens) {
    const [from, to] = map ?? [0, 0];
    if (type === 'paragraph_open') assign(from + 1, to, 'wrapped');
    if (type === 'hr') assign(from, to, 'markup');
    if (type === 'html_block' && content.startsWith('<!--')) assign(from, to, 'comment');
    if (type === 'heading_open') {
      // A rule right below a run of lines, or below a box, underlines no title.
      const isHeading = level === 0 && to - from <= 2 && !STARTS_WITH_BOX.test(lines[from]?.text ?? '');
      if (isHeading) assign(from, from + 1, { kind: 'heading', depth: Number(tag.slice(1)) });
      assign(Math.max(from + 1, to - 1), to, 'markup');
    }
    if (type === 'table_open') {
      assign(from, from + 2, 'header');
      assign(from + 2, to, { kind: 'row', columns: cellsOf(lines[from]?.text ?? '').map((cell) => cell.text) });
    }
  }
  return roles;
}

/** The cells of a table's row, each with its place in the row, which the parser does not give. */
export function cellsOf(row: string): { text: string; span: Span }[] {
  const cells: { text: string; span: Span }[] = [];
  let start = 0;
  for (const written of row.split(/(?<!\\)\|/)) {
    const from = start + (written.trim() === '' ? Math.min(1, written.length) : written.search(/\S/));
    cells.push({ text: written.trim().replaceAll('\\|', '|'), span: [from, from + written.trim().length] });
    start += written.length + 1;
  }
  return cells.slice(row.startsWith('|') ? 1 : 0, row.endsWith('|') ? -1 : undefined);
}

/** Gives each line its kind, and joins those that are one block. */
function* classified(lines: Block[], roles: Map<number, Role>): Generator<Block> {
  const margin = lines[0]?.indent ?? 0;
  let last: { block: Block; width: number } | undefined;
  for (const block of lines) {
    const role = block.kind === 'code' ? undefined : roles.get(block.line);
    if (role === 'markup') continue;
    if (role === 'comment') block.kind = 'comment';
    else if (typeof role === 'object' && role.kind === 'row') Object.assign(block, role);
    else if (typeof role === 'object' && block.indent < margin + 4) Object.assign(after(block, /^#*\s*/), role);
    else if (block.kind === 'text' && role !== 'header') classifyText(block, margin);

    const continues = role === 'wrapped' && block.kind === 'text' && !STARTS_AFRESH.test(block.text);
    if (last?.block.kind === 'item' && continues && (last.width >= FULL_LINE || !/^\p{Lu}/u.test(block.text))) {
      last.block.text += ` ${block.text}`;
      last.block.span = [last.block.span[0], block.span[1]];
      last.width = block.text.length;
      continue;
    }
    if (block.kind === 'heading') block.text = block.text.replace(/ #{1,6}$/, '');
    last = { block, width: block.text.length };
    yield block;
  }
}

/** A list or a row that is typed loosely is still one to the eye, though the parser takes it for a paragraph. */
function classifyText(block: Block, margin: number): void {
  const bullet = BULLET.exec(block.text)?.[1];
  if (bullet !== undefined || STARTS_WITH_BOX.test(block.text)) {
    Object.assign(after(block, BULLET), { kind: 'item', bullet });
  } else if (/^\|.*\|$/.test(block.text)) block.kind = 'row';
  else if (block.indent <= margin && CAPTION.test(block.text)) block.kind = 'caption';
}

/** Moves a block's start past its opening markup. */
function after(block: Block, markup: RegExp): Block {
  const length = markup.exec(block.text)?.[0].length ?? 0;
  return Object.assign(block, { text: block.text.slice(length), start: block.start + length });
}

/** Headings nest by depth, and what lies under them by indentation. */
function nested(source: Source, blocks: Iterable<Block>): Block[] {
  const root: Block = { kind: 'heading', depth: 0, text: '', start: 0, span: [0, 0], line: 0, indent: 0, children: [] };
  const open = [root];
  return Array.from(blocks, (block) => {
    const parent = open.findLast((outer) => holds(outer, block)) ?? root;
    open.length = open.indexOf(parent) + 1;
    if (['heading', 'caption', 'item'].includes(block.kind) && open.push(block) > MAX_DEPTH) {
      throw errorAt(source, TOO_DEEP, block.span);
    }
    parent.children.push(block);
    return Object.assign(block, { parent });
  });
}

function holds(outer: Block, block: Block): boolean {
  if (block.kind === 'heading') return (outer.depth ?? Infinity) < (block.depth ?? 0);
  if (outer.kind === 'item') return outer.indent < block.indent;
  if (outer.kind === 'heading') return true;
  // `Files:` may stand under `**Task 1**`, and ends with its list.
  const isNumbered = /\d/.test(outer.text);
  if (block.kind === 'caption') return /\d/.test(block.text) ? !isNumbered && holdsOnlyCaptions(outer) : isNumbered;
  const [first] = outer.children;
  if (isNumbered || !first) return true;
  const startsChecklist =
    first.kind === 'item' && !STARTS_WITH_BOX.test(first.text) && STARTS_WITH_BOX.test(block.text);
  return block.kind !== 'text' && !startsChecklist;
}

/** As `**Steps**` does over `**Phase 1**` and `**Phase 2**`. */
const holdsOnlyCaptions = ({ children }: Block) => (children[0]?.kind ?? 'caption') === 'caption';

/** The blocks that a block lies under, nearest first. */
export function ancestorsOf(block: Block): Block[] {
  const ancestors: Block[] = [];
  for (let above = block.parent; above?.parent; above = above.parent) ancestors.push(above);
  return ancestors;
}

export const isTitle = ({ kind }: Pick<Block, 'kind'>) => kind === 'heading' || kind === 'caption';
