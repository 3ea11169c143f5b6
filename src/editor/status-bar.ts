import * as vscode from 'vscode';
import { checkViews } from '../view/checks';
import { isTickedOff, workflowLook } from '../view/labels';
import { count } from '../workflow/words';
import { Owner, Throttle } from './lifetime';
import type { Workflows } from './model/workflows';
import { dotted, inertLine } from './text';

const REST_MS = 200;

/** The progress of the workflow that matters most now, and whether anything needs the user. */
export class StatusBar extends Owner {
  private readonly item = this.own(vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left));
  /** A finished workflow stays in sight only in the window that saw it unfinished. */
  private lastShown?: string;

  constructor(private readonly workflows: Workflows) {
    super();
    this.item.name = 'Baton';
    const updates = this.own(new Throttle(REST_MS, () => this.update()));
    this.own(workflows.onDidChange(() => updates.ask()));
  }

  private async update(): Promise<void> {
    const { item, workflows } = this;
    await workflows.loaded;
    const needs = (await workflows.needs()).length;
    const here = workflows.here();
    const candidates = here.filter(
      ({ isFinished, summary }) => summary.id === this.lastShown || (!isFinished && !isTickedOff(summary)),
    );
    // So a run that has just completed stays in sight, and an old draft does not take its place.
    const latest = candidates.toSorted((a, b) => b.summary.updated_at - a.summary.updated_at)[0];
    const shown = here.find(({ busy }) => busy) ?? latest;
    this.lastShown = shown?.state.id;
    if (!shown) return item.hide();

    const { id, title, status, progress } = shown.summary;
    const look = workflowLook(shown.summary);
    const icon = shown.busy ? 'sync~spin' : needs > 0 ? 'bell-dot' : status === 'active' ? 'edit' : look.icon;
    const fraction = progress.total > 0 ? `${progress.done}/${progress.total}` : shown.busy ? 'planning' : '';
    const needsYou = needs > 0 && count(needs, 'needs you', 'need you');
    const words = dotted(`Baton: ${inertLine(title, 80)}`, look.label, fraction, needsYou);
    item.text = dotted(`$(${icon}) Baton ${fraction}`.trim(), needsYou);
    const checks = checkViews(shown.state).map(({ command, summary }) =>
      inertLine(`Check ${command}: ${summary}`, 200),
    );
    item.tooltip = [words, ...checks].join('\n');
    item.accessibilityInformation = { label: words };
    item.command =
      needs > 0 ? 'baton.workflows.focus' : { title: 'Show Graph', command: 'baton.showGraph', arguments: [{ id }] };
    item.show();
  }
}
