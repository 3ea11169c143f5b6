import type { Command } from 'commander';
import { actions } from '../../actions';
import type { Engine } from '../../runner/engine';
import { serve } from '../../runner/runner';
import { inheritLock } from '../../store/lock';
import { InputError } from '../../workflow/errors';
import { readInput } from '../../actions/inputs/read-input';
import { handle } from '../terminal';

/** How Baton starts itself. These are no part of the public contract. */
export function internalCommands(program: Command): void {
  // The detached runner. Its parent has recorded what is to be done, and passes it the lease.
  program.command('serve <id>', { hidden: true }).action(
    handle(async (terminal, id: string) => {
      terminal.stopOnSignal();
      const lease = await inheritLock(terminal.engine.store.lease(id));
      if (lease) await serve(terminal.engine, id, lease);
    }),
  );

  // One action with its input as JSON on stdin, so that the editor can keep long work out of the extension host.
  program.command('act <name>', { hidden: true }).action(
    handle(async (terminal, name: string) => {
      const all: Record<string, (engine: Engine, input: never) => Promise<unknown>> = actions;
      const perform = all[name];
      if (!perform) throw new InputError(`There is no action "${name}".`);
      terminal.stopOnSignal();
      // The action checks its own input. Its caller has obtained any approval, and nobody here can be asked for more.
      terminal.answer(
        await perform({ ...terminal.engine, approver: undefined }, JSON.parse(readInput('-')) as never),
        () => '',
      );
    }),
  );
}
