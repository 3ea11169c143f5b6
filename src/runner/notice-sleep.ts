// A journal's times are those of the clock, which runs on while the machine sleeps. That time is nobody's work.
import { isCallerDriven } from '../agents/catalog';
import { READ_EVERY_MS } from '../process/awake-time';
import type { Journal } from '../store/journal';
import type { WorkflowEvent } from '../workflow/events';
import type { Workflow } from '../workflow/state';

/** A shorter gap between two looks at the clock may be that of a busy machine. */
const SHORTEST_SLEEP_MS = 30_000;

/** Records each time that the machine slept or this process was suspended. Returns how to stop. */
export function noticeSleep(journal: Journal, onError: (error: unknown) => void): () => void {
  let awakeAt = Date.now();
  const timer = setInterval(() => {
    const idleSince = awakeAt;
    awakeAt = Date.now();
    if (awakeAt - idleSince < SHORTEST_SLEEP_MS) return;
    journal.change((workflow) => sleepEvents(workflow, idleSince)).catch(onError);
  }, READ_EVERY_MS);
  return () => clearInterval(timer);
}

function sleepEvents({ open }: Workflow, idleSince: number): WorkflowEvent[] {
  return [...open]
    .filter(({ route }) => !isCallerDriven(route.host))
    .map(({ id }) => ({ type: 'taken_over', attempt: id, idleSince, after: 'sleep' }));
}
