// A setup in the real folder may remove and refill `node_modules`, which lanes copy or have mounted. So it runs alone:
// no lane of any workflow is synced or judged meanwhile.
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { namesIn } from '../../store/files';
import { lockHolder, tryLock, type Lock } from '../../store/lock';
import type { RunContext } from '../run-context';

const POLL_MS = 25;

const setupLock = ({ project }: RunContext) => path.join(project.folder, 'setup.lock');
const readersFolder = ({ project }: RunContext) => path.join(project.folder, 'readers');

/** Work that already keeps setups out must not wait again, or it and a waiting setup would hold each other up. */
const alreadyReading = new AsyncLocalStorage<true>();

/** Any number of these run side by side. */
export async function whileNoSetupRuns<Result>(run: RunContext, work: () => Promise<Result>): Promise<Result> {
  if (alreadyReading.getStore()) return work();
  // Each side first shows itself and then looks for the other, so they cannot both go ahead.
  const reader = await waitFor(run, () => {
    const lock = tryLock(path.join(readersFolder(run), randomUUID()));
    if (!lockHolder(setupLock(run))) return lock;
    lock?.release();
    return undefined;
  });
  return holding(reader, () => alreadyReading.run(true, work));
}

export async function asOnlySetup<Result>(run: RunContext, work: () => Promise<Result>): Promise<Result> {
  return holding(await waitFor(run, () => tryLock(setupLock(run))), async () => {
    const readers = () => namesIn(readersFolder(run)).map((name) => path.join(readersFolder(run), name));
    await waitFor(run, () => (readers().some(lockHolder) ? undefined : true));
    return work();
  });
}

function holding<Result>(lock: Lock, work: () => Promise<Result>): Promise<Result> {
  return work().finally(() => lock.release());
}

async function waitFor<Value>({ signal }: RunContext, attempt: () => Value | undefined): Promise<Value> {
  for (;;) {
    signal.throwIfAborted();
    const value = attempt();
    if (value !== undefined) return value;
    await sleep(POLL_MS);
  }
}
