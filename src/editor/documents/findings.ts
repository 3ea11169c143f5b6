import * as vscode from 'vscode';
import { printable } from '../../view/escape';
import type { Finding } from '../../workflow/events';
import { resultOf, type Workflow } from '../../workflow/state';
import { roleOf } from '../../workflow/roles';
import { Owner, Throttle } from '../lifetime';
import { projectFile } from '../model/folders';
import type { Workflows } from '../model/workflows';
import { inertLine } from '../text';

const REST_MS = 500;
const CLEARED_AT = 'findingsClearedAt';

const { Error: ERROR, Warning, Information } = vscode.DiagnosticSeverity;
const SEVERITIES: Record<Finding['kind'], vscode.DiagnosticSeverity> = {
  defect: ERROR,
  regression_risk: Warning,
  test_gap: Warning,
  manual_check: Information,
  note: Information,
};

interface Placed extends Finding {
  repo: string;
  path: string;
  unit: string;
}

/** Findings at their lines and in Problems: those of unfinished workflows, and of the last one to finish. */
export class Findings extends Owner {
  private readonly problems = this.own(vscode.languages.createDiagnosticCollection('baton-findings'));
  private comments?: vscode.CommentController;
  private shown = '[]';
  private readonly updates = this.own(new Throttle(REST_MS, () => this.update()));

  constructor(
    private readonly workflows: Workflows,
    private readonly memory: vscode.Memento,
  ) {
    super();
    this.own(workflows.onDidChange(() => this.updates.ask()));
    this.own(new vscode.Disposable(() => this.comments?.dispose()));
  }

  /** Takes those made so far out of the editors. They stay with their units. */
  async clear(): Promise<void> {
    await this.memory.update(CLEARED_AT, Date.now());
    this.updates.ask();
  }

  private async update(): Promise<void> {
    await this.workflows.loaded;
    const here = this.workflows.here();
    const last = here.find(({ isFinished }) => isFinished);
    const findings = here
      .filter((workflow) => !workflow.isFinished || workflow === last)
      .flatMap(({ state }) => openFindings(state, this.memory.get(CLEARED_AT, 0)));
    if (JSON.stringify(findings) === this.shown) return;
    this.shown = JSON.stringify(findings);
    this.draw(findings);
  }

  private draw(findings: Placed[]): void {
    // A controller's threads go with it.
    this.comments?.dispose();
    const comments = (this.comments = vscode.comments.createCommentController('baton', 'Baton'));
    const entries = findings.flatMap(
      ({ repo, path, line = 1, kind, text, unit }): [vscode.Uri, vscode.Diagnostic[]][] => {
        const uri = projectFile(repo, path);
        if (!uri) return [];
        const index = Math.max(0, line - 1);
        const range = new vscode.Range(index, 0, index, Number.MAX_SAFE_INTEGER);
        const label = kind.replace('_', ' ');
        // A body that is a string, not Markdown, is shown as it is.
        const comment = {
          author: { name: inertLine(unit) },
          label,
          body: printable(text),
          mode: vscode.CommentMode.Preview,
        };
        const thread = comments.createCommentThread(uri, range.with({ end: range.start }), [comment]);
        thread.canReply = false;
        thread.label = 'Baton finding';
        thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
        const diagnostic = new vscode.Diagnostic(range, printable(text), SEVERITIES[kind]);
        return [[uri, [Object.assign(diagnostic, { source: `Baton ${unit}`, code: label })]]];
      },
    );
    this.problems.clear();
    this.problems.set(entries);
  }
}

/** A review's defects are closed once all its fixes are done. A test writer's findings are its checklist. */
function openFindings({ repo, units }: Workflow, since: number): Placed[] {
  const fixes = [...units.values()].filter(({ spec }) => spec.origin?.fixes);
  return [...units.values()].flatMap((unit) => {
    const findings = resultOf(unit)?.findings ?? [];
    if (findings.length === 0 || roleOf(unit.spec) === 'test_writer' || (unit.attempts.at(-1)?.end?.at ?? 0) <= since)
      return [];
    const own = fixes.filter(({ spec }) => spec.origin?.from.includes(unit.spec.unit));
    const isFixed = own.length > 0 && own.every(({ resolution }) => resolution === 'done');
    return findings.flatMap(({ path, ...finding }) =>
      path === undefined || (isFixed && finding.kind === 'defect')
        ? []
        : { ...finding, repo, path, unit: unit.spec.unit },
    );
  });
}
