// From `exited` to `captured`: what the agent changed goes into the content store.
import type { Changes } from '../../lanes/workspace';
import { citationsOf } from '../../playbook/findings';
import { landedInOrder } from '../../workflow/changes';
import type { Patch } from '../../workflow/patch';
import { scopeMatcher } from '../../workflow/scope';
import type { Attempt } from '../../workflow/state';
import type { RunContext } from '../run-context';
import { checkCitations } from './citations';
import { endAttempt } from './conclude';
import { withCompanionFiles, withoutOwnTick } from './sort-changes';
import { storeChanges } from './stored-changes';

/** Not cut short by Stop: what has been paid for is kept first. */
export async function captureWork(run: RunContext, id: number): Promise<void> {
  const attempt = run.attempt(id);
  const { unspent, cutShort, result } = attempt.agent ?? {};
  if (unspent) return endAttempt(run, id, cutShort ?? { kind: 'stopped' });

  const changes = await changesOf(run, attempt);
  const wasChanged = (path: string) =>
    changes.patch.some((change) => change.path === path) ||
    landedInOrder([...run.workflow.units.values()]).some(({ files }) => files.includes(path));
  const { bad, groundless } = checkCitations(run.workspace(attempt.place).path, citationsOf(result), wasChanged);
  const capture = {
    ...storeChanges(run, changes),
    skipped: attempt.start?.skipped,
    badCitations: bad.length > 0 ? bad : undefined,
    groundless: groundless || undefined,
  };
  await run.journal.record({ type: 'captured', attempt: id, capture });
}

async function changesOf(run: RunContext, { place, task, agent }: Attempt): Promise<Changes> {
  if (place.kind === 'read_only') return { patch: [], outside: [], strays: [], ignored: [] };
  const { scope } = run.unit(task).spec;
  const captured = await run.workspace(place).capture({ scope, content: run.content });
  const seen = withoutOwnTick(run, task, withCompanionFiles(run, scope, captured));
  const isUsersOwn = scopeMatcher(agent?.usersOwn ?? []);
  const unitsOwn = (patch: Patch) => patch.filter((change) => !isUsersOwn(change.path));
  return { ...seen, patch: unitsOwn(seen.patch), outside: unitsOwn(seen.outside), strays: unitsOwn(seen.strays) };
}
