import fs from 'node:fs';
import nodePath from 'node:path';

const swapCase = (name: string) => name.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) ^ 32));

/** Whether names in a folder are the same in any case. It looks up an existing name in the other case. */
export function foldsCase(root: string): boolean {
  const names = fs.existsSync(root) ? fs.readdirSync(root) : [];
  const sample = names.find((name) => swapCase(name) !== name);
  if (sample === undefined) return nodePath.dirname(root) !== root && foldsCase(nodePath.dirname(root));
  const other = swapCase(sample);
  return !names.includes(other) && fs.lstatSync(`${root}/${other}`, { throwIfNoEntry: false }) !== undefined;
}
