import fs from 'node:fs';
import { isFolder } from '../../store/files';
import type { Seal } from '../../workflow/sandbox';
import { OWN_PLACES } from '../copies/environment';
import { lstatIfPresent } from '../disk/files';
import { isAtOrUnder } from '../disk/paths';
import { firstNonFolder } from '../disk/writing';
import type { Mounts } from '../snapshot/inventory';
import type { Access, CommandAccess } from './access';
import type { Layers } from './layers';
import * as outside from './outside';

export interface SealedLane {
  /** The real folder, which the lane stands in for. */
  root: string;
  lane: string;
  layers: Layers;
  mounts: Mounts;
  /** The folders of a repository that encloses the project. */
  enclosing: string[];
  /** Baton's own files, where an agent leaves its output. */
  store: string;
}

/** Bubblewrap's arguments for each folder or file that it mounts something on. */
type MountTable = Map<string, string[]>;

/** The command line that a program's own is appended to. */
export function bubblewrap(seal: Seal, lane: SealedLane, access: Access, env: NodeJS.ProcessEnv): string[] {
  const canOverlay = seal.overlays ? outside.overlayCheck() : () => false;
  const surroundings =
    access.for === 'agent' ? agentMounts(lane, env, canOverlay) : commandMounts(lane, access, env, canOverlay);
  const table = new Map([...surroundings, ...projectMounts(lane, canOverlay)]);
  // Outer folders go first, or they would hide what is mounted inside them.
  const mounts = [...table].sort(([a], [b]) => a.length - b.length).flatMap(([, args]) => args);
  const base = access.for === 'agent' ? ['--dev-bind', '/', '/'] : commandBase(access);
  return [seal.bwrap, ...base, ...mounts, '--chdir', lane.root, '--'];
}

const writable = (file: string) => ['--bind', file, file];
const readOnly = (file: string) => ['--ro-bind', file, file];

/** With its own process ids, a test that ends "every node" ends only its own. */
function commandBase({ network }: CommandAccess): string[] {
  const gpus = fs.readdirSync('/dev').filter((name) => /^(nvidia|dri$|kfd$|dxg$)/.test(name));
  const devices = ['--dev', '/dev', ...gpus.flatMap((name) => ['--dev-bind', `/dev/${name}`, `/dev/${name}`])];
  const namespaces = ['--unshare-pid', '--unshare-ipc', ...(network ? [] : ['--unshare-net'])];
  return ['--ro-bind', '/', '/', ...devices, '--proc', '/proc', ...namespaces];
}

function projectMounts({ root, lane, layers, mounts }: SealedLane, canOverlay: (folder: string) => boolean) {
  const table: MountTable = new Map([[root, ['--bind', lane, root]]]);
  for (const [path, how] of mounts) {
    const real = `${root}/${path}`;
    // The user or a patch may have removed or replaced the folder since the sync.
    const inLane = firstNonFolder(lane, path) === undefined && lstatIfPresent(`${lane}/${path}`);
    if (inLane === false || inLane?.isSymbolicLink() || !fs.existsSync(real)) continue;
    if (how === 'read_only') table.set(real, readOnly(real));
    else if (inLane?.isDirectory()) table.set(real, canOverlay(real) ? layers.overlay(real) : readOnly(real));
  }
  return table;
}

/** From a package of a monorepo, `git stash` reaches the whole repository, so all of that is covered too. */
function agentMounts(lane: SealedLane, env: NodeJS.ProcessEnv, canOverlay: (folder: string) => boolean): MountTable {
  const table: MountTable = new Map();
  for (const folder of lane.enclosing) {
    table.set(folder, canOverlay(folder) ? lane.layers.overlay(folder) : readOnly(folder));
  }
  const covered = [lane.root, ...lane.enclosing];
  for (const own of outside.existing([lane.store, ...[...OWN_PLACES].map((name) => env[name])])) {
    if (covered.some((folder) => own.startsWith(`${folder}/`))) table.set(own, writable(own));
  }
  return table;
}

function commandMounts(
  { root, layers, enclosing }: SealedLane,
  access: CommandAccess,
  env: NodeJS.ProcessEnv,
  canOverlay: (folder: string) => boolean,
): MountTable {
  const table: MountTable = new Map();
  const allowed = outside.existing([...(access.writable ?? [])]);
  const layered = [root];
  const isTakenCareOf = (file: string) => [...layered, ...allowed].some((folder) => isAtOrUnder(file, folder));

  const temporary = outside.temporaryFolders(env);
  const caches = outside.existing(outside.cachePlaces(env));
  const others = [...outside.homeFolders(env), ...outside.toolFolders(env)];
  // These must show what the lane's agent sees, so they get a layer of their own even inside another.
  for (const folder of enclosing) table.set(folder, canOverlay(folder) ? layers.overlay(folder) : readOnly(folder));
  for (const folder of [...temporary, ...others, ...caches].sort((a, b) => a.length - b.length)) {
    if (isTakenCareOf(folder)) continue;
    if (canOverlay(folder)) {
      table.set(folder, layers.overlay(folder));
      layered.push(folder);
    } else if (temporary.includes(folder)) table.set(folder, layers.empty(folder));
    else table.set(folder, caches.includes(folder) ? writable(folder) : readOnly(folder));
  }
  for (const socket of access.network ? [] : outside.serviceSockets()) {
    table.set(socket, isFolder(socket) ? ['--tmpfs', socket] : ['--ro-bind', '/dev/null', socket]);
  }
  for (const folder of allowed) if (!isAtOrUnder(folder, root)) table.set(folder, writable(folder));
  return table;
}
