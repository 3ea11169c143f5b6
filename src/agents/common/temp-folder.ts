// An agent's own temporary folder: the one place outside its lane where its commands may write.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readText, retryWhileLocked } from '../../store/files';

/** The file in an attempt's folder that says where its temporary folder is. */
const noteFile = (folder: string) => path.join(folder, 'temp-folder.txt');

/** It is not in the store, since tools make sockets there, and a socket's path holds only about 100 bytes. */
export function makeTempFolder(folder: string): string {
  const temp = fs.mkdtempSync(path.join(fs.realpathSync(os.tmpdir()), 'baton-'));
  fs.writeFileSync(noteFile(folder), temp);
  return temp;
}

export async function removeTempFolder(folder: string): Promise<void> {
  const temp = readText(noteFile(folder));
  if (!temp) return;
  await fs.promises.rm(temp, { recursive: true, force: true, maxRetries: 3 });
  retryWhileLocked(() => fs.rmSync(noteFile(folder), { force: true }));
}

export const tempVariables = (temp: string) => ({ TMPDIR: temp, TEMP: temp, TMP: temp });
