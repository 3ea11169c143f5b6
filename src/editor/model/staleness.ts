import path from 'node:path';
import * as vscode from 'vscode';
import { changedScopes } from '../../actions/look/staleness';
import type { Engine } from '../../runner/engine';
import type { Fingerprint } from '../../workflow/patch';
import { scopesOverlap } from '../../workflow/scope';
import type { Workflow } from '../../workflow/state';
import { Owner, Throttle } from '../lifetime';
import { projectUri } from './folders';

const REST_MS = 200;
// Past this, matching each file against each scope costs more than looking at all the scopes.
const MOST_FILES_TO_MATCH = 20;

/** Keeps track of which proved units' files have changed, looking only when a file event or a new proof calls for it. */
export class Staleness extends Owner {
  /** Settles after the first look, before which nothing may be drawn as proved. */
  readonly known: Promise<void>;
  private readonly verdicts = new Map<string, { fingerprint: Fingerprint; changed: boolean }>();
  private readonly touched = new Set<string>();
  private readonly looks = this.own(new Throttle(REST_MS, () => this.known.then(() => this.look())));
  private watching = false;

  constructor(
    private readonly engine: Engine,
    private workflow: Workflow,
    private readonly onChange: () => void,
    private readonly onError: (error: unknown) => void,
  ) {
    super();
    this.known = this.look();
  }

  get changed(): Set<string> {
    // A verdict on an earlier proof says nothing about a later one.
    const stale = [...this.verdicts].filter(
      ([unit, { fingerprint, changed }]) => changed && this.workflow.units.get(unit)?.fingerprint === fingerprint,
    );
    return new Set(stale.map(([unit]) => unit));
  }

  follow(workflow: Workflow): void {
    this.workflow = workflow;
    this.looks.ask();
  }

  private async look(): Promise<void> {
    const files = [...this.touched];
    this.touched.clear();
    const due = [...this.workflow.units.values()].filter(
      ({ spec, fingerprint }) =>
        fingerprint &&
        (this.verdicts.get(spec.unit)?.fingerprint !== fingerprint ||
          files.length > MOST_FILES_TO_MATCH ||
          scopesOverlap(files, spec.scope, true)),
    );
    if (due.length === 0) return;
    this.watch();
    // Copied, since the journal's reader changes units in place while the files are read.
    const units = due.map((unit) => ({ ...unit }));
    try {
      const changed = await changedScopes(this.engine, this.workflow, units);
      const before = [...this.changed].join();
      for (const { spec, fingerprint } of units)
        if (fingerprint) this.verdicts.set(spec.unit, { fingerprint, changed: changed.has(spec.unit) });
      if ([...this.changed].join() !== before) this.onChange();
    } catch (error) {
      this.onError(error);
    }
  }

  private watch(): void {
    if (this.watching) return;
    this.watching = true;
    const folder = projectUri(this.workflow.repo);
    const watcher = this.own(vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '**')));
    const touch = ({ fsPath }: vscode.Uri) => {
      const file = path.relative(folder.fsPath, fsPath).replaceAll(path.sep, '/');
      if (file.startsWith('.git/')) return;
      this.touched.add(file || '.');
      this.looks.ask();
    };
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) this.own(event(touch));
  }
}
