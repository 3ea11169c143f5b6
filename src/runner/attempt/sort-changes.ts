// What belongs to a unit's work although its scope does not name it.
import { isOwnTick } from '../../formats/imports/own-tick';
import { byPath } from '../../lanes/disk/paths';
import type { Changes } from '../../lanes/workspace';
import { withCompanions } from '../../workflow/companions';
import type { FileChange } from '../../workflow/patch';
import { scopeMatcher, type Scope } from '../../workflow/scope';
import type { RunContext } from '../run-context';

/** Moves lock files and snapshots into the patch, beside the files that they go with. */
export function withCompanionFiles(run: RunContext, scope: Scope, changes: Changes): Changes {
  const changed = changes.patch.map(({ path }) => path);
  const belongs = withCompanions(scopeMatcher(scope, run.project.foldsCase), changed);
  const companions = new Set([...changes.outside, ...changes.strays].filter(({ path }) => belongs(path)));
  const isOther = (change: FileChange) => !companions.has(change);
  return {
    ...changes,
    patch: [...changes.patch, ...companions].sort(byPath),
    outside: changes.outside.filter(isOther),
    strays: changes.strays.filter(isOther),
  };
}

/**
 * Other tools tell an agent to tick its own box. That is no step outside its scope, and no part of its work either:
 * the gates have yet to say whether the task is done.
 */
export function withoutOwnTick(run: RunContext, unit: string, changes: Changes): Changes {
  const { planSource: source, units } = run.workflow;
  const { spec, written } = run.unit(unit);
  const task = (written ?? units.get(spec.parent ?? spec.origin?.fixes ?? '')?.written)?.spec;
  const isTick = ({ path, before, after }: FileChange) => {
    const isInList = path === source?.path || path.startsWith(`${source?.path}/`);
    if (!task || !source?.isTaskList || !isInList || before?.kind !== 'file' || after?.kind !== 'file') return false;
    const texts = { before: run.content.getText(before.hash), after: run.content.getText(after.hash) };
    return isOwnTick(path, texts, task, source.tag);
  };
  return { ...changes, outside: changes.outside.filter((change) => !isTick(change)) };
}
