import path from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { isFolder } from './files';
import type { Store } from './store';

// chokidar drops a file's changes for 50 ms after it reports one, and sends no event when that time is up.
const SECOND_LOOK_MS = 70;
const RESTART_MS = 20;

export interface StoreListener {
  /** A journal or an Agent Coordinator document may have been written, added or removed. */
  changed(file: string): void;
  /** Watching has begun, or begun again in a new folder. What was written before now may not have been reported. */
  began(): void;
  failed(error: unknown): void;
}

/** Watches the folders that hold workflows, also while they do not exist. Returns the function that ends it. */
export function watchStore(store: Store, listener: StoreListener): () => Promise<unknown> {
  const watches = [store.journalFolder, store.coordinatorFolder].map((folder) => new FolderWatch(folder, listener));
  return () => Promise.all(watches.map((each) => each.close()));
}

/**
 * chokidar loses a folder that is removed, and can miss what is put in a new one. So the way down to the folder is
 * watched too, and the watch starts over when any step of it comes or goes.
 */
class FolderWatch {
  private watcher: FSWatcher;
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly folder: string,
    private readonly listener: StoreListener,
  ) {
    this.watcher = this.start();
  }

  close(): Promise<void> {
    for (const timer of this.timers.values()) clearTimeout(timer);
    return this.watcher.close();
  }

  private start(): FSWatcher {
    const { folder, listener } = this;
    const way = [folder, path.dirname(folder)];
    let top = path.resolve(folder, '..', '..');
    for (; !isFolder(top) && top !== path.dirname(top); top = path.dirname(top)) way.push(top);
    const existing = () => way.filter(isFolder).length;
    const existed = existing();
    const isInside = (file: string) => path.dirname(path.resolve(file)) === folder;
    const ignored = (file: string) => !isInside(file) && ![top, ...way].includes(path.resolve(file));

    // `atomic` would hold a removal back for 100 ms, in case the file returns.
    return watch(top, { ignored, ignoreInitial: true, atomic: false })
      .on('all', (_event, file) => isInside(file) && this.report(path.resolve(file)))
      .on(
        'raw',
        (event, name) => event === 'rename' && way.some((step) => path.basename(step) === name) && this.restart(),
      )
      .on('ready', () => (existing() === existed ? listener.began() : this.restart()))
      .on('error', (error) => listener.failed(error));
  }

  private restart(): void {
    this.later(this.folder, RESTART_MS, () => {
      void this.watcher.close();
      this.watcher = this.start();
    });
  }

  private report(file: string): void {
    this.later(file, SECOND_LOOK_MS, () => this.listener.changed(file));
    this.listener.changed(file);
  }

  private later(key: string, ms: number, work: () => void): void {
    clearTimeout(this.timers.get(key));
    this.timers.set(
      key,
      setTimeout(() => (this.timers.delete(key), work()), ms),
    );
  }
}
