import { isResolved, provableUnits } from '../../playbook/closeout';
import { missingApproval, readyUnits } from '../../workflow/readiness';
import { isInlineClaim, type UnitState, type Workflow } from '../../workflow/state';
import type { RunContext } from '../run-context';
import { reprove } from './reprove';

/**
 * The proofs that a runner runs when it has nothing left to do. Any change to the workflow meanwhile makes it look for
 * work again. If it finds none, the proofs that have just held need not run a second time.
 */
export class ClosingProofs {
  private last = { workDone: -1, units: new Set<string>() };

  /** Returns the units whose proofs have seen the folder with all the work in it. */
  async run(run: RunContext): Promise<UnitState[]> {
    const due = proofsDue(run.workflow);
    const workDone = amountOfWork(run.workflow);
    const alreadyRun = workDone === this.last.workDone ? this.last.units : new Set();
    const hasJustHeld = ({ spec, proof, proofDue }: UnitState) =>
      alreadyRun.has(spec.unit) && proof?.verdict === 'holds' && !proofDue;
    const toRun = due.filter((unit) => !hasJustHeld(unit));
    await reprove(run, toRun);
    this.last = { workDone, units: new Set(due.map(({ spec }) => spec.unit)) };
    return due;
  }
}

/** Grows with each attempt, landing and undo, which are all the ways in which a workflow changes the folder. */
const amountOfWork = ({ attempts, landings }: Workflow) => attempts.length + landings.size;

/** All of them after a run or at closeout. Otherwise only those that are still owed. */
function proofsDue(workflow: Workflow): UnitState[] {
  if (!workflow.approval) return [];
  const provesAll = workflow.phase === 'running' || isResolved(workflow);
  const due = provableUnits(workflow).filter(
    (unit) => (provesAll || unit.proofDue) && !missingApproval(workflow, unit.spec),
  );
  const canWait = isBetweenInlineUnits(workflow) && expectedMs(due) > MOST_MS_BETWEEN_UNITS;
  return canWait ? due.filter(({ proofDue }) => proofDue !== 'later_landing') : due;
}

// Each landing makes every earlier proof due. Running them all after each inline unit would take time that grows with
// the square of the plan. So beyond this much they stay stale until no unit is ready.
const MOST_MS_BETWEEN_UNITS = 2000;
/** What Baton itself spends on each proof. */
const OVERHEAD_MS = 30;

function isBetweenInlineUnits(workflow: Workflow): boolean {
  const last = workflow.attempts.at(-1);
  const [ready] = readyUnits(workflow);
  return workflow.phase === 'settling' && last !== undefined && isInlineClaim(last) && ready !== undefined;
}

function expectedMs(units: UnitState[]): number {
  const times = units.map(({ proof }) => OVERHEAD_MS + (proof?.positive?.ms ?? 0) + (proof?.negative?.ms ?? 0));
  return times.reduce((sum, ms) => sum + ms, 0);
}
