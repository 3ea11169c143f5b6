import type { Changes } from '../../lanes/workspace';
import type { Captured, WorkflowEvent } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import { scopeMatcher, type Scope } from '../../workflow/scope';
import type { Attempt } from '../../workflow/state';
import { keptChanges } from '../../workflow/changes';
import { isTestFile } from '../../workflow/test-files';
import type { RunContext } from '../run-context';

export const NO_CHANGES: Changes = { patch: [], outside: [], strays: [], ignored: [] };

/** Changes as the journal keeps them. */
export function storeChanges({ content }: RunContext, { patch, outside, strays, ignored }: Changes): Captured {
  const stored = (changes: Patch) => (changes.length > 0 ? content.putPatch(changes) : undefined);
  const editedTests = patch.filter((change) => change.before && isTestFile(change.path)).map((change) => change.path);
  return {
    patch: content.putPatch(patch),
    outside: stored(outside),
    strays: stored(strays),
    ignored: stored(ignored),
    editedTests: editedTests.length > 0 ? editedTests : undefined,
  };
}

/** Sorts changes by a scope. */
export function sortByScope(run: RunContext, changes: Patch, scope: Scope): Changes {
  const inScope = scopeMatcher(scope, run.project.foldsCase);
  const rest = changes.filter((change) => !inScope(change.path));
  return {
    patch: changes.filter((change) => inScope(change.path)),
    outside: rest.filter((change) => change.before),
    strays: rest.filter((change) => !change.before),
    ignored: [],
  };
}

/** All that an attempt changed, in or out of scope. */
export function loadChanges({ content }: RunContext, attempt: Attempt): Patch {
  return keptChanges(attempt).flatMap((ref) => content.getPatch(ref));
}

/** Records an attempt's kept changes anew, with all else that its capture noted. */
export function recaptured(run: RunContext, { id, capture }: Attempt, changes: Changes): WorkflowEvent {
  return {
    type: 'captured',
    attempt: id,
    capture: { ...capture, ...storeChanges(run, changes), ignored: capture?.ignored },
  };
}
