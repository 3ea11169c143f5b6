import { bullets, fenced, paragraphs } from '../template';
import type { FileDiff } from './facts';

// In characters.
const WHOLE_PATCH = 120_000;
/** A generated file's diff is shown if it is no longer than this. */
const SHORT_DIFF = 1_000;
const MOST_SUMMARIES = 200;

const LOCK_FILE = /(\.lock|\.lockfile|[.-]lock\.(json|yaml)|(^|\/)(go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;
const GENERATED_NAME = /(\.min\.(js|css)|\.(js|css|ts)\.map|\.pb\.go|_pb2\.pyi?|\.generated\.\w+)$/;
const GENERATED_MARK = /@generated|generated\b.*\bdo not edit|auto-?generated file/i;

/** A patch for a model to read. Lock files, generated files and what does not fit are only named, with their size. */
export function patchText(files: FileDiff[]): string {
  const shown: string[] = [];
  const summaries: string[] = [];
  let room = WHOLE_PATCH;
  for (const file of files) {
    const whyNot = whyNotShown(file, room);
    if (whyNot) {
      summaries.push(`${file.path} (${whyNot}): ${linesChanged(file.diff)}`);
      continue;
    }
    shown.push(file.diff);
    room -= file.diff.length;
  }
  const unnamed = summaries.length - MOST_SUMMARIES;
  return paragraphs(
    shown.length > 0 && fenced(shown.join(''), 'diff'),
    summaries.length > 0 &&
      `These changed too. Read them in your folder where they matter:\n${bullets(summaries.slice(0, MOST_SUMMARIES))}`,
    unnamed > 0 && `So did ${unnamed} more, in the scopes above.`,
  );
}

function whyNotShown({ path, diff, opening }: FileDiff, room: number): string | undefined {
  if (diff.length > SHORT_DIFF && LOCK_FILE.test(path)) return 'a lock file';
  if (diff.length > SHORT_DIFF && (GENERATED_NAME.test(path) || GENERATED_MARK.test(opening))) return 'generated';
  return diff.length > room ? 'left out for length' : undefined;
}

function linesChanged(diff: string): string {
  const hunks = diff.slice(diff.indexOf('\n@@'));
  return `+${hunks.split('\n+').length - 1} -${hunks.split('\n-').length - 1} lines`;
}
