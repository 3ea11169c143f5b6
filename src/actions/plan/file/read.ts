// From what the user names to a plan: a file, a folder of tasks, or the text itself.
import fs from 'node:fs';
import path from 'node:path';
import type { Source } from '../../../formats/plan-error';
import { readPlan, readPlanFolder, type ImportedPlan } from '../../../formats/read-plan';
import { isFolder, namesIn } from '../../../store/files';
import { InputError } from '../../../workflow/errors';
import type { PlanSource } from '../../../workflow/plan-source';
import { readInput } from '../../inputs/read-input';

export interface Reading extends ImportedPlan {
  /** The files that it was read from, as they are on disk. */
  files: Source[];
}

/** A feature's folder stands for its `tasks.md`, and Backlog.md's own folder for its `tasks`. */
export function planPathOf(typed: string): string {
  if (!isFolder(typed)) return typed;
  const inside = ['tasks.md', 'tasks'].map((name) => path.join(typed, name));
  return inside.find((each) => fs.existsSync(each)) ?? typed;
}

const byNumber = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true });

export function readPlanAt(file: string, tag?: string): Reading {
  if (!isFolder(file)) {
    const text = readInput(file, { keepMark: true });
    return { ...readPlan(text, file, { tag }), files: [{ file, text }] };
  }
  const names = namesIn(file).filter((name) => /\.md$/i.test(name) && !/^readme\.md$/i.test(name));
  if (names.length === 0) throw new InputError(`${file} cannot be read: it is a folder, and has no tasks in Markdown.`);
  const paths = names.sort(byNumber).map((name) => path.join(file, name));
  const files = paths.map((each) => ({ file: each, text: readInput(each, { keepMark: true }) }));
  return { ...readPlanFolder(files, path.resolve(file)), files };
}

/** The one spelling of a plan's place, which also holds when the project moves. */
export function storedPathOf(repo: string, file: string): string {
  const real = fs.realpathSync.native(file);
  const inside = path.relative(repo, real);
  const isOutside = inside.split(path.sep)[0] === '..' || path.isAbsolute(inside);
  return isOutside ? real : inside.replaceAll(path.sep, '/');
}

export function sourceOf({ format, ticksFor, tag }: ImportedPlan, storedPath?: string): PlanSource {
  return { format, path: storedPath, tag, isTaskList: ticksFor !== undefined };
}
