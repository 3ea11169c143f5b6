import { newFailuresOf, type CheckFailure, type Findings } from '../../workflow/checks';
import type { UnitSpec } from '../../workflow/plan';
import type { Attempt } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { fenced, paragraphs } from '../template';

const MOST_CHARACTERS = 6_000;

/** One line for a failure, for agents and users alike. */
export function failureLine({ kind, name, file, line }: CheckFailure): string {
  const title = clip(oneLine(name), 300);
  const test = file && !title.includes(file) ? `${title} (${file})` : title;
  switch (kind) {
    case 'test_fails':
      return `${test} fails`;
    case 'test_skipped':
      return `${test} passed, and is now skipped`;
    case 'test_not_run':
      return `${test} passed, and is no longer run`;
    case 'does_not_load':
      return `${title} does not compile or load`;
    case 'diagnostic':
      return `${file}${line === undefined ? '' : `:${line}`}: ${title}`;
    case 'command_fails':
      return `${title} fails`;
    case 'no_tests_run':
      return `${title} ran tests before, and reports none now`;
  }
}

/** Every failure is named. As many as there is room for get the lines in which the tool explains them. */
export function failuresText(failures: CheckFailure[]): string {
  let room = MOST_CHARACTERS;
  const entries = failures.map((failure) => {
    const { detail = '' } = failure;
    room -= detail.length;
    return detail && room >= 0 ? `${failureLine(failure)}\n${detail.replace(/^/gm, '    ')}` : failureLine(failure);
  });
  return entries.join('\n');
}

function findingsText(findings: Findings[]): string {
  return paragraphs(...findings.map(({ command, failures }) => `\`${command}\`:\n${fenced(failuresText(failures))}`));
}

export function failuresToMend({ origin }: UnitSpec): string {
  return findingsText(origin?.mends ?? []);
}

/** What goes back to whoever made a patch that the checks refused. Nothing if they did not. */
export function checksFeedback({ checks = [] }: Attempt): string | undefined {
  const findings = checks.map((result) => ({ command: result.command, failures: newFailuresOf(result) }));
  const worse = findings.filter(({ failures }) => failures.length > 0);
  if (worse.length === 0) return undefined;
  const rule = 'Mend the code. Change a test only where the goal changes what it should expect, and never skip one.';
  return paragraphs(findingsText(worse), rule);
}
