import type { HostName } from '../agents/catalog';
import type { HostReport } from '../agents/inspect';
import type { LanguageModel } from '../agents/run';
import { readCoordinator } from '../formats/coordinator';
import { Catalog } from '../store/catalog';
import { Store } from '../store/store';
import type { ApprovalView } from '../view/approval-view';
import type { RunOptions } from '../workflow/run-request';

export type Reply =
  /** To the terms that were on the screen last. */
  | { answer: 'yes'; view: ApprovalView }
  | { answer: 'no' }
  /** The user left the question open. */
  | { answer: 'later' }
  /** The user started the action, but is not there to answer. */
  | { answer: 'unattended' };

/** How a front end puts terms to the user. */
export interface Approver {
  /** `revise` gives the terms as they are now, with these options changed. */
  review(view: ApprovalView, revise: (options: Partial<RunOptions>) => Promise<ApprovalView>): Promise<Reply>;
  /** Options that the user has set in the front end, for every run. */
  options?(): Partial<RunOptions>;
  /** For a front end that may hold edits which are not on disk, where agents and proofs would miss them. */
  offerToSave?(repo: string): Promise<void>;
}

/** What a front end gives the actions and the runner to work with. */
export interface Engine {
  store: Store;
  catalog: Catalog;
  env: NodeJS.ProcessEnv;
  /** The folder of Baton's own bundles. */
  dist: string;
  /** What is special about the front end's process: others share it, or all that it starts is ended with it. */
  process?: 'shared' | 'ends_descendants';
  /** Absent where the caller is not the user. */
  approver?: Approver;
  /** Given by a front end that stays open after an action, to do what lets a run go on in the background. */
  goOn?: (work: () => Promise<void>) => void;
  /** Stops the work that this engine does in the foreground. */
  signal?: AbortSignal;
  /** Tells the user what they would otherwise miss, such as why nothing seems to be happening. */
  notify?: (text: string) => void;
  /** The editor's language model, which can plan when there is no agent program. */
  languageModel?: LanguageModel;
  /** Given by a front end that ends with its one command, so that the command's actions inspect each host once. */
  hostReports?: Map<HostName, HostReport>;
}

export function createEngine(options: Omit<Engine, 'store' | 'catalog'>): Engine {
  const store = new Store(options.env);
  return { ...options, store, catalog: new Catalog(store, readCoordinator) };
}
