import { ScopeObserver } from '../lanes/capture/fingerprint';
import { Project } from '../lanes/project';
import type { Workspace } from '../lanes/workspace';
import type { Playbook } from '../playbook/rules';
import type { Settings } from '../playbook/settings';
import type { Mask } from '../process/secrets';
import type { ContentStore } from '../store/content';
import { isFolder } from '../store/files';
import type { Journal } from '../store/journal';
import { readSettings } from '../store/settings';
import { Refusal } from '../workflow/errors';
import type { Place, RecordedRun } from '../workflow/events';
import { attemptOf, unitOf, type Attempt, type UnitState, type Workflow } from '../workflow/state';
import type { Sandbox } from '../workflow/sandbox';
import { KnownRuns } from './checks/known-runs';
import { LandingLine } from './checks/landing-line';
import type { Engine } from './engine';
import { HostBoard } from './scheduling/host-board';
import { maskFor } from './project/mask';
import { approvedSandbox, availableSandbox } from './project/sandbox';
import { Slots } from './commands/slots';
import { loadPlaybook } from './project/playbook';
import { Turns } from './commands/turns';
import { watchJournal } from './watch-journal';

/** Everything needed to work on one workflow in its project folder. */
export class RunContext {
  readonly id: string;
  readonly project: Project;
  readonly content: ContentStore;
  readonly hosts: HostBoard;
  readonly turns = new Turns();
  readonly line = new LandingLine(() => this.observer().stamp(['.']));
  readonly knownRuns = new KnownRuns();
  readonly commandSlots = new Slots();
  /** For agents and commands. `BATON_WORKFLOW` is how Baton knows not to start a run from inside one. */
  readonly env: NodeJS.ProcessEnv;
  private loaded: { playbook?: Playbook; settings?: Settings; sandbox?: Promise<Sandbox> } = {};

  constructor(
    readonly engine: Engine,
    readonly journal: Journal,
    readonly signal: AbortSignal = engine.signal ?? new AbortController().signal,
    /** Marks the commands that it runs, so that a new runner can end those of a dead one and no others. */
    readonly commandOwner: 'runner' | 'action' = 'action',
  ) {
    const { id, repo } = journal.read();
    this.id = id;
    const sandbox = () => approvedSandbox(this.workflow, () => this.availableSandbox);
    this.project = new Project(repo, engine.store.projectFolder(repo), engine.store.home, sandbox);
    this.content = engine.store.content(id);
    this.hosts = new HostBoard(engine.env, () => this.settings, engine);
    this.env = { ...engine.env, BATON_WORKFLOW: id };
  }

  get workflow(): Workflow {
    return this.journal.read();
  }

  // Look these up again after every wait. A journal that is replaced is read afresh, into new objects.

  attempt(id: number): Attempt {
    return attemptOf(this.workflow, id);
  }

  unit(id: string): UnitState {
    return unitOf(this.workflow, id);
  }

  /** Reads the journal first, so that a Stop from another process is not missed. */
  throwIfStopped(): void {
    this.journal.read();
    this.signal.throwIfAborted();
  }

  // Read on first use, so that a mistake in these files cannot keep Stop from working.

  get settings(): Settings {
    return (this.loaded.settings ??= readSettings(this.engine.store, this.engine.env));
  }

  get playbook(): Playbook {
    return (this.loaded.playbook ??= loadPlaybook(this.project.root, this.engine.env));
  }

  get availableSandbox(): Promise<Sandbox> {
    return (this.loaded.sandbox ??= availableSandbox(this.engine, this.project.root));
  }

  /** Made anew for each use, since the user may add a secret during a long run. */
  get mask(): Mask {
    return maskFor(this.engine, this.project.root);
  }

  workspace(place: Place): Workspace {
    return place.kind === 'lane' ? this.project.lane(place.lane) : this.project.inPlace();
  }

  /** A fresh look at the real folder's scopes. */
  observer(): ScopeObserver {
    return new ScopeObserver(this.project.root, this.engine.store.home);
  }

  outputOf = (run: RecordedRun): string => this.content.getText(run.log);
}

/** A context for an action that needs the project's folder. */
export function openRun(engine: Engine, id: string): RunContext {
  const journal = engine.store.journal(id);
  requireFolder(journal.read());
  return new RunContext(engine, journal);
}

/** Does an action's own work on a project, outside any runner, and ends it when the workflow is stopped. */
export async function untilStopped<Result>(
  engine: Engine,
  id: string,
  work: (run: RunContext) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const signal = engine.signal ? AbortSignal.any([engine.signal, stop.signal]) : stop.signal;
  const run = openRun({ ...engine, signal }, id);
  const stopWatching = watchJournal(
    run.journal,
    (error) => stop.abort(error),
    ({ events }) => {
      if (events.some(({ type }) => type === 'paused' || type === 'aborted'))
        stop.abort(new Refusal('It was stopped.'));
    },
  );
  return work(run).finally(stopWatching);
}

export function requireFolder({ id, repo }: Workflow): void {
  if (!isFolder(repo))
    throw new Refusal(`The folder ${repo} is gone. If it has moved, run: baton move ${id} NEW_FOLDER`);
}
