import type { CheckFailure } from '../../workflow/checks';
import { groupedBy } from '../../workflow/grouping';
import { diagnosticKey, type Diagnostic, type Report } from '../report';
import type { Change } from './change';

/** The diagnostics that a file has more of than before. Lines move, so they are compared by file and message. */
export function newDiagnostics(before: Report, now: Report, change: Change): CheckFailure[] {
  const earlier = groupedBy(before.diagnostics, diagnosticKey);
  const added = [...groupedBy(causesOfFailure(now), diagnosticKey)].flatMap(([key, group]) =>
    likelyNew(earlier.get(key) ?? [], group),
  );

  // A file that was renamed takes its diagnostics along.
  const current = groupedBy(now.diagnostics, diagnosticKey);
  const changed = new Set(change.paths);
  const keyWithoutFile = (diagnostic: Diagnostic) => diagnosticKey({ ...diagnostic, file: '' });
  const lost = [...earlier].flatMap(([key, group]) => group.slice(current.get(key)?.length ?? 0));
  const moved = groupedBy(
    lost.filter(({ file }) => changed.has(file) && change.read(file) === undefined),
    keyWithoutFile,
  );
  return added
    .filter((diagnostic) => !moved.get(keyWithoutFile(diagnostic))?.pop())
    .map(({ file, line, message }) => ({ kind: 'diagnostic', name: message, file, line }));
}

/** Warnings count only where nothing else explains the failure, as with `--max-warnings 0`. */
function causesOfFailure({ diagnostics, tally, unloaded }: Report): Diagnostic[] {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return errors.length > 0 || tally || unloaded.length > 0 ? errors : diagnostics;
}

/**
 * Which of several equal diagnostics are new can only be guessed. Old ones above the change keep their lines,
 * and those below it keep their distance from the last.
 */
function likelyNew(earlier: Diagnostic[], now: Diagnostic[]): Diagnostic[] {
  const added = now.length - earlier.length;
  if (added <= 0) return [];
  const start = now.findIndex((diagnostic, index) => diagnostic.line !== earlier[index]?.line);
  const fromLast = (group: Diagnostic[], back: number) => (group.at(-1)?.line ?? 0) - (group.at(-1 - back)?.line ?? 0);
  const keptBelow = earlier
    .slice(Math.max(0, start))
    .every((_, back) => fromLast(earlier, back) === fromLast(now, back));
  return keptBelow && start >= 0 ? now.slice(start, start + added) : now.slice(-added);
}
