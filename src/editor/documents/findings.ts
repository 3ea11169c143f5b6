import * as vscode from 'vscode';
import { openFindings } from '../../playbook/threads';
import { printable } from '../../view/escape';
import type { Finding } from '../../workflow/events';
import { Owner, Throttle } from '../lifetime';
import { projectFile } from '../model/folders';
import type { LiveWorkflow } from '../model/live-workflow';
import type { Workflows } from '../model/workflows';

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

type Placed = Finding & { repo: string; unit: string };

/** Open findings in Problems. Their threads are drawn by `Threads`. */
export class Findings extends Owner {
  private readonly problems = this.own(vscode.languages.createDiagnosticCollection('baton-findings'));
  private readonly cleared = this.own(new vscode.EventEmitter<void>());
  private readonly updates = this.own(new Throttle(REST_MS, () => this.update()));
  private shown = '[]';
  readonly onDidClear = this.cleared.event;

  constructor(
    private readonly workflows: Workflows,
    private readonly memory: vscode.Memento,
  ) {
    super();
    this.own(workflows.onDidChange(() => this.updates.ask()));
  }

  get clearedAt(): number {
    return this.memory.get(CLEARED_AT, 0);
  }

  /** Those whose findings still matter: the unfinished ones, and the last to finish. */
  workflowsInView(): LiveWorkflow[] {
    const here = this.workflows.here();
    const last = here.find(({ isFinished }) => isFinished);
    return here.filter((workflow) => !workflow.isFinished || workflow === last);
  }

  /** Takes those made so far out of the editors. They stay with their units. */
  async clear(): Promise<void> {
    await this.memory.update(CLEARED_AT, Date.now());
    this.updates.ask();
    this.cleared.fire();
  }

  private async update(): Promise<void> {
    await this.workflows.loaded;
    const findings = this.workflowsInView().flatMap(({ state }) =>
      openFindings(state)
        .filter(({ madeAt }) => madeAt > this.clearedAt)
        .map((finding) => ({ ...finding, repo: state.repo })),
    );
    if (JSON.stringify(findings) === this.shown) return;
    this.shown = JSON.stringify(findings);
    this.problems.clear();
    this.problems.set(findings.flatMap(problemOf));
  }
}

function problemOf({ repo, path, line = 1, kind, text, unit }: Placed): [vscode.Uri, vscode.Diagnostic[]][] {
  const uri = path === undefined ? undefined : projectFile(repo, path);
  if (!uri) return [];
  const index = Math.max(0, line - 1);
  const range = new vscode.Range(index, 0, index, Number.MAX_SAFE_INTEGER);
  const diagnostic = new vscode.Diagnostic(range, printable(text), SEVERITIES[kind]);
  return [[uri, [Object.assign(diagnostic, { source: `Baton ${unit}`, code: kind.replace('_', ' ') })]]];
}
