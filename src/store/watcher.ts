import path from 'node:path';
import { watch } from 'chokidar';
import type { Store } from './store';

// chokidar drops a file's changes for 50 ms after it reports one, and sends no event when that time is up.
const SECOND_LOOK_MS = 70;

export interface StoreListener {
  /** A journal or an Agent Coordinator document may have been written, added or removed. */
  changed(file: string): void;
  /** Watching has begun. What was written before now is not reported. */
  ready(): void;
  failed(error: unknown): void;
}

/** Watches the folders that hold workflows, also while they do not exist. Returns the function that ends it. */
export function watchStore(store: Store, listener: StoreListener): () => Promise<void> {
  const folders = [store.journalFolder, store.coordinatorFolder];
  const secondLooks = new Map<string, NodeJS.Timeout>();

  function report(file: string): void {
    if (!folders.includes(path.dirname(file))) return;
    clearTimeout(secondLooks.get(file));
    const lookAgain = () => (secondLooks.delete(file), listener.changed(file));
    secondLooks.set(file, setTimeout(lookAgain, SECOND_LOOK_MS));
    listener.changed(file);
  }

  // `atomic` would hold a removal back for 100 ms, in case the file returns.
  const watcher = watch(folders, { depth: 0, ignoreInitial: true, atomic: false })
    .on('all', (_event, file) => report(file))
    .on('ready', () => listener.ready())
    .on('error', (error) => listener.failed(error));

  return () => {
    for (const timer of secondLooks.values()) clearTimeout(timer);
    return watcher.close();
  };
}
