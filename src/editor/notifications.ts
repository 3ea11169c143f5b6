import path from 'node:path';
import * as vscode from 'vscode';
import { hasTasksToTick } from '../view/plan-file';
import { changesInFolder } from '../workflow/changes';
import { proofStatusOf } from '../workflow/proof-status';
import { isOnlyAnswered, type DatedPatch, type Workflow } from '../workflow/state';
import { count, listed } from '../workflow/words';
import { tell } from './commands/ask';
import { settings } from './engine';
import { Owner, Throttle } from './lifetime';
import { projectUri, unsavedIn } from './model/folders';
import type { LiveWorkflow } from './model/live-workflow';
import type { Workflows } from './model/workflows';

// Needs that arise this close together share a notification.
const REST_MS = 1500;

interface Seen {
  /** Its changes in the real folder. */
  patches: DatedPatch[];
  isCompleted: boolean;
  needs: Set<string>;
}

/** Tells of completion, of new needs while the view is hidden, and of a landing or an undo under an unsaved editor. Each once. */
export class Notifications extends Owner {
  private readonly openedAt = Date.now();
  private seen?: Map<string, Seen>;

  constructor(
    private readonly workflows: Workflows,
    private readonly isViewVisible: () => boolean,
    private readonly isWatched: (id: string) => boolean,
  ) {
    super();
    const updates = this.own(new Throttle(REST_MS, () => this.update()));
    this.own(workflows.onDidChange(() => updates.ask()));
    updates.ask();
  }

  private async update(): Promise<void> {
    await this.workflows.loaded;
    const needs = await this.workflows.needs();
    const here = this.workflows.here();
    const before = this.seen;
    this.seen = new Map(
      here.map(({ summary: { id, status }, state }) => {
        const own = needs.filter(({ workflow }) => workflow.id === id).map(({ need }) => need.id);
        const patches = [...state.units.values()].flatMap(changesInFolder);
        return [id, { patches, isCompleted: status === 'completed', needs: new Set(own) }];
      }),
    );
    // How things stood when the window opened is in the view already.
    if (!before) return;
    for (const { state } of here)
      warnOfUnsaved(state, before.get(state.id)?.patches ?? [], this.seen.get(state.id)?.patches ?? []);

    // One that comes with a newly added folder may have been completed long ago.
    const justCompleted = ({ summary: { id, status, updated_at } }: LiveWorkflow) =>
      status === 'completed' && !before.get(id)?.isCompleted && updated_at >= this.openedAt;
    const notifies = settings().get('notifications');
    for (const workflow of here.filter(justCompleted)) {
      const { id } = workflow.state;
      // The report is all that a diagnosis makes. It is not put in front of someone who has turned to other work.
      if (!workflow.changesFiles && this.isWatched(id)) void vscode.commands.executeCommand('baton.readReport', { id });
      else if (notifies) tellCompleted(workflow);
    }
    const fresh = needs.filter(
      ({ workflow, need }) =>
        workflow.status !== 'draft' && !need.expected && !before.get(workflow.id)?.needs.has(need.id),
    );
    if (!notifies || fresh.length === 0 || this.isViewVisible()) return;
    const names = fresh.map(({ need: { title, unit } }) => (unit === undefined ? title : `${title} (${unit})`));
    tell('warning', `Baton needs you: ${listed(names, 3)}.`, {
      Show: ['baton.workflows.focus'],
      'Turn Off': ['workbench.action.openSettings', '@id:baton.notifications'],
    });
  }
}

function tellCompleted({ summary: { id, title, progress }, state, changesFiles }: LiveWorkflow): void {
  const weak = [...state.units.values()].filter((unit) => proofStatusOf(unit, false) === 'weak').length;
  if (isOnlyAnswered(state)) return;
  const doubt = weak > 0 ? `, ${weak} with a weak proof` : '';
  tell(weak > 0 ? 'warning' : 'info', `"${title}" is completed: ${count(progress.done, 'unit')} done${doubt}.`, {
    ...(changesFiles && { 'Show Changes': ['baton.diff', { id }] }),
    ...(changesFiles && { Commit: ['baton.commit', { id }] }),
    ...(hasTasksToTick(state) && { 'Tick Off Tasks': ['baton.tickOff', { id }] }),
    'Show Report': ['baton.readReport', { id }],
  });
}

/** VS Code keeps an unsaved editor as it is when its file changes, and would say so only at the next save. */
function warnOfUnsaved({ repo, units }: Workflow, before: DatedPatch[], now: DatedPatch[]): void {
  const unsaved = unsavedIn(repo);
  if (unsaved.length === 0) return;
  const warn = (patches: DatedPatch[], text: (names: string) => string) => {
    const folder = projectUri(repo);
    const paths = new Set(
      patches.flatMap(({ files }) => files.map((file) => vscode.Uri.joinPath(folder, file).fsPath)),
    );
    const documents = unsaved.filter(({ uri }) => paths.has(uri.fsPath));
    const [first] = documents;
    const names = listed(documents.map(({ fileName }) => path.basename(fileName)));
    if (first) tell('warning', text(names), { Compare: ['workbench.files.action.compareWithSaved', first.uri] });
  };
  const notIn = (others: DatedPatch[]) => {
    const revisions = new Set(others.map(({ revision }) => revision));
    return ({ revision }: DatedPatch) => !revisions.has(revision);
  };
  const all = [...units.values()];
  warn(
    all.flatMap(({ landed }) => landed).filter(notIn(before)),
    (names) => `A change has landed in ${names}. Your unsaved edits are still in the editor, without it.`,
  );
  if (!all.some(({ hold }) => hold?.kind === 'undone')) return;
  warn(
    before.filter(notIn(now)),
    (names) => `A change was undone in ${names}. Your unsaved editor still has it, and saving would bring it back.`,
  );
}
