import type { ContentStore } from '../store/content';
import type { Patch } from '../workflow/patch';
import type { Scope } from '../workflow/scope';

export interface Work {
  scope: Scope;
  content: ContentStore;
  signal?: AbortSignal;
}

/** What an agent changed. Each list is sorted by path. */
export interface Changes {
  /** In the scope. */
  patch: Patch;
  /** Edits and deletions outside it. */
  outside: Patch;
  /** New files outside it. */
  strays: Patch;
  /** Edits to existing ignored files that the scope does not name. The list and the content kept are bounded. */
  ignored: Patch;
}

/** Where an agent works: a lane, or the real folder. */
export interface Workspace {
  readonly path: string;
  /** The environment for agents and proofs that run here. */
  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Durably records the state at the agent's start. `earlier` is a previous attempt's work, which captures include. */
  begin(work: Work, earlier?: Patch): Promise<void>;
  /** Compares with the state at `begin` and stores the contents. It changes nothing, and any process can repeat it. */
  capture(work: Work): Promise<Changes>;
}
