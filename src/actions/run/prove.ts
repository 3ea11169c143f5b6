import { hasChangedFolder, unapprovedChecks } from '../../playbook/checks';
import { isResolved, provableUnits } from '../../playbook/closeout';
import { closingEvents } from '../../runner/closeout/closeout';
import { recheck } from '../../runner/closeout/recheck';
import { reprove } from '../../runner/closeout/reprove';
import { untilStopped } from '../../runner/run-context';
import { leaveProject } from '../../runner/scheduling/claims';
import { isRunnerAlive } from '../../store/lease';
import { reasonText } from '../../view/reasons';
import { newFailuresOf } from '../../workflow/checks';
import { Refusal } from '../../workflow/errors';
import { missingApproval } from '../../workflow/readiness';
import { unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { SLOW_CHANGE, action, change, onUnit, onWorkflow } from '../action';
import { ownWorkflow } from '../refusals';

/** Runs the proofs of done units, or of one, on the user's folder as it is. With all of them, the checks run too, and that is a closeout. */
export const prove = action(
  { ...onWorkflow, unit: onUnit.unit.optional().describe('Prove only this unit') },
  (engine, { id, unit }) =>
    untilStopped(engine, ownWorkflow(engine, id).id, async (run) => {
      const units = unitsToProve(run.workflow, unit);
      const [unapproved] = units.flatMap(({ spec }) => missingApproval(run.workflow, spec) ?? []);
      if (unapproved) throw new Refusal(reasonText(unapproved));

      await reprove(run, units);
      if (units.length === provableUnits(run.workflow).length) await recheck(run, 'prove');
      await change(engine, { id }, (workflow) => {
        const isLeftToClose = isResolved(workflow) && workflow.phase !== 'aborted' && !isRunnerAlive(engine, workflow);
        return isLeftToClose ? closingEvents(workflow, units) : [];
      });
      if (run.workflow.phase === 'completed') await leaveProject(run);
      const failed = units.map(({ spec }) => spec.unit).filter((each) => run.unit(each).proof?.verdict !== 'holds');
      const worse = run.workflow.checks.flatMap(({ command, now }) => (newFailuresOf(now).length > 0 ? command : []));
      return { id, proved: units.length - failed.length, failed, failed_checks: worse };
    }),
  {
    ...SLOW_CHANGE,
    approval(engine, { id, unit }) {
      const workflow = ownWorkflow(engine, id);
      const units = unitsToProve(workflow, unit);
      const isApproved = workflow.approval && units.every(({ spec }) => !missingApproval(workflow, spec));
      const lacksChecks = hasChangedFolder(workflow) && unapprovedChecks(workflow).length > 0;
      return isApproved && !lacksChecks ? undefined : { id, units: { kind: 'none' } };
    },
  },
);

function unitsToProve(workflow: Workflow, id: string | undefined): UnitState[] {
  if (id === undefined) return provableUnits(workflow);
  const unit = unitOf(workflow, id);
  if (provableUnits(workflow).includes(unit)) return [unit];
  throw new Refusal(`Unit "${id}" has no proof to run: it is not done, or has no proof command.`);
}
