// The kinds of command, by what each acts on. One that is given nothing to act on asks for it.
import '../../workflow/zod';
import * as z from 'zod';
import type { TargetCommand } from '../model/available';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { chooseNeed, chooseUnit, chooseWorkflow } from './target';

export interface Command {
  /** It runs nothing and changes nothing, so it needs no trust. */
  onlyViews?: boolean;
  run(services: Services, given: unknown, name: string): unknown;
}

export type UnitTarget = Target & { unit: string };

const targetSchema = z.object({
  id: z.string(),
  unit: z.string().optional(),
  decision: z.string().optional(),
  attempt: z.int().optional(),
});

const targetIn = (given: unknown) => targetSchema.safeParse(given).data;
const purpose = (name: string, verb: string) => ({ name: name as TargetCommand, verb });

export const command = (run: (services: Services, given: unknown) => unknown): Command => ({ run });

export const viewing = (viewer: Command): Command => ({ ...viewer, onlyViews: true });

/** From a unit's row, it is given that unit too. */
export function onWorkflow(verb: string, run: (services: Services, target: Target) => unknown): Command {
  return {
    run: async (services, given, name) =>
      run(services, targetIn(given) ?? (await chooseWorkflow(services, purpose(name, verb)))),
  };
}

export function onUnit(verb: string, run: (services: Services, target: UnitTarget) => unknown): Command {
  return {
    async run(services, given, name) {
      const known = targetIn(given);
      const { unit, ...target } = known?.unit ? known : await chooseUnit(services, purpose(name, verb), known?.id);
      return unit && run(services, { ...target, unit });
    },
  };
}

export function onNeed(verb: string, run: (services: Services, target: Target) => unknown): Command {
  return {
    run: async (services, given, name) =>
      run(services, targetIn(given) ?? (await chooseNeed(services, purpose(name, verb)))),
  };
}

/** Given a workflow alone, it acts on all of it. From the palette, that is the first choice where it makes sense. */
export function onUnitOrAll(verb: string, run: (services: Services, target: Target) => unknown): Command {
  return {
    run: async (services, given, name) =>
      run(services, targetIn(given) ?? (await chooseUnit(services, { ...purpose(name, verb), orAll: true }))),
  };
}
