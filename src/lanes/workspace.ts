import type { ContentStore } from '../store/content';
import type { Patch } from '../workflow/patch';
import type { Scope } from '../workflow/scope';
import type { Access } from './sandbox/access';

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
  /** Edits to ignored files that the scope does not name, and new ones within it. The list and its content are bounded. */
  ignored: Patch;
}

/** Where an agent works: a lane, or the real folder. */
export interface Workspace {
  /** Where Baton reads its files. */
  readonly path: string;
  /** Its path as agents and commands see it: for a sealed lane, the project's own. */
  readonly seenAt: string;
  readonly isSealed: boolean;
  /** Where to read what a program wrote at a path, which may lie under a mounted folder. */
  fileOf(path: string): string;
  /** The sandbox's command line, which that of a program is appended to. Empty if there is none. */
  wrapper(access: Access, env: NodeJS.ProcessEnv): Promise<string[]>;
  /** A mounted folder cannot be removed or renamed. If a command's output shows that it tried, it gets a copy to try on. */
  copyBusyFolders(output: string, signal?: AbortSignal): Promise<boolean>;
  /** The environment for agents and proofs that run here. */
  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Durably records the state at the agent's start. `earlier` is a previous attempt's work, which captures include. */
  begin(work: Work, earlier?: Patch): Promise<void>;
  /** Compares with the state at `begin` and stores the contents. It changes nothing, and any process can repeat it. */
  capture(work: Work): Promise<Changes>;
}
