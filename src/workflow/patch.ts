/** A file as the content store holds it, or a symbolic link. `mode` is the permission bits. */
export type FileState = { kind: 'file'; hash: string; mode: number } | { kind: 'link'; target: string };

/** `path` is relative to the project, with `/`. Null is "absent", so a rename is a deletion and an addition. */
export interface FileChange {
  path: string;
  before: FileState | null;
  after: FileState | null;
}

export type Patch = FileChange[];

/** A patch in the content store, with the paths that it changes. */
export interface PatchRef {
  hash: string;
  files: string[];
}

/** A file that the user and the agent both changed in ways that do not merge. */
export interface Conflict {
  path: string;
  yours: FileState | null;
  agents: FileState | null;
}

/** The state of a scope's files. Equal `stat` digests spare reading them; `content` decides. */
export interface Fingerprint {
  stat: string;
  content: string;
}

export function sameState(a: FileState | null, b: FileState | null): boolean {
  if (a === null || b === null) return a === b;
  if (a.kind === 'link') return b.kind === 'link' && a.target === b.target;
  return b.kind === 'file' && a.hash === b.hash && a.mode === b.mode;
}

export function invertPatch(patch: Patch): Patch {
  return patch.map(({ path, before, after }) => ({ path, before: after, after: before }));
}

/** The net effect of patches applied in order. */
export function composePatches(patches: Patch[]): Patch {
  const net = new Map<string, FileChange>();
  for (const change of patches.flat()) {
    const first = net.get(change.path) ?? change;
    net.set(change.path, { ...change, before: first.before });
  }
  return [...net.values()].filter((change) => !sameState(change.before, change.after));
}
