import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import { workflowSummary, type WorkflowSummary } from '../view/workflow-view';
import { orElse } from '../workflow/errors';
import { wantsRunner } from '../workflow/state';
import type { Catalog } from './catalog';
import { fileStamp, readText } from './files';
import { isRunnerAlive } from './lease';
import type { Store } from './store';

export type Listing = WorkflowSummary | { file: string; error: string };

/** By the stamp of the file that each was derived from. */
type Remembered = Record<string, WorkflowSummary | undefined>;

/** Every workflow, the newest first, then the files that cannot be read. */
export function listings(store: Store, catalog: Catalog): Listing[] {
  const createdAt = (listing: Listing) => ('id' in listing ? listing.created_at : 0);
  return storedSummaries(store, catalog).sort((a, b) => createdAt(b) - createdAt(a));
}

/**
 * A summary of every workflow. Those at rest are remembered in a file, so that listing them does not take longer as
 * their histories grow. That file is only a cache: if it is lost, torn or cannot be written, the journals are read.
 */
function storedSummaries(store: Store, catalog: Catalog): Listing[] {
  const cache = path.join(store.home, 'summaries.json');
  const stored = readText(cache);
  const known = orElse(() => JSON.parse(stored ?? '') as Remembered, {});
  const remembered: Remembered = {};

  const summaries = catalog.files().map((file): Listing => {
    const key = [version, file, fileStamp(file)].join();
    if (known[key]) return (remembered[key] = known[key]);
    const entry = catalog.read(file);
    if ('error' in entry) return entry;
    const { workflow } = entry;
    if (wantsRunner(workflow)) return workflowSummary(workflow, isRunnerAlive({ store }, workflow));
    return (remembered[key] = workflowSummary(workflow, false));
  });

  const text = JSON.stringify(remembered);
  if (text !== stored) orElse(() => fs.writeFileSync(cache, text), undefined);
  return summaries;
}
