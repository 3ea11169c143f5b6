import * as z from 'zod';
import { loadChanges, recaptured, sortByScope } from '../../runner/attempt/capture';
import { openRun, type RunContext } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { hasAcceptableWork } from '../../view/offers';
import { putUnits } from '../../workflow/edits';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import { scopeEntrySchema } from '../../workflow/plan-schema';
import { normaliseScopeEntry, scopeMatcher } from '../../workflow/scope';
import { unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { action, agentOptions, onUnit } from '../action';
import { ownWorkflow, refuseFromInsideRun, refuseIfAborted } from '../refusals';
import { started } from '../run/run';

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
  const kept = recaptured(run, attempt, sortByScope(run, work, scope));
  if (wider.length === 0) return [kept];
  if (spec.scope.length === 0)
    throw new Refusal(`Unit "${spec.unit}" may change no file. Leave ${listed(wider)} out, or undo it with --outside.`);
  return [
    kept,
    putUnits(workflow, [{ ...spec, scope }], `Widened the scope of ${spec.unit} to ${listed(wider)}`),
    { type: 'approved', approval: { ...approval, commands: [], scopes: wider } },
  ];
}
