import fs from 'node:fs';
import tty from 'node:tty';

/** Where the user types the answer to a question on stderr. Nothing, if this process has no terminal. */
export function keyboard(): tty.ReadStream | undefined {
  if (!process.stderr.isTTY) return undefined;
  if (process.stdin.isTTY) return process.stdin;
  // On Windows, Electron is a window program: it prints to its terminal, but its stdin is not that terminal.
  const isWindowProgram = process.platform === 'win32' && process.versions.electron !== undefined;
  return isWindowProgram ? new tty.ReadStream(fs.openSync('\\\\.\\CONIN$', 'r+')) : undefined;
}
