// Which servers run from a folder, and whether anything has just talked to them. Only Linux shows this, in `/proc`.
import fs from 'node:fs';
import { orElse } from '../workflow/errors';

export interface Server {
  port: number;
  /** How long ago a connection to it was last closed, if within the last minute. */
  lastUsedMsAgo?: number;
}

const LISTENING = '0A';
/** A closed connection stays in the table for a minute, with this timer counting down in hundredths of a second. */
const LINGERING_TIMER = '03';
const LINGERS_MS = 60_000;

/** The TCP servers of processes whose working folder is this one, or lies in it. */
export function serversIn(folder: string): Server[] {
  const sockets = ['tcp', 'tcp6'].flatMap(readSockets);
  const listening = sockets.filter(({ state }) => state === LISTENING);
  if (listening.length === 0) return [];
  const held = new Set(processesIn(folder).flatMap(openFilesOf));
  return listening
    .filter(({ inode }) => held.has(`socket:[${inode}]`))
    .map(({ ports: [port = 0] }) => {
      const closed = sockets.filter(({ timer, ports }) => timer === LINGERING_TIMER && ports.includes(port));
      const ages = closed.map(({ timerMs }) => LINGERS_MS - timerMs);
      return { port, lastUsedMsAgo: ages.length > 0 ? ages.reduce((a, b) => Math.min(a, b)) : undefined };
    });
}

export function listeningPorts(): number[] {
  const listening = ['tcp', 'tcp6'].flatMap(readSockets).filter(({ state }) => state === LISTENING);
  return listening.map(({ ports: [port = 0] }) => port);
}

function readSockets(table: string) {
  const rows = orElse(() => fs.readFileSync(`/proc/net/${table}`, 'utf8'), '').split('\n');
  return rows.slice(1, -1).map((row) => {
    const [, local = '', remote = '', state, , clock = '', , , , inode] = row.trim().split(/\s+/);
    const [timer, ticks = '0'] = clock.split(':');
    const ports = [local, remote].map((address) => parseInt(address.slice(-4), 16));
    return { ports, state, timer, timerMs: parseInt(ticks, 16) * 10, inode };
  });
}

function processesIn(folder: string): string[] {
  const worksThere = (pid: string) => {
    const cwd = fs.readlinkSync(`/proc/${pid}/cwd`);
    // A process in a sealed lane gives the same path for another folder.
    return `${cwd}/`.startsWith(`${folder}/`) && fs.statSync(cwd).ino === fs.statSync(`/proc/${pid}/cwd`).ino;
  };
  return fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name) && orElse(() => worksThere(name), false));
}

function openFilesOf(pid: string): string[] {
  const descriptors = orElse(() => fs.readdirSync(`/proc/${pid}/fd`), []);
  return descriptors.map((fd) => orElse(() => fs.readlinkSync(`/proc/${pid}/fd/${fd}`), ''));
}
