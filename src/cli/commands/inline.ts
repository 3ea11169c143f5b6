import type { Command } from 'commander';
import { actions } from '../../actions';
import { PROOF_LOOKS, UNIT_LOOKS } from '../../view/labels';
import { listed, oneLine } from '../../workflow/words';
import { needsText } from '../render';
import { inForeground, showStatus } from '../status';
import { readInput } from '../../actions/inputs/read-input';
import { handle } from '../terminal';

export function inlineCommands(program: Command): void {
  program.commandsGroup('Work inline, as a person or a calling agent:');

  program
    .command('next <id>')
    .description('name the unit to work on')
    .action(
      handle(async (terminal, id: string) => {
        const next = await actions.next(terminal.engine, { id });
        const step = next.claimed ? `finish ${id}` : `claim ${id} ${next.unit}`;
        const none = [`No unit is ready; the workflow is ${next.status}.`, needsText(id, next.needs)]
          .join('\n\n')
          .trim();
        terminal.answer(next, () =>
          next.unit === null ? none : `${next.unit} (${next.role}): ${oneLine(next.goal ?? '')}\n  baton ${step}`,
        );
      }),
    );

  program
    .command('claim <id> [unit]')
    .description('claim a unit, to do it in the real folder, and print its brief')
    .option('-y, --yes', 'approve the commands now in the plan')
    .action(
      handle(async (terminal, id: string, unit: string | undefined) => {
        terminal.stopOnSignal();
        terminal.answer(await actions.claim(terminal.engine, { id, unit }), ({ brief }) => brief);
      }),
    );

  program
    .command('finish <id> [unit]')
    .description("check a claimed unit's scope and run its proof")
    .option('--result <file>', 'the JSON result that the brief asks for (- is stdin)')
    .option('--summary <text>', 'what was found or done, in plain words')
    .option('--mine <paths...>', "changed files that are your own edits, not the unit's")
    .option('--list', 'only list the files changed since the claim')
    .action(
      handle(
        async (
          terminal,
          id: string,
          unit: string | undefined,
          flags: { result?: string; summary?: string; mine?: string[]; list?: boolean },
        ) => {
          if (flags.list) {
            const changed = await actions.claimedChanges(terminal.engine, { id, unit });
            return terminal.answer(changed, () =>
              changed.files.map(({ path, in_scope }) => `${path}${in_scope ? '' : '  (outside the scope)'}`).join('\n'),
            );
          }
          const result = flags.result === undefined ? undefined : readInput(flags.result);
          const outcome = await inForeground(terminal, id, (engine) =>
            actions.finish(engine, { ...flags, id, unit, result }),
          );
          const { status, proof, files_changed, reason } = outcome.unit;
          const lines = [
            `${outcome.unit.unit}: ${UNIT_LOOKS[status].label}, ${PROOF_LOOKS[proof].label}. The workflow is ${outcome.status}.`,
            `Changed: ${listed(files_changed, 50) || 'nothing'}`,
            outcome.problem ?? reason,
            needsText(id, outcome.needs),
          ];
          terminal.answer(outcome, () => lines.filter(Boolean).join('\n'), status === 'done');
        },
      ),
    );

  program
    .command('release <id> [unit]')
    .description('give a claim up; it costs no attempt')
    .action(
      handle(async (terminal, id: string, unit: string | undefined) =>
        showStatus(terminal, (await actions.release(terminal.engine, { id, unit })).id),
      ),
    );
}
