import { hash, randomInt } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../workflow/errors';
import type { WorkflowEvent } from '../workflow/events';
import type { Workflow } from '../workflow/state';
import { suggestion } from '../workflow/words';
import { ContentStore } from './content';
import { flushFolder, namesIn, retryWhileLocked } from './files';
import { Journal, type Listener } from './journal';
import { encodeLine } from './journal-line';

type Created = Extract<WorkflowEvent, { type: 'created' }>;

const JOURNAL = /^([a-z0-9]{4,6})\.jsonl$/;
const LETTERS = 'abcdefghjkmnpqrstuvwxyz';

/** Where everything lies under `~/.baton`. Nothing is created until something is written. */
export class Store {
  readonly userHome: string;
  readonly home: string;
  readonly journalFolder: string;
  /** Agent Coordinator's documents, which Baton only reads. */
  readonly coordinatorFolder: string;
  private readonly journals = new Map<string, Journal>();

  constructor(env: NodeJS.ProcessEnv) {
    this.userHome = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || os.homedir();
    this.home = path.resolve(env.BATON_HOME || path.join(this.userHome, '.baton'));
    this.journalFolder = path.join(this.home, 'workflows');
    this.coordinatorFolder = path.join(this.userHome, '.agent-coordinator', 'workflows');
  }

  /** Holds the keys that were taken out of agent commands. */
  get keyFolder(): string {
    return path.join(this.home, 'keys');
  }

  ids(): string[] {
    return namesIn(this.journalFolder).flatMap((name) => JOURNAL.exec(name)?.[1] ?? []);
  }

  has(id: string): boolean {
    return JOURNAL.test(`${id}.jsonl`) && fs.existsSync(this.journalFile(id));
  }

  /** The shared reader and writer of a workflow's journal. */
  journal(id: string): Journal {
    if (!this.has(id)) throw new InputError(`There is no workflow "${id}".${suggestion(id, this.ids())}`);
    const journal = this.journals.get(id) ?? this.open(id);
    this.journals.set(id, journal);
    return journal;
  }

  /** Reads a journal from its start, and reports each change. */
  replay(id: string, listener: Listener): Workflow {
    const journal = this.open(id);
    journal.listen(listener);
    return journal.read();
  }

  /** Stores a new workflow, whole or not at all. */
  async create(created: Omit<Created, 'type' | 'id'>): Promise<Workflow> {
    fs.mkdirSync(this.journalFolder, { recursive: true, mode: 0o700 });
    const id = this.reserveId();
    const draft = path.join(this.dataFolder(id), 'journal.new');
    const events = [{ type: 'created', id, ...created } as const];
    fs.writeFileSync(draft, encodeLine({ revision: 1, at: Date.now(), events }), { flush: true, mode: 0o600 });
    retryWhileLocked(() => fs.renameSync(draft, this.journalFile(id)));
    await flushFolder(this.journalFolder);
    return this.journal(id).read();
  }

  remove(id: string): void {
    retryWhileLocked(() => fs.rmSync(this.journalFile(id)));
    this.journals.delete(id);
    fs.rmSync(this.dataFolder(id), { recursive: true, force: true, maxRetries: 3 });
  }

  journalFile(id: string): string {
    return path.join(this.journalFolder, `${id}.jsonl`);
  }

  /** Logs, contents and locks lie apart from the journals, so that they wake no watcher. */
  dataFolder(id: string): string {
    return path.join(this.home, 'data', id);
  }

  attemptFolder(id: string, attempt: number): string {
    return path.join(this.dataFolder(id), 'attempts', String(attempt));
  }

  /** The lock that a workflow's one runner holds. */
  lease(id: string): string {
    return path.join(this.dataFolder(id), 'runner.lock');
  }

  runnerLog(id: string): string {
    return path.join(this.dataFolder(id), 'runner.log');
  }

  content(id: string): ContentStore {
    return new ContentStore(path.join(this.dataFolder(id), 'content'));
  }

  /** Lanes, claims and the landing lock of one project folder, shared by all its workflows. */
  projectFolder(repo: string): string {
    return path.join(this.home, 'projects', shortHash(repo));
  }

  /** Marks the processes started for a workflow. The store is part of it, since ids are unique only within one. */
  processTag(id: string, purpose?: string): string {
    return `${shortHash(this.home)}/${id}/${purpose ? `${purpose}/` : ''}`;
  }

  private open(id: string): Journal {
    return new Journal(this.journalFile(id), path.join(this.dataFolder(id), 'journal.lock'));
  }

  private reserveId(): string {
    fs.mkdirSync(path.join(this.home, 'data'), { recursive: true, mode: 0o700 });
    for (;;) {
      // A leading letter keeps an id from being read as a number.
      const id = [LETTERS, ...Array<string>(4).fill(`${LETTERS}23456789`)]
        .map((set) => set[randomInt(set.length)])
        .join('');
      if (fs.mkdirSync(this.dataFolder(id), { recursive: true, mode: 0o700 }) !== undefined) return id;
    }
  }
}

const shortHash = (text: string) => hash('sha256', text).slice(0, 12);
