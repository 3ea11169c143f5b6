import fs from 'node:fs';
import { hasCode } from '../../workflow/errors';
import { TAG } from '../environment';
import type { ProcessRow, ProcessTable } from './row';

function readProc(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, 'utf8');
  } catch (error) {
    // It has just ended, or is another user's.
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return '';
    throw error;
  }
}

/** `PF_KTHREAD`. Most of a quiet machine's processes are these, and asking for their environment only throws. */
const KERNEL_THREAD = 0x200000;

let bootId: string | undefined;

function rowOf(pid: number): ProcessRow | undefined {
  const stat = readProc(`${pid}/stat`);
  // proc(5): the name, in brackets, may hold anything. Then come the state, parent, group, session, two more, and flags.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);
  if (!stat || fields[0] === 'Z' || fields[0] === 'X' || Number(fields[6]) & KERNEL_THREAD) return undefined;
  bootId ??= readProc('sys/kernel/random/boot_id').trim();
  return { pid, parent: Number(fields[1]), group: Number(fields[3]), started: `${bootId}:${fields[19]}` };
}

const TAG_ENTRY = new RegExp(`(?:^|\0)${TAG}=([^\0]*)`);

export const linux: ProcessTable = {
  trustMs: 0,
  showsTags: true,
  startOf: (pid) => rowOf(pid)?.started,
  isSame: (row, started) => row.started === started,
  lookUp: (pid) => [rowOf(pid) ?? []].flat(),
  list: async () =>
    fs.readdirSync('/proc').flatMap((name) => {
      const row = /^\d/.test(name) ? rowOf(Number(name)) : undefined;
      return row ? [{ ...row, tag: TAG_ENTRY.exec(readProc(`${name}/environ`))?.[1] }] : [];
    }),
};
