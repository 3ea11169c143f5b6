import type { LanguageModel } from '../agents/run';
import { Catalog } from '../store/catalog';
import { Store } from '../store/store';

/** What a front end gives the actions and the runner to work with. */
export interface Engine {
  store: Store;
  catalog: Catalog;
  env: NodeJS.ProcessEnv;
  /** The folder of Baton's own bundles. */
  dist: string;
  /** Stops the work that this engine does in the foreground. */
  signal?: AbortSignal;
  /** Tells the user why nothing seems to be happening. */
  notify?: (text: string) => void;
  /** The editor's language model, which can plan when there is no agent program. */
  languageModel?: LanguageModel;
}

export function createEngine(options: Omit<Engine, 'store' | 'catalog'>): Engine {
  const store = new Store(options.env);
  return { ...options, store, catalog: new Catalog(store) };
}
