// Which of a unit's patches are kept, and which are in the real folder.
import { isToolCache } from './file-kinds';
import type { PatchRef } from './patch';
import type { Attempt, DatedPatch, UnitState } from './state';

/** Everything that an attempt changed, in or out of scope, apart from ignored files. */
export function keptChanges({ capture }: Attempt): PatchRef[] {
  return [capture?.patch, capture?.outside, capture?.strays].filter((ref) => ref !== undefined);
}

/** The ignored files that an attempt changed, apart from tools' caches, which nobody would miss. */
export function ignoredEdits({ capture }: Attempt): string[] {
  return capture?.ignored?.files.filter((path) => !isToolCache(path)) ?? [];
}

/** The patches of these units that are in the real folder, in the order in which they landed. */
export function landedInOrder(units: UnitState[]): PatchRef[] {
  return units.flatMap((unit) => unit.landed).sort((a, b) => a.revision - b.revision);
}

/** A unit's changes that are in the real folder: those that landed, and those that attempts in place left there. */
export function changesInFolder(unit: UnitState): DatedPatch[] {
  return [...unit.landed, ...leftInPlace(unit)].filter((ref) => ref.files.length > 0);
}

/** It stays so when a done unit is opened again, whatever then becomes of the unit. */
export const hasLandedWork = ({ landed }: UnitState) => landed.some((ref) => ref.files.length > 0);

export const hasWorkLeftInPlace = (unit: UnitState) => leftInPlace(unit).some((ref) => ref.files.length > 0);

function leftInPlace(unit: UnitState): DatedPatch[] {
  return inPlaceAttempts(unit).flatMap(({ capture, landed, undone }) =>
    capture && !landed && !undone ? { ...capture.patch, revision: capture.revision } : [],
  );
}

/** What changed outside the scope during attempts in place. Only the user knows whose edits these are. */
export function changesBeside(unit: UnitState): DatedPatch[] {
  return inPlaceAttempts(unit).flatMap(({ capture, undone }) =>
    capture && undone !== 'all'
      ? [capture.outside ?? [], capture.strays ?? []].flat().map((ref) => ({ ...ref, revision: capture.revision }))
      : [],
  );
}

/** Of several in a row, only the last: its changes include those before it. */
function inPlaceAttempts({ attempts }: UnitState): Attempt[] {
  const captured = attempts.filter((attempt) => attempt.capture);
  return captured.filter(({ place }, at) => place.kind === 'in_place' && captured[at + 1]?.place.kind !== 'in_place');
}
