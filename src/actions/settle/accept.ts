import * as z from 'zod';
import { loadChanges, loadPatch, recaptured } from '../../runner/attempt/stored-changes';
import { openRun, type RunContext } from '../../runner/run-context';
import { submit } from '../../runner/runner';
import { putUnits } from '../../workflow/edits';
import { Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import { hasAcceptableWork } from '../../workflow/kept-work';
import { composePatches } from '../../workflow/patch';
import { scopeEntrySchema } from '../../workflow/plan-schema';
import { conflictsOf, requestedPaths } from '../../workflow/reasons';
import { normaliseScopeEntry, scopeMatcher } from '../../workflow/scope';
import { unitOf, type Workflow } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { SETTLES, action, agentOptions, onUnit } from '../action';
import { refuseUnchangedPaths } from '../inputs/unchanged-paths';
import { ownWorkflow, refuseIfAborted, refuseMisreadCommands } from '../refusals';
import { startSettling } from '../run/start';
import { settleConflicts } from './conflicts';

const acceptOptions = {
  without: z.array(scopeEntrySchema).default([]).describe('Paths to leave out of the work'),
  keep: z.enum(['yours', 'agents']).optional().describe('Whose version of the conflicting lines to take'),
};

/**
 * Waives the one hold that a unit has now, and sends its work through the gates again. It never calls an agent: work
 * that then fails is held once more.
 */
export const accept = action(
  { ...onUnit, ...acceptOptions, background: agentOptions.background },
  async (engine, input) => {
    const run = openRun(engine, ownWorkflow(engine, input.id).id);
    const seen = JSON.stringify(heldWork(run.workflow, input.unit));
    const events = await acceptance(run, input.unit, input);
    await submit(engine, input.id, {
      background: input.background,
      events(workflow, runnerAlive) {
        if (JSON.stringify(heldWork(workflow, input.unit)) !== seen)
          throw new Refusal(`Unit "${input.unit}" has changed meanwhile. Look at it, and accept it again.`);
        return [...events(workflow), ...startSettling(workflow, runnerAlive)];
      },
    });
    return { id: input.id };
  },
  SETTLES,
);

function heldWork(workflow: Workflow, id: string) {
  refuseIfAborted(workflow);
  const unit = unitOf(workflow, id);
  const attempt = unit.attempts.at(-1);
  if (!attempt || !unit.hold || !hasAcceptableWork(unit)) throw new Refusal(`Unit "${id}" has no held work to accept.`);
  return { spec: unit.spec, hold: unit.hold, attempt };
}

async function acceptance(run: RunContext, id: string, { without, keep }: z.output<z.ZodObject<typeof acceptOptions>>) {
  const { spec, hold, attempt } = heldWork(run.workflow, id);
  const changes = loadChanges(run, attempt);
  refuseUnchangedPaths('accepted', without, changes);
  const isLeftOut = scopeMatcher(without);
  const wider = requestedPaths(hold)
    .filter((path) => !isLeftOut(path))
    .map(normaliseScopeEntry);
  if (wider.length > 0 && spec.scope.length === 0)
    throw new Refusal(`Unit "${id}" may change no file. Leave ${listed(wider)} out, or undo it with --outside.`);
  const scope = [...spec.scope, ...wider];

  const kept = changes.filter((change) => !isLeftOut(change.path));
  const { work, byHand } = await settleConflicts(run, kept, conflictsOf(hold), keep);
  const captured = recaptured(run, attempt, work, scope);
  const mergedByHand = composePatches([loadPatch(run, attempt.capture?.mergedByHand), byHand]);
  if (mergedByHand.length > 0) captured.capture.mergedByHand = run.content.putPatch(mergedByHand);

  const commands = hold.kind === 'proof_disputed' ? [hold.proposed] : [];
  refuseMisreadCommands(commands.map((command) => ({ command, units: [id] })));

  return (workflow: Workflow): WorkflowEvent[] => {
    const accepted: WorkflowEvent = { type: 'work_accepted', unit: id, waives: hold.kind };
    if (wider.length + commands.length === 0 || !workflow.approval) return [captured, accepted];
    const { request, agentCalls } = workflow.approval;
    const [positive] = commands;
    const changed = positive
      ? putUnits(workflow, [{ ...spec, proof: { ...spec.proof, positive } }], { kind: 'edited', units: [id] })
      : putUnits(workflow, [{ ...spec, scope }], { kind: 'scope_widened', unit: id, paths: wider });
    return [
      captured,
      changed,
      { type: 'approved', approval: { request, agentCalls, commands, scopes: wider } },
      accepted,
    ];
  };
}
