// Work that the caller does in the real folder. It goes through the same phases and gates as an agent's.
import { CALLER } from '../../agents/catalog';
import { tierOf } from '../../playbook/routing';
import { stdinFile } from '../../process/launch';
import { advance, carryOut } from '../../runner/attempt/advance';
import { missingSkills } from '../../runner/project/playbook';
import { untilStopped, type RunContext } from '../../runner/run-context';
import { claim as claimInProject } from '../../runner/scheduling/claims';
import { readText } from '../../store/files';
import { holderText, reasonText } from '../../view/reasons';
import { Refusal } from '../../workflow/errors';
import { readyUnits, standingOf } from '../../workflow/readiness';
import { roleOf } from '../../workflow/roles';
import { isInlineClaim, unitOf, type Attempt, type UnitState, type Workflow } from '../../workflow/state';
import { SLOW_CHANGE, action, onUnit, onWorkflow } from '../action';
import { viewOf } from '../look/observe';
import { refuseIfAborted } from '../refusals';

export const onClaim = { ...onWorkflow, unit: onUnit.unit.optional().describe('Defaults to the unit that is claimed') };

const inlineClaim = ({ open }: Workflow) => [...open].find(isInlineClaim);

/** The unit to work on: the one that is claimed, else the first that is ready. With none, why not. */
export const next = action(onWorkflow, async (engine, { id }) => {
  const view = await viewOf(engine, id);
  const claimed = inlineClaim(engine.catalog.workflow(id))?.task;
  const unit = view.units.find((each) => each.unit === (claimed ?? view.ready[0]));
  return {
    id,
    status: view.status,
    unit: unit?.unit ?? null,
    role: unit?.role,
    goal: unit?.goal,
    scope: unit?.scope,
    claimed: claimed !== undefined,
    needs: view.needs,
  };
});

/** Claims a unit to be done in the real folder by the caller, and returns its brief. Claiming it again returns the same. */
export const claim = action(
  { ...onWorkflow, unit: onUnit.unit.optional().describe('Defaults to the next unit') },
  (engine, { id, unit }) =>
    untilStopped(engine, id, async (run) => {
      const known = inlineClaim(run.workflow);
      const attempt = known && (unit ?? known.task) === known.task ? known : await newClaim(run, unit);
      return { id, unit: attempt.task, brief: briefOf(run, attempt) };
    }),
  { ...SLOW_CHANGE, approval: (_, { id }) => ({ id, units: { kind: 'none' } }) },
);

async function newClaim(run: RunContext, unit: string | undefined): Promise<Attempt> {
  const claimed = await claimInProject(run, (workflow, occupancy) => {
    const { spec } = claimable(run, workflow, unit);
    const holder = occupancy.obstacle(spec, true);
    if (holder) throw new Refusal(`Inline work goes one unit at a time. It waits for ${holderText(holder)}.`);
    const route = { host: CALLER, tier: tierOf(spec, workflow.plan.budget).tier, why: ['It was claimed inline.'] };
    const attempt = workflow.attempts.length + 1;
    const [task, role, slot] = [spec.unit, roleOf(spec), occupancy.freeSlot()];
    return [{ type: 'claimed', attempt, task, role, route, place: { kind: 'in_place' }, slot }];
  });
  const { id } = claimOn(claimed, unit);
  await advance(run, id);
  const cutShort = run.attempt(id).agent?.cutShort;
  if (!cutShort) return run.attempt(id);
  await carryOut(run, id);
  throw new Refusal(reasonText(cutShort));
}

function claimable(run: RunContext, workflow: Workflow, id: string | undefined): UnitState {
  refuseIfAborted(workflow);
  const [unit] = id === undefined ? readyUnits(workflow) : [unitOf(workflow, id)];
  if (!unit) throw new Refusal(`No unit of workflow ${workflow.id} is ready.`);
  const { status, reason } = standingOf(workflow, unit);
  if (status !== 'ready') {
    const why = reason ? reasonText(reason) : '';
    throw new Refusal(`Unit "${unit.spec.unit}" cannot be claimed: its status is ${status}. ${why}`.trim());
  }
  const lacking = missingSkills(unit.spec.skills_required, run.playbook);
  if (lacking) throw new Refusal(reasonText(lacking));
  return unit;
}

export function claimOn(workflow: Workflow, id: string | undefined): Attempt {
  const attempt = inlineClaim(workflow);
  if (attempt && (id === undefined || attempt.task === unitOf(workflow, id).spec.unit)) return attempt;
  throw new Refusal(
    id === undefined
      ? `No unit of workflow ${workflow.id} is claimed inline.`
      : `Unit "${id}" is not claimed inline. Claim it first.`,
  );
}

export const folderOf = ({ engine, id }: RunContext, attempt: Attempt) => engine.store.attemptFolder(id, attempt.id);

/** The brief is written last, so a claim that has one also has a whole snapshot. */
export const storedBrief = (run: RunContext, attempt: Attempt) => readText(stdinFile(folderOf(run, attempt)));

export function briefOf(run: RunContext, attempt: Attempt): string {
  const brief = storedBrief(run, attempt);
  if (brief !== undefined) return brief;
  throw new Refusal(
    `The claim on "${attempt.task}" has no snapshot yet. If it was interrupted, release it and claim it again.`,
  );
}
