import type { Change } from '../../checks/comparing/change';
import { compareRuns } from '../../checks/comparing/compare';
import type { CheckRun } from '../../checks/run-check';
import type { Blame } from '../../playbook/check-fixes';
import { failureKey, type CheckFailure } from '../../workflow/checks';
import type { History } from './history';

/**
 * Finds the patch that brought each failure, by halving the patches. A failure that shows with none of them in, as
 * after an edit of the user's, is nobody's.
 */
export async function blame(
  history: History,
  now: CheckRun,
  failures: CheckFailure[],
  change: Change,
): Promise<Blame[]> {
  const { command } = now;
  const untouched = await history.runWith(0, command);
  const shownBy = (ran: CheckRun, among: CheckFailure[]) => {
    const comparison = compareRuns(untouched, ran, change);
    const keys = new Set(comparison.verdict === 'worse' ? comparison.failures.map(failureKey) : []);
    return among.filter((failure) => keys.has(failureKey(failure)));
  };

  /** These failures do not show with `without` patches in, and do with `within`. */
  async function narrow(without: number, within: number, open: CheckFailure[]): Promise<Blame[]> {
    if (open.length === 0) return [];
    const step = history.steps[without];
    if (within - without <= 1) return step ? [{ unit: step.unit, command, failures: open }] : [];
    const middle = Math.floor((without + within) / 2);
    const early = shownBy(await history.runWith(middle, command), open);
    const late = open.filter((failure) => !early.includes(failure));
    return [...(await narrow(without, middle, early)), ...(await narrow(middle, within, late))];
  }
  return narrow(0, history.steps.length, shownBy(now, failures));
}
