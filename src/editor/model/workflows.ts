import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Engine } from '../../runner/engine';
import { watchStore } from '../../store/watcher';
import type { Need } from '../../view/needs';
import type { WorkflowView } from '../../view/workflow-view';
import { InputError, messageOf } from '../../workflow/errors';
import { Owner, Throttle } from '../lifetime';
import { isWithin, projectFolders } from './folders';
import { LiveWorkflow } from './live-workflow';

const READ_REST_MS = 20;
const SLICE_MS = 10;
const TICK_MS = 500;
const ADOPTED = 'adoptedWorkflows';

/** Every stored workflow, kept up to date. It does nothing while no file changes and no runner lives. */
export class Workflows extends Owner {
  /** Settles when all that was stored at start-up has been read. */
  readonly loaded: Promise<void>;
  /** The cause for each file that cannot be read. */
  readonly unreadable = new Map<string, string>();
  private readonly byFile = new Map<string, LiveWorkflow>();
  private readonly written = new Set<string>();
  private readonly reads = this.own(new Throttle(READ_REST_MS, () => this.readWritten()));
  private readonly changes = this.own(new vscode.EventEmitter<string>());
  private readonly ticks = this.own(new vscode.EventEmitter<void>());
  private folders = projectFolders();
  private ticker?: NodeJS.Timeout;

  /** Fires with the id of a workflow that has changed, come or gone; with no id if only the list has. */
  readonly onDidChange = this.changes.event;
  /** Fires twice a second while any runner lives. */
  readonly onDidTick = this.ticks.event;

  constructor(
    private readonly engine: Engine,
    private readonly memory: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {
    super();
    this.loaded = nextTurn().then(() => this.readAll());
    const stopWatching = watchStore(engine.store, {
      changed: (file) => (this.written.add(file), this.reads.ask()),
      began: () => void this.loaded.then(() => this.readAll()),
      failed: (error) => log.error(`The store cannot be watched: ${messageOf(error)}`),
    });
    this.own(new vscode.Disposable(stopWatching));
    this.own(vscode.workspace.onDidChangeWorkspaceFolders(() => void this.refresh()));
  }

  /** The newest first. */
  all(): LiveWorkflow[] {
    return [...this.byFile.values()].sort((a, b) => b.summary.created_at - a.summary.created_at);
  }

  /** Those of this window: of its folders, or started from it. An original gives way to its approved continuation. */
  here(): LiveWorkflow[] {
    const adopted = new Set(this.memory.get<string[]>(ADOPTED));
    const all = this.all();
    const continued = new Set(all.map(({ state }) => state.approval && state.phase !== 'aborted' && state.continues));
    return all.filter(
      ({ summary: { id, repo } }) =>
        !continued.has(id) && (adopted.has(id) || this.folders.some((folder) => isWithin(folder.repo, repo))),
    );
  }

  /** The views of this window's unfinished workflows. */
  unfinished(): Promise<WorkflowView[]> {
    return Promise.all(this.here().flatMap((workflow) => (workflow.isFinished ? [] : workflow.view())));
  }

  async needs(): Promise<{ workflow: WorkflowView; need: Need }[]> {
    return (await this.unfinished()).flatMap((workflow) => workflow.needs.map((need) => ({ workflow, need })));
  }

  find(id: string): LiveWorkflow | undefined {
    const own = this.byFile.get(this.engine.store.journalFile(id));
    return own ?? [...this.byFile.values()].find(({ state }) => state.id === id);
  }

  /** A workflow as it is on disk now, without waiting for the watcher. */
  get(id: string): LiveWorkflow {
    if (this.engine.store.has(id)) this.read(this.engine.store.journalFile(id));
    const workflow = this.find(id);
    if (workflow) return workflow;
    throw new InputError(this.unreadable.get(this.engine.store.journalFile(id)) ?? `There is no workflow "${id}".`);
  }

  /** Counts a workflow as this window's, wherever its folder is. */
  async adopt(id: string): Promise<void> {
    const workflow = this.get(id);
    if (this.here().includes(workflow)) return;
    await this.memory.update(ADOPTED, [
      ...this.memory.get<string[]>(ADOPTED, []).filter((each) => this.find(each)),
      id,
    ]);
    this.changes.fire(id);
  }

  /** Looks at everything afresh. */
  async refresh(): Promise<void> {
    this.folders = projectFolders();
    await this.readAll();
    for (const workflow of this.byFile.values()) {
      workflow.dispose();
      workflow.refresh();
    }
  }

  override dispose(): void {
    clearInterval(this.ticker);
    for (const workflow of this.byFile.values()) workflow.dispose();
    super.dispose();
  }

  private async readAll(): Promise<void> {
    let restedAt = performance.now();
    for (const file of new Set([...this.stored(), ...this.byFile.keys(), ...this.unreadable.keys()])) {
      this.read(file);
      if (performance.now() - restedAt < SLICE_MS) continue;
      await nextTurn();
      restedAt = performance.now();
    }
  }

  private stored(): string[] {
    try {
      return this.engine.catalog.files();
    } catch (error) {
      this.unreadable.set(this.engine.store.home, messageOf(error));
      return [];
    }
  }

  private readWritten(): void {
    const written = [...this.written];
    this.written.clear();
    const isKnown = (file: string) => this.byFile.has(file) || this.unreadable.has(file);
    // The catalog tells a new workflow from a temporary file beside it.
    const stored = new Set(written.every(isKnown) ? [] : this.stored());
    for (const file of written) if (isKnown(file) || stored.has(file)) this.read(file);
  }

  private read(file: string): void {
    const entry = fs.existsSync(file) ? this.engine.catalog.read(file) : undefined;
    const known = this.byFile.get(file);
    const cause = this.unreadable.get(file);
    this.unreadable.delete(file);
    if (entry && 'workflow' in entry) {
      if (known) return known.follow(entry.workflow);
      const announce = () => this.announce(added);
      const added = new LiveWorkflow(this.engine, entry.workflow, announce, (error) =>
        this.log.error(messageOf(error)),
      );
      this.byFile.set(file, added);
      return announce();
    }
    known?.dispose();
    this.byFile.delete(file);
    if (entry) this.unreadable.set(file, entry.error);
    if (known || cause !== entry?.error) this.changes.fire(known?.state.id ?? '');
  }

  private announce({ busy, state }: LiveWorkflow): void {
    if (busy) this.ticker ??= setInterval(() => this.tick(), TICK_MS);
    this.changes.fire(state.id);
  }

  private tick(): void {
    const running = [...this.byFile].filter(([, { busy }]) => busy);
    for (const [file, workflow] of running) {
      // A runner's last change may still be on its way through the watcher.
      this.read(file);
      workflow.tick();
    }
    this.ticks.fire();
    if (running.length > 0) return;
    clearInterval(this.ticker);
    this.ticker = undefined;
  }
}
