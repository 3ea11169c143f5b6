// The order that a Markdown list implies.
import '../../../workflow/zod';
import * as z from 'zod';
import { clip } from '../../../workflow/words';
import { readFencedJson } from '../fenced';
import { looseTexts, parsed, type Stage, type Task } from '../task';
import type { Block } from './outline';
import type { Candidate, Page } from './page';

/** A task, and the line that it was read from. */
export interface Entry {
  task: Task;
  line: Candidate;
}

const WAVE = /^(?:\*\*|__)?Wave\s+\w+/i;

/** Neighbours marked as parallel, and the tasks of a wave, share a stage. Any other task has its own. */
export function stagesOf({ blocks }: Page, leaves: Entry[]): Stage[] {
  const sections = new Map<Block, Block | undefined>();
  let current: Block | undefined;
  for (const block of blocks) {
    sections.set(block, current);
    if (block.kind === 'heading' || (block.kind !== 'item' && /^[*_]/.test(block.text) && WAVE.test(block.text)))
      current = block;
  }
  // A heading starts a section of its own, so its neighbours are those under the same heading.
  const sectionOf = ({ block }: Candidate) => (block.kind === 'heading' ? block.parent : sections.get(block));

  const stages: Stage[] = [];
  for (const [index, { task, line }] of leaves.entries()) {
    const [before, section] = [leaves[index - 1], sectionOf(line)];
    const inWave = section !== undefined && WAVE.test(section.text) && !/sequential/i.test(section.text);
    const areParallel = before?.task.parent === task.parent && before?.line.isParallel && line.isParallel;
    if (before && sectionOf(before.line) === section && (inWave || areParallel)) stages.at(-1)?.push(task);
    else stages.push([task]);
  }
  return stages;
}

const graphSchema = z.object({ waves: z.array(z.object({ tasks: looseTexts })).default([]) });

/** The stages in a Kiro file's Task Dependency Graph, if it has one. */
export function wavesOf(
  page: Page,
  leaves: Entry[],
  known: Map<string, unknown>,
  warnings: string[],
): Stage[] | undefined {
  const document = readFencedJson(page, ['waves']);
  const waves = document ? parsed(document, graphSchema, document.value).waves : [];
  if (waves.length === 0) return undefined;

  const waveOf = new Map(waves.flatMap(({ tasks }, index) => tasks.map((id) => [id, index] as const)));
  for (const id of waveOf.keys()) {
    if (!known.has(id)) warnings.push(`A wave names "${clip(id, 60)}", which is not in the file.`);
  }
  // The graph leaves checkpoints out. Each comes after the latest wave that holds a task written above it.
  const slots: { wave: Stage; after: Stage[] }[] = [[], ...waves].map(() => ({ wave: [], after: [] }));
  let latest = 0;
  for (const { task } of leaves) {
    const wave = waveOf.get(task.id) ?? waveOf.get(task.parent ?? task.id);
    if (wave === undefined) slots[latest]?.after.push([task]);
    else slots[wave + 1]?.wave.push(task);
    latest = Math.max(latest, (wave ?? -1) + 1);
  }
  return slots.flatMap(({ wave, after }) => [wave, ...after]);
}

/** Where all the members of a parent are optional, they are the only units that carry its work. */
export function optionalAmong(leaves: Entry[]): Set<Task> {
  const required = leaves.filter(({ line }) => !line.isOptional);
  const withRequired = new Set([undefined, ...required.map(({ task }) => task.parent)]);
  return new Set(
    leaves.filter(({ task, line }) => line.isOptional && withRequired.has(task.parent)).map(({ task }) => task),
  );
}
