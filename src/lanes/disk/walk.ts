import fs from 'node:fs';
import { isDenied, isGone } from './files';
import type { Pace } from './pace';
import { childOf, isStagingName } from './paths';

/** `Context` is what a folder passes down to its entries. */
export interface Visitor<Context> {
  /** Asked before a path is looked at. */
  includes?(path: string, context: Context): boolean;
  /** Returns the context for the folder's entries, or undefined to stay out. */
  folder(path: string, stats: fs.Stats, names: string[], context: Context): Context | undefined;
  leaf(path: string, stats: fs.Stats, context: Context): void;
  unreadable?(path: string, reason: string): void;
  /** A path that its folder listed is no longer there. */
  vanished?(): void;
}

/** Visits `start` and all under it, folders before their entries. It follows no link, and passes over what vanishes. */
export async function walk<Context>(
  root: string,
  start: string,
  context: Context,
  visitor: Visitor<Context>,
  pace: Pace,
): Promise<void> {
  const open: { path: string; names: string[]; context: Context }[] = [];
  const visit = (path: string, outer: Context) => {
    const file = path === '' ? root : `${root}/${path}`;
    let stats: fs.Stats;
    let names: string[] | undefined;
    try {
      stats = fs.lstatSync(file);
      if (stats.isDirectory()) names = fs.readdirSync(file);
    } catch (error) {
      if (isDenied(error)) visitor.unreadable?.(path, 'cannot be read');
      else if (!isGone(error)) throw error;
      else if (path.includes('\uFFFD')) visitor.unreadable?.(path, 'its name is not UTF-8');
      else visitor.vanished?.();
      return;
    }
    if (!names) return visitor.leaf(path, stats, outer);
    const inner = visitor.folder(path, stats, names, outer);
    if (inner !== undefined) open.push({ path, names, context: inner });
  };

  visit(start, context);
  for (let folder = open.pop(); folder; folder = open.pop()) {
    for (const name of folder.names) {
      const path = childOf(folder.path, name);
      if (isStagingName(name) || visitor.includes?.(path, folder.context) === false) continue;
      visit(path, folder.context);
      if (pace.isDue) await pace.rest();
    }
  }
}
