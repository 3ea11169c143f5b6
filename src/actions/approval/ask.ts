// What a user's action adds to the request that they have made so far.
import * as z from 'zod';
import type { AgentProgram } from '../../agents/catalog';
import { requestedUnits } from '../../workflow/readiness';
import { callsAgents, dispatchedHost, latestDispatches, unitsOfBoth } from '../../workflow/run-request';
import type { Dispatch, PendingRequest, RunOptions, RunRequest } from '../../workflow/run-request';
import type { Workflow } from '../../workflow/state';
import { namedAgent, type AgentOptions } from './agent-choice';

export interface Ask extends AgentOptions {
  id: string;
  units:
    | { kind: 'all' }
    /** One unit, beside those that are under way or wait for approval. */
    | { kind: 'dispatch'; unit: string; host?: AgentProgram }
    /** Those asked for before, and perhaps one more. */
    | { kind: 'continue'; also?: string }
    /** Those of a follow-up, beside those that the user has not stopped. */
    | { kind: 'added'; units: string[] }
    /** None goes to an agent: only commands are to be run, for inline work or for proofs. */
    | { kind: 'none' };
  options?: Partial<RunOptions>;
  /** Show the terms even if all of them have been approved. */
  review?: boolean;
}

/** The inputs by which an action lets the user set a run's options. One that is left out stays as it was. */
export const optionInputs = {
  in_place: z.boolean().optional(),
  network: z.boolean().optional(),
  sandbox: z.boolean().optional(),
};

export function optionsIn({
  in_place,
  network,
  sandbox,
}: z.output<z.ZodObject<typeof optionInputs>>): Partial<RunOptions> {
  return {
    ...(in_place !== undefined && { inPlace: in_place }),
    ...(network !== undefined && { network }),
    ...(sandbox !== undefined && { sandbox }),
  };
}

/** Whether an ask leaves all the work to the caller. */
export function isForCaller({ approval, pendingRequest }: Workflow, ask: Ask): boolean {
  const { units } = ask;
  if (units.kind !== 'continue' && units.kind !== 'added') return units.kind === 'none';
  if (ask.agent ?? ask.agent_command) return false;
  return approval !== undefined && !callsAgents(approval.request) && pendingRequest?.units === undefined;
}

/** `earlier` is what already waits for approval. */
export function requestAfter(
  workflow: Workflow,
  earlier: PendingRequest,
  ask: Ask,
  runnerAlive: boolean,
): PendingRequest {
  const agent = namedAgent(ask, workflow);
  const { units } = ask;
  const dispatch = units.kind === 'dispatch' && units.host ? [{ unit: units.unit, host: units.host }] : [];
  const inherited = units.kind === 'added' && !agent ? inheritedDispatches(workflow, units.units) : [];
  return {
    units: unitsAfter(workflow, earlier, ask, runnerAlive),
    // A host named for the whole run takes the place of those named for single units.
    dispatches: latestDispatches([...(agent ? [] : (earlier.dispatches ?? [])), ...inherited, ...dispatch]),
    agent: agent ?? earlier.agent,
    options: { ...earlier.options, ...ask.options },
  };
}

/** A follow-up goes to the host that its unit was dispatched to. */
function inheritedDispatches({ approval, units }: Workflow, added: string[]): Dispatch[] {
  return added.flatMap((unit) => {
    const host = approval && dispatchedHost(approval.request, units.get(unit)?.spec.origin?.follows ?? '');
    return host ? [{ unit, host }] : [];
  });
}

function unitsAfter(workflow: Workflow, earlier: PendingRequest, ask: Ask, runnerAlive: boolean) {
  const approved = workflow.approval?.request.units;
  switch (ask.units.kind) {
    case 'all':
      return 'all';
    case 'none':
      return undefined;
    case 'dispatch': {
      const waiting = earlier.units === 'all' ? [] : (earlier.units ?? []);
      return unitsOfBoth(unitsOfBoth(unitsUnderWay(workflow, runnerAlive), waiting), [ask.units.unit]);
    }
    case 'added': {
      if (approved === undefined) return 'all';
      const { units } = ask.units;
      const hasOtherWork = requestedUnits(workflow).some(({ spec }) => !units.includes(spec.unit));
      return unitsOfBoth(workflow.resumes === 'when_asked' && hasOtherWork ? [] : approved, units);
    }
    case 'continue': {
      if (ask.units.also) return unitsOfBoth(earlier.units ?? approved ?? [], [ask.units.also]);
      // With all of the request done, what is left to look at is the rest of the workflow.
      const isMet = approved !== undefined && requestedUnits(workflow).length === 0;
      return earlier.units ?? (ask.review && isMet ? 'all' : undefined);
    }
  }
}

/** A dispatch joins the units that are being run. It does not revive a whole run whose runner has died. */
function unitsUnderWay({ phase, approval }: Workflow, runnerAlive: boolean): RunRequest['units'] {
  const units = phase === 'running' ? (approval?.request.units ?? []) : [];
  return units === 'all' && !runnerAlive ? [] : units;
}
