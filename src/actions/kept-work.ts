import * as z from 'zod';
import { reversalOf } from '../lanes/reversal';
import { provableUnits } from '../playbook/closeout';
import { loadChanges, sortByScope, storeChanges } from '../runner/capture';
import { landAndRecord, provedOver, recoverProject } from '../runner/landing';
import { reprove } from '../runner/reprove';
import { openRun, type RunContext } from '../runner/run-context';
import { submit } from '../runner/runner';
import { hasAcceptableWork } from '../view/offers';
import { putUnits } from '../workflow/edits';
import { Refusal } from '../workflow/errors';
import type { WorkflowEvent } from '../workflow/events';
import { reachable } from '../workflow/graph';
import type { Patch } from '../workflow/patch';
import { scopeEntrySchema } from '../workflow/plan-schema';
import { shapeOf } from '../workflow/readiness';
import { normaliseScopeEntry, scopeMatcher } from '../workflow/scope';
import { changesInFolder, landedInOrder, openAttempt, unitOf, type UnitState, type Workflow } from '../workflow/state';
import { listed } from '../workflow/words';
import { action, agentOptions, onUnit } from './action';
import { ownWorkflow, refuseFromInsideRun, refuseIfAborted } from './refusals';
import { started } from './run';

const acceptOptions = {
  without: z.array(scopeEntrySchema).default([]).describe('Paths to leave out of the work'),
  keep: z.enum(['yours', 'agents']).optional().describe('Whose version of the conflicting files to take'),
};

/**
 * Takes a blocked unit's work as it is, with no new agent call: widens the scope to the files that it changed, settles
 * a conflict, or lets a held patch through. The work is still proved before it lands.
 */
export const accept = action(
  { ...onUnit, ...acceptOptions, background: agentOptions.background },
  async (engine, input) => {
    refuseFromInsideRun(engine);
    const run = openRun(engine, ownWorkflow(engine, input.id).id);
    await submit(engine, input.id, {
      background: input.background,
      events(workflow, runnerAlive) {
        refuseIfAborted(workflow);
        const unit = unitOf(workflow, input.unit);
        return [
          ...acceptance(run, workflow, unit, input),
          { type: 'work_accepted', unit: input.unit },
          started(workflow, runnerAlive),
        ];
      },
    });
    return { id: input.id };
  },
);

function acceptance(
  run: RunContext,
  workflow: Workflow,
  unit: UnitState,
  { without, keep }: z.output<z.ZodObject<typeof acceptOptions>>,
): WorkflowEvent[] {
  const { spec, hold } = unit;
  const attempt = unit.attempts.at(-1);
  const { approval } = workflow;
  if (!attempt || !approval || !hasAcceptableWork(unit))
    throw new Refusal(`Unit "${spec.unit}" has no held work to accept.`);

  const isLeftOut = scopeMatcher(without);
  const conflicts = new Map(hold?.conflicts?.map((conflict) => [conflict.path, conflict]));
  const work = loadChanges(run, attempt).flatMap((change): Patch => {
    const conflict = keep && conflicts.get(change.path);
    if (isLeftOut(change.path) || (conflict && keep === 'yours')) return [];
    // The user's version becomes the base, so Undo brings it back.
    return [conflict ? { ...change, before: conflict.yours } : change];
  });
  const wider = (hold?.paths ?? []).filter((path) => !isLeftOut(path)).map(normaliseScopeEntry);
  const scope = [...spec.scope, ...wider];
  const capture = {
    ...attempt.capture,
    ...storeChanges(run, sortByScope(run, work, scope)),
    ignored: attempt.capture?.ignored,
  };
  const recaptured: WorkflowEvent = { type: 'captured', attempt: attempt.id, capture };
  if (wider.length === 0) return [recaptured];
  if (spec.scope.length === 0)
    throw new Refusal(`Unit "${spec.unit}" may change no file. Leave ${listed(wider)} out, or undo it.`);
  return [
    recaptured,
    putUnits(workflow, [{ ...spec, scope }], `Widened the scope of ${spec.unit} to ${listed(wider)}`),
    { type: 'approved', approval: { ...approval, commands: [], scopes: wider } },
  ];
}

/** A unit and those of its dependents whose changes are in the real folder. */
function unitsToUndo(workflow: Workflow, id: string): UnitState[] {
  const { dependents } = shapeOf(workflow);
  const following = reachable([id], (each) => [...(dependents.get(each) ?? []), ...unitOf(workflow, each).children]);
  const units = [id, ...following].map((each) => unitOf(workflow, each));
  const running = units.find(openAttempt);
  if (running) throw new Refusal(`Unit "${running.spec.unit}" is running. Stop the workflow first.`);
  const undone = units.filter((unit) => changesInFolder(unit).length > 0);
  if (undone.length === 0) throw new Refusal(`Unit "${id}" has no changes in your folder to undo.`);
  return undone;
}

/** What `undo` would take out, for a front end to confirm. */
export const previewUndo = action(onUnit, (engine, input) => {
  const units = unitsToUndo(ownWorkflow(engine, input.id), input.unit);
  return {
    units: units.map(({ spec }) => spec.unit),
    files: [...new Set(units.flatMap(changesInFolder).flatMap((ref) => ref.files))],
  };
});

/** Takes a unit's changes out of the real folder with those of its dependents, all or nothing, and blocks them. */
export const undo = action(onUnit, async (engine, input) => {
  const run = openRun(engine, ownWorkflow(engine, input.id).id);
  await recoverProject(run);
  const units = unitsToUndo(run.workflow, input.unit);
  const landed = landedInOrder(units);
  const refs = [...new Set([...landed, ...units.flatMap(changesInFolder)])];
  const reversal = await reversalOf(
    run.project.root,
    refs.map((ref) => run.content.getPatch(ref)),
    run.content,
  );
  if (reversal.kind === 'refused') throw new Refusal(`Nothing was undone: ${reversal.reason}`);
  if (reversal.kind === 'conflict') {
    throw new Refusal(
      `Nothing was undone: later edits changed the same lines in ${listed(reversal.conflicts.map(({ path }) => path))}.`,
    );
  }

  const ids = units.map(({ spec }) => spec.unit);
  const done = await landAndRecord(run, reversal.patch, (workflow, landing) => {
    const now = unitsToUndo(workflow, input.unit).map(({ spec }) => spec.unit);
    if (now.join() !== ids.join()) throw new Refusal('Nothing was undone: the workflow changed meanwhile. Try again.');
    const stopped: WorkflowEvent[] =
      workflow.status === 'completed' ? [{ type: 'stopped', reason: `Undone: ${listed(ids)}.` }] : [];
    return [...ids.map((unit): WorkflowEvent => ({ type: 'unit_undone', unit, landing })), ...stopped];
  });
  if (!done) throw new Refusal('Nothing was undone: one of its files was saved just then. Try again.');

  const files = reversal.patch.map(({ path }) => path);
  const touched = new Set(provedOver(run.workflow, files));
  await reprove(
    run,
    provableUnits(run.workflow).filter((unit) => touched.has(unit)),
  );
  return { id: input.id, units: ids, files };
});
