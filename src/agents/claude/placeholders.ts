// Claude Code's sandbox guards some names in the working folder by putting an empty file or folder there. It leaves
// one behind after every run, and all of them if it is killed.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn, readText } from '../../store/files';

const GUARDED = [
  '.bash_profile',
  '.bashrc',
  '.gitconfig',
  '.gitmodules',
  '.idea',
  '.mcp.json',
  '.profile',
  '.ripgreprc',
  '.vscode',
  '.zprofile',
  '.zshrc',
];

const noteFile = (folder: string) => path.join(folder, 'placeholders.txt');

/** Notes what the working folder has under those names, so that only the sandbox's own entries are removed later. */
export function notePlaceholders(folder: string, cwd: string): void {
  const present = [cwd, ...candidates(cwd).filter((file) => fs.lstatSync(file, { throwIfNoEntry: false }))];
  fs.writeFileSync(noteFile(folder), present.join('\0'));
}

export function removePlaceholders(folder: string): void {
  const [cwd, ...present] = readText(noteFile(folder))?.split('\0') ?? [];
  if (!cwd) return;
  // The folder may serve another attempt by the time that this one is followed again.
  fs.rmSync(noteFile(folder));
  for (const file of candidates(cwd).filter((each) => !present.includes(each))) {
    const stat = fs.lstatSync(file, { throwIfNoEntry: false });
    if (stat?.isDirectory() && namesIn(file).length === 0) fs.rmdirSync(file);
    else if (stat?.isFile() && stat.size === 0) fs.rmSync(file);
  }
}

/** What is in `.claude` comes before that folder itself. */
function candidates(cwd: string): string[] {
  const own = path.join(cwd, '.claude');
  const inside = fs.lstatSync(own, { throwIfNoEntry: false })?.isDirectory() ? namesIn(own) : [];
  return [...GUARDED.map((name) => path.join(cwd, name)), ...inside.map((name) => path.join(own, name)), own];
}
