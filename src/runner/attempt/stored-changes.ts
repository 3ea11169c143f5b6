// An agent's changes, to and from the content store.
import type { Changes } from '../../lanes/workspace';
import { keptChanges } from '../../workflow/changes';
import { withCompanions } from '../../workflow/companions';
import type { Captured, WorkflowEvent } from '../../workflow/events';
import type { Patch, PatchRef } from '../../workflow/patch';
import { scopeMatcher, type Scope } from '../../workflow/scope';
import type { Attempt } from '../../workflow/state';
import { isTestFile } from '../../workflow/test-files';
import type { RunContext } from '../run-context';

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

export const loadPatch = ({ content }: RunContext, ref: PatchRef | undefined): Patch =>
  ref ? content.getPatch(ref) : [];

/** An attempt's changes as they were last sorted. */
export function capturedChanges(run: RunContext, { capture }: Attempt): Changes {
  return {
    patch: loadPatch(run, capture?.patch),
    outside: loadPatch(run, capture?.outside),
    strays: loadPatch(run, capture?.strays),
    ignored: loadPatch(run, capture?.ignored),
  };
}

/** All that an attempt changed, in or out of scope. */
export function loadChanges({ content }: RunContext, attempt: Attempt): Patch {
  return keptChanges(attempt).flatMap((ref) => content.getPatch(ref));
}

/** Records some of an attempt's work anew, sorted by a scope. All else that its capture noted stays. */
export function recaptured(
  run: RunContext,
  attempt: Attempt,
  work: Patch,
  scope: Scope,
): Extract<WorkflowEvent, { type: 'captured' }> {
  const changed = work.map(({ path }) => path);
  const inScope = withCompanions(scopeMatcher(scope, run.project.foldsCase), changed);
  const rest = work.filter((change) => !inScope(change.path));
  const sorted = storeChanges(run, {
    patch: work.filter((change) => inScope(change.path)),
    outside: rest.filter((change) => change.before),
    strays: rest.filter((change) => !change.before),
    ignored: [],
  });
  const capture = { ...attempt.capture, ...sorted, ignored: attempt.capture?.ignored };
  return { type: 'captured', attempt: attempt.id, capture };
}
