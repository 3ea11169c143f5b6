import type { Source } from '../../plan-error';
import { leadOf, withoutMarkup, type Lead } from './lead';
import { isTitle, outlineOf, type Block } from './outline';
import { leadOfRow } from './rows';

/** A block that could be a task: a heading, a list item or a row. */
export interface Candidate extends Lead {
  block: Block;
  /** The candidates that it lies under, nearest first. */
  above: Candidate[];
  /** The run of list items that it is in. */
  list: Candidate[];
}

/** A Markdown file, ready to be searched for tasks. */
export interface Page extends Source {
  blocks: Block[];
  candidates: Candidate[];
  /** The heading that names the whole file. */
  title?: Candidate;
}

export function pageOf(source: Source): Page {
  const blocks = outlineOf(source);
  const byBlock = new Map<Block | undefined, Candidate>();
  const openLists = new Map<Block | undefined, Candidate[]>();
  for (const block of blocks) {
    const list = (block.kind === 'item' && openLists.get(block.parent)) || [];
    if (block.kind === 'item') openLists.set(block.parent, list);
    else openLists.delete(block.parent);
    if (block.kind !== 'item' && block.kind !== 'row' && !isTitle(block)) continue;
    const lead = block.kind === 'row' ? leadOfRow(block) : leadOf(block.text);
    const holder = byBlock.get(block.parent);
    const candidate = Object.assign(lead, { block, above: holder ? [holder, ...holder.above] : [], list });
    list.push(candidate);
    byBlock.set(block, candidate);
  }
  const candidates = [...byBlock.values()];
  dropDecorations(candidates);
  return { ...source, blocks, candidates, title: titleAmong(candidates, blocks[0]) };
}

function titleAmong(candidates: Candidate[], firstBlock?: Block): Candidate | undefined {
  const [first, beside] = candidates.filter(({ block, above }) => block.kind === 'heading' && above.length === 0);
  if (first?.block.depth === 1) return beside && first.id ? undefined : first;
  return !beside && first?.block === firstBlock ? first : undefined;
}

/** ✅ is a box only before a task's id, or in a list that has real boxes. */
function dropDecorations(candidates: Candidate[]): void {
  const withBoxes = new Set(candidates.filter(({ box }) => box?.kind === 'box').map(({ list }) => list));
  for (const candidate of candidates) {
    const { box, id, list, block } = candidate;
    const decorates = box?.kind === 'sign' && block.kind === 'item' && id?.kind !== 'task' && !withBoxes.has(list);
    if (decorates) candidate.box = undefined;
  }
}

export const isBox = ({ block, box }: Candidate) => block.kind === 'item' && box !== undefined;

/** A heading's words as a name for what lies under it. */
export const nameOf = ({ text }: Block) => withoutMarkup(text).replace(/:$/, '');
