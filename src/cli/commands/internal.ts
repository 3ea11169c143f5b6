import type { Command } from 'commander';
import type { Engine } from '../../runner/engine';
import { inheritLock } from '../../store/lock';
import { InputError } from '../../workflow/errors';
import { readInput } from '../../actions/inputs/read-input';
import { actions, handle, keepHeapSmall } from '../terminal';

/** How Baton starts itself. These are no part of the public contract. */
export function internalCommands(program: Command): void {
  // The detached runner. Its parent has recorded what is to be done, and passes it the lease.
  program.command('serve <id>', { hidden: true }).action(
    handle(async (terminal, id: string) => {
      keepHeapSmall();
      terminal.stopOnSignal();
      const lease = await inheritLock(terminal.engine.store.lease(id));
      if (lease) await (await import('../../runner/runner')).serve(terminal.engine, id, lease);
    }),
  );

  // One action with its input as JSON on stdin, so that the editor can keep long work out of the extension host.
  program.command('act <name>', { hidden: true }).action(
    handle(async (terminal, name: string) => {
      const all: Record<string, (engine: Engine, input: never) => Promise<unknown>> = await actions();
      const perform = all[name];
      if (!perform) throw new InputError(`There is no action "${name}".`);
      terminal.stopOnSignal();
      // The action checks its own input.
      terminal.answer(await perform(terminal.engine, JSON.parse(readInput('-')) as never), () => '');
    }),
  );
}
