import '../../workflow/zod';
import * as z from 'zod';
import { clip } from '../../workflow/words';
import type { Source } from '../plan-error';
import { readFencedJson } from './fenced';
import { looseTexts, parsed, type Stage } from './task';

const graphSchema = z.object({ waves: z.array(z.object({ tasks: looseTexts })).default([]) });

/** The stages in a Kiro file's Task Dependency Graph, if it has one. */
export function wavesOf(
  source: Source,
  leaves: { id: string; parent?: string }[],
  known: Map<string, unknown>,
  warnings: string[],
): Stage[] | undefined {
  const document = readFencedJson(source, ['waves']);
  const waves = document ? parsed(document, graphSchema, document.value).waves : [];
  if (waves.length === 0) return undefined;

  const waveOf = new Map(waves.flatMap(({ tasks }, index) => tasks.map((id) => [id, index] as const)));
  for (const id of waveOf.keys()) {
    if (!known.has(id)) warnings.push(`A wave names "${clip(id, 60)}", which is not in the file.`);
  }
  // The graph leaves checkpoints out. Each comes after the latest wave that holds a task written above it.
  const slots: { wave: Stage; after: Stage[] }[] = [[], ...waves].map(() => ({ wave: [], after: [] }));
  let latest = 0;
  for (const { id, parent = id } of leaves) {
    const wave = waveOf.get(id) ?? waveOf.get(parent);
    if (wave === undefined) slots[latest]?.after.push([id]);
    else slots[wave + 1]?.wave.push(id);
    latest = Math.max(latest, (wave ?? -1) + 1);
  }
  return slots.flatMap(({ wave, after }) => [wave, ...after]);
}
