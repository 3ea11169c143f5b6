// How long a project's slow checks last took, so that the next workflow need not find that out again.
import '../workflow/zod';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { readText } from '../store/files';
import { orElse } from '../workflow/errors';

const durationsSchema = z.array(z.tuple([z.string(), z.number()]));

const fileIn = (projectFolder: string) => path.join(projectFolder, 'check-durations.json');

/** Milliseconds by command. A record that cannot be read costs only the time of finding out. */
export function knownDurations(projectFolder: string): Map<string, number> {
  return new Map(orElse(() => durationsSchema.parse(JSON.parse(readText(fileIn(projectFolder)) ?? '[]')), []));
}

export async function noteDuration(projectFolder: string, command: string, ms: number): Promise<void> {
  const durations = knownDurations(projectFolder).set(command, ms);
  fs.mkdirSync(projectFolder, { recursive: true, mode: 0o700 });
  await writeFileAtomic(fileIn(projectFolder), JSON.stringify([...durations]), { mode: 0o600 });
}
