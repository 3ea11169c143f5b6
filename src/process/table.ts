// What the operating system says about its processes. Nearly all that differs by platform is here.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { hasCode } from '../workflow/errors';
import { TAG } from './environment';

export interface ProcessRow {
  pid: number;
  parent: number;
  /** The pid of its leader, which stays the same when the process is orphaned. */
  group: number;
  started: string;
  tag?: string;
}

interface ProcessTable {
  /** When a process started, as text that is only good for comparing. Nothing if it is dead or a zombie. */
  startOf(pid: number): string | undefined;
  /** The living processes. Those that started before `since`, in epoch milliseconds, may be left out. */
  list(since: number): ProcessRow[];
}

function readProc(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, 'utf8');
  } catch (error) {
    // It has just ended, or is another user's.
    if (hasCode(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return '';
    throw error;
  }
}

let bootId: string | undefined;

function linuxRow(pid: number): ProcessRow | undefined {
  const stat = readProc(`${pid}/stat`);
  // proc(5): the name, in brackets, may hold anything. Then come the state, parent, group and session.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20);
  if (!stat || fields[0] === 'Z' || fields[0] === 'X') return undefined;
  bootId ??= readProc('sys/kernel/random/boot_id').trim();
  return { pid, parent: Number(fields[1]), group: Number(fields[3]), started: `${bootId}:${fields[19]}` };
}

const LINUX_TAG = new RegExp(`(?:^|\0)${TAG}=([^\0]*)`);

const linux: ProcessTable = {
  startOf: (pid) => linuxRow(pid)?.started,
  list: () =>
    fs.readdirSync('/proc').flatMap((name) => {
      const row = /^\d/.test(name) ? linuxRow(Number(name)) : undefined;
      return row ? [{ ...row, tag: LINUX_TAG.exec(readProc(`${name}/environ`))?.[1] }] : [];
    }),
};

function outputOf(program: string, args: string[]): string {
  try {
    return execFileSync(program, args, {
      encoding: 'utf8',
      env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
      maxBuffer: 256 << 20,
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
    });
  } catch (error) {
    // Both tools exit with 1 when no process matches. Any other failure must not make the living look dead.
    if (error instanceof Error && 'status' in error && error.status === 1) return '';
    throw error;
  }
}

const PS_ROW = new RegExp(String.raw`^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w.{23})(?:.* ${TAG}=(\S*))?`, 'gm');

/** `-E` prints each environment after its command. */
function psRows(...selection: string[]): ProcessRow[] {
  const text = outputOf('/bin/ps', [...selection, '-ww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command=']);
  return [...text.matchAll(PS_ROW)].map(([, pid, parent, group, started = '', tag]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    started,
    tag,
  }));
}

const macOS: ProcessTable = {
  startOf: (pid) => psRows('-p', String(pid))[0]?.started,
  list: () => psRows('-x', '-E'),
};

/** Windows shows no environments and has no groups, but an orphan keeps its parent's pid. */
function windowsRows(filter = ''): ProcessRow[] {
  const script = `Get-CimInstance Win32_Process ${filter} | Where-Object CreationDate | ForEach-Object {
    '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() }`;
  const encoded = Buffer.from(script, 'utf16le').toString('base64');
  const powershell = `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`;
  const text = outputOf(powershell, ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded]);
  return [...text.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(parent),
    started,
  }));
}

const windows: ProcessTable = {
  startOf: (pid) => windowsRows(`-Filter 'ProcessId=${pid}'`)[0]?.started,
  list(since) {
    const rows = windowsRows();
    const starts = new Map(rows.map((row) => [row.pid, Number(row.started)]));
    // A "parent" that is younger than its child only has the pid of the real one.
    return rows
      .filter((row) => Number(row.started) >= since)
      .map((row) => ((starts.get(row.parent) ?? 0) > Number(row.started) ? { ...row, parent: 0, group: 0 } : row));
  },
};

export const processTable = process.platform === 'linux' ? linux : process.platform === 'win32' ? windows : macOS;
