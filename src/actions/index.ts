// The actions as front ends call them. What each needs is seen to here, so that no front end has policy of its own.
import * as z from 'zod';
import { schemaErrorText } from '../formats/schema-problems';
import type { Engine } from '../runner/engine';
import { InputError } from '../workflow/errors';
import type { Action } from './action';
import * as all from './all';
import { obtainApproval } from './approval/obtain';
import { needsOwnProcess, performInOwnProcess } from './own-process';
import { refuseFromInsideRun } from './refusals';
import { whatGoesOn } from './run/go-on';

type All = typeof all;
export type ActionName = keyof All;
export type InputOf<Name extends ActionName> = z.input<All[Name]['input']>;
export type OutputOf<Name extends ActionName> = Awaited<ReturnType<All[Name]['perform']>>;

export type Actions = {
  [Name in ActionName]: {
    (engine: Engine, input: InputOf<Name>): Promise<OutputOf<Name>>;
    input: All[Name]['input'];
  };
};

const targetSchema = z.object({ id: z.string(), unit: z.string().optional() });

async function call(engine: Engine, name: string, action: Action<z.ZodObject, unknown>, given: unknown) {
  const { needs } = action;
  const { data: input, error } = action.input.safeParse(given);
  if (error) throw new InputError(schemaErrorText(error, given));
  if (needs.outsideRun) refuseFromInsideRun(engine);

  const ask = needs.approval?.(engine, input);
  if (ask) await obtainApproval(engine, ask, (terms) => actions.preview(engine, terms));

  const output = needsOwnProcess(engine, needs.ownProcess)
    ? await performInOwnProcess(engine, name, given)
    : await action.perform(engine, input);

  if (needs.goOn) {
    const { id, unit: named } = targetSchema.parse(input);
    const unit = needs.goOn === 'with_unit' ? named : undefined;
    engine.goOn?.(async () => {
      const settled_at = engine.catalog.workflow(id).revision;
      const units = await whatGoesOn(engine, id, unit);
      if (units === 'request') await actions.resume(engine, { id, unit, settled_at, background: true });
      if (units === 'only_unit') await actions.run(engine, { id, unit, background: true });
    });
  }
  return output;
}

export const actions = Object.fromEntries(
  Object.entries(all).map(([name, definition]) => {
    // Each action's types were checked where it is defined, and `call` hands it only what its own schema has parsed.
    const action = definition as unknown as Action<z.ZodObject, unknown>;
    const callable = (engine: Engine, given: unknown) => call(engine, name, action, given);
    return [name, Object.assign(callable, { input: action.input })];
  }),
) as Actions;
