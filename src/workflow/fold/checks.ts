// How events change what is known of the project's checks.
import { newFailuresOf, type CheckResult, type CheckState } from '../checks';
import type { WorkflowEvent } from '../events';
import type { Workflow } from '../state';

/** What is known of a check that stays on the list is kept. */
export function setChecks(workflow: Workflow, commands: string[]): void {
  const known = new Map(workflow.checks.map((check) => [check.command, check]));
  workflow.checks = commands.map((command): CheckState => known.get(command) ?? { command, pace: 'quick' });
}

export function noteResults({ checks }: Workflow, event: Extract<WorkflowEvent, { type: 'checks_ran' }>): void {
  for (const check of checks) {
    const isAbout = ({ command }: { command: string }) => command === check.command;
    const result = event.results.find(isAbout);
    if (!result) continue;
    check[event.when] = result;
    if (event.oldTests) check.oldTests = event.oldTests.find(isAbout)?.failures;
  }
}

export function noteSlow({ checks }: Workflow, command: string): void {
  for (const check of checks) if (check.command === command) check.pace = 'slow';
}

/** The folder has changed. `results` are those that judged the change; a slow check has to see all changes together. */
export function noteChange({ checks }: Workflow, results: CheckResult[] = []): void {
  for (const check of checks) {
    check.now = check.pace === 'quick' ? results.find(({ command }) => command === check.command) : undefined;
  }
}

/** The user may have worked on for days before they ask for more. What they broke meanwhile is not the new work's. */
export function forgetBaselines({ checks }: Workflow): void {
  for (const check of checks)
    if (check.pace === 'quick' && newFailuresOf(check.now).length === 0) check.before = undefined;
}
