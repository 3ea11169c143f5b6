import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import { workflowSummary, type WorkflowSummary } from '../view/workflow-view';
import { orElse } from '../workflow/errors';
import type { Catalog } from './catalog';
import { fileStamp, readText } from './files';
import { lockHolder } from './lock';
import type { Store } from './store';

export type Listing = WorkflowSummary | { file: string; error: string };

/** By the stamp of the file that each was derived from. */
type Remembered = Record<string, WorkflowSummary | undefined>;

/**
 * A summary of every workflow. Those at rest are remembered in a file, so that listing them does not take longer as
 * their histories grow. That file is only a cache: if it is lost, torn or cannot be written, the journals are read.
 */
export function storedSummaries(store: Store, catalog: Catalog): Listing[] {
  const cache = path.join(store.home, 'summaries.json');
  const stored = readText(cache);
  const known = orElse(() => JSON.parse(stored ?? '') as Remembered, {});
  const remembered: Remembered = {};

  const listings = catalog.files().map((file): Listing => {
    const key = [version, file, fileStamp(file)].join();
    if (known[key]) return (remembered[key] = known[key]);
    const entry = catalog.read(file);
    if ('error' in entry) return entry;
    const { id, source, status } = entry.workflow;
    if (source === 'baton' && status === 'active')
      return workflowSummary(entry.workflow, lockHolder(store.lease(id)) !== undefined);
    return (remembered[key] = workflowSummary(entry.workflow, false));
  });

  const text = JSON.stringify(remembered);
  if (text !== stored) orElse(() => fs.writeFileSync(cache, text), undefined);
  return listings;
}
