// A host reports the usage of a whole conversation, so a call that continues one must take off what came before.
import '../../workflow/zod';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { readText } from '../../store/files';
import type { Usage } from '../../workflow/events';
import { parseJson } from './logs';

/** What is known of a call's conversation when it starts. `earlier` is set if the call continues one. */
const startSchema = z.object({ id: z.string().optional(), earlier: z.record(z.string(), z.number()).optional() });

export interface ConversationStart {
  id?: string;
  earlier?: Usage;
}

export const CONTINUING_NOTE =
  'The working folder has been prepared anew since your last turn. Go by this brief, and read a file again before you change it.';

const startFile = (folder: string) => path.join(folder, 'conversation.json');

export function recordStart(folder: string, start: ConversationStart): void {
  fs.writeFileSync(startFile(folder), JSON.stringify(start));
}

export function readStart(folder: string): ConversationStart {
  return parseJson(readText(startFile(folder)) ?? '', startSchema) ?? {};
}

export function usageSince(total: Usage, earlier: Usage = {}): Usage {
  const figures = Object.keys(total) as (keyof Usage)[];
  const net = figures.map((figure) => [figure, (total[figure] ?? 0) - (earlier[figure] ?? 0)] as const);
  // A host that lost its count began again from nothing.
  return net.some(([, amount]) => amount < 0) ? total : Object.fromEntries(net);
}
