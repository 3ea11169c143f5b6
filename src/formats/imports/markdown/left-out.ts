// Whatever looks like a task and is not imported as one is named, with its line.
import { clip, count, listed, rangesOf } from '../../../workflow/words';
import { numberedSteps, type Found } from './find-tasks';
import { leadOf } from './lead';
import { ancestorsOf, type Block } from './outline';
import { isBox, type Candidate, type Page } from './page';
import type { Entry } from './stages';

interface Mention {
  line: number;
  words: string;
}

const mentionOf = ({ block, words }: Candidate): Mention => ({ line: block.line, words });

export function warningsOf(page: Page, found: Found, leaves: Entry[]): string[] {
  const ids = new Set(found.values());
  const leafOf = new Map(leaves.map(({ line, task }) => [line.block, task]));
  const ownerOf = (block: Block) => ancestorsOf(block).flatMap((above) => leafOf.get(above) ?? [])[0];
  const holders = new Set([...found.keys()].flatMap(({ above }) => above));
  const lists = new Set([...found.keys()].map(({ list }) => list));
  const steps = numberedSteps(page);
  const withPhases = new Set([...holders].filter(({ id }) => id?.kind === 'phase').map(({ block }) => block.parent));

  const others = page.candidates.filter((one) => !found.has(one) && !holders.has(one) && one !== page.title);
  // `T003-T005 can run together` speaks of tasks that are imported.
  const hasNewId = ({ id }: Pick<Candidate, 'id'>) =>
    id?.kind === 'task' && !ids.has(id.text) && !ids.has(id.text.split(/-(?=T?\d+$)/)[0]);
  const isEmptyPhase = ({ id, block }: Candidate) => id?.kind === 'phase' && withPhases.has(block.parent);
  const boxes = others.filter((one) => isBox(one) && !ownerOf(one.block));
  const unboxed = others.filter((one) => {
    const standsLikeTask =
      (lists.has(one.list) && one.block.parent?.kind !== 'item') ||
      steps.has(one) ||
      (one.block.kind === 'heading' && (one.id?.kind === 'step' || isEmptyPhase(one)));
    return (
      !isBox(one) &&
      (hasNewId(one) || (standsLikeTask && !ownerOf(one.block) && !/^\[(P|US|Story)/.test(one.block.text)))
    );
  });
  const hidden = page.blocks.flatMap((block) => {
    if (block.kind !== 'code' && block.kind !== 'comment') return [];
    // A task's own examples may hold boxes. A fence that is never closed holds the rest of the file.
    const isExample = ownerOf(block) !== undefined && block.span[1] > block.start + block.text.length;
    return block.text.split('\n').flatMap((text, index) => {
      const start = /^\s*(<!--\s*)?([-*+]|\d+[.)]|#{1,6}) +(?=\[.?\]|\W{0,2}T)/.exec(text)?.[0];
      const lead = start === undefined ? undefined : leadOf(text.slice(start.length).replace('-->', ''));
      const isTask = lead && (hasNewId(lead) || (lead.box && !isExample && !ids.has(lead.id?.text ?? '')));
      return isTask ? { line: block.line + index, words: lead.words } : [];
    });
  });
  const unticked = others.filter((one) => one.box?.status === 'open' && ownerOf(one.block)?.status === 'done');
  const unclear = [...found.keys()].filter(({ box }) => box && !box.status);
  const marks = listed([...new Set(unclear.map(({ box }) => `[${box?.mark}]`))]);

  return [
    sentence(
      boxes.map(mentionOf),
      (n) => `Left out ${count(n, 'checkbox', 'checkboxes')} without a task id, or outside the task list`,
    ),
    sentence(
      unboxed.map(mentionOf),
      (n) => `Left out ${count(n, 'line')} that may be a task, but not written like the others`,
    ),
    sentence(hidden, (n) => `Left out ${count(n, 'task')} in a code block or comment`),
    sentence(
      unticked.map(mentionOf),
      (n) => `Left out ${count(n, 'open box', 'open boxes')} under a task that is done`,
    ),
    sentence(unclear.map(mentionOf), (n) => `Read ${count(n, 'task')} marked ${marks} as open`),
  ].flat();
}

function sentence(mentions: Mention[], opening: (amount: number) => string): string[] {
  if (mentions.length === 0) return [];
  const quoted = mentions.map(({ words }) => `"${clip(words, 40)}"`);
  const where = `${mentions.length === 1 ? 'line' : 'lines'} ${listed(rangesOf(mentions.map(({ line }) => line)), 100)}`;
  return [`${opening(mentions.length)}, on ${where}: ${listed(quoted, 3)}.`];
}
