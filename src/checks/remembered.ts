import '../workflow/zod';
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { readJsonFile } from '../formats/json-file';
import { readText, retryWhileLocked } from '../store/files';
import type { Store } from '../store/store';
import { findChecks } from './finding/find-checks';

/** The user's choice, and what Baton found when they made it. */
const choiceSchema = z.object({ chosen: z.array(z.string()), found: z.array(z.string()).default([]) });

const choiceFile = (store: Store, repo: string) => path.join(store.projectFolder(repo), 'checks.json');

/** The checks for a plan that names none: the user's last choice, brought up to date with what the project now has. */
export async function projectChecks(store: Store, repo: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const found = await findChecks(repo, env);
  const file = choiceFile(store, repo);
  const text = readText(file);
  if (text === undefined) return found;
  const choice = readJsonFile(text, file, choiceSchema);
  const isGone = (command: string) => choice.found.includes(command) && !found.includes(command);
  const added = found.filter((command) => !choice.found.includes(command));
  return [...new Set([...choice.chosen.filter((command) => !isGone(command)), ...added])];
}

export async function rememberChecks(
  store: Store,
  repo: string,
  env: NodeJS.ProcessEnv,
  chosen: string[],
): Promise<void> {
  const file = choiceFile(store, repo);
  const choice = { chosen, found: await findChecks(repo, env) };
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, `${JSON.stringify(choice, null, 2)}\n`, { mode: 0o600 });
}

export function forgetChecks(store: Store, repo: string): void {
  retryWhileLocked(() => fs.rmSync(choiceFile(store, repo), { force: true }));
}
