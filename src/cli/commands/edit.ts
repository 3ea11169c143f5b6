import { Argument, Option, type Command } from 'commander';
import { actions } from '../../actions';
import { readValue } from '../../formats/read-value';
import type { Engine } from '../../runner/engine';
import { alreadyGoneText } from '../../view/undo';
import { InputError, Refusal } from '../../workflow/errors';
import { listed } from '../../workflow/words';
import { tell } from '../output';
import { conflictsText } from '../render';
import { inForeground, isDone, showStatus } from '../status';
import { readInput } from '../../actions/inputs/read-input';
import { agentInput, amountIn, handle, wholeNumber, withAgentFlags, type AgentFlags, type Terminal } from '../terminal';

interface GuardFlags {
  expectRevision?: number;
  mutationId?: string;
}

type Edit<Rest extends unknown[]> = (
  engine: Engine,
  target: { id: string; expect_revision?: number; mutation_id?: string },
  ...rest: Rest
) => Promise<unknown>;

export function editCommands(program: Command): void {
  /** A command that makes one change to the workflow named by its first argument, then shows the outcome. */
  function edit<Rest extends unknown[]>(usage: string, description: string, perform: Edit<Rest>): Command {
    const command = program
      .command(usage)
      .description(description)
      .option('--expect-revision <number>', 'refuse if the workflow has changed since this revision', wholeNumber)
      .option('--mutation-id <id>', 'apply the change only once, however often it is sent');
    return command.action(
      handle(async (terminal, id: string, ...rest: Rest) => {
        const { expectRevision, mutationId } = command.opts<GuardFlags>();
        await perform(terminal.engine, { id, expect_revision: expectRevision, mutation_id: mutationId }, ...rest);
        await showStatus(terminal, id);
      }),
    );
  }

  program.commandsGroup('Settle what needs you:');

  edit(
    'retry <id> [unit]',
    'give a failed or blocked unit, or all of them, its attempts again',
    (engine, target, unit: string | undefined, flags: { note?: string; afresh?: boolean }) =>
      actions.retry(engine, { ...target, unit, note: flags.note, afresh: flags.afresh }),
  )
    .option('--note <text>', 'guidance for the agent')
    .option('--afresh', 'start from your folder, not from the last patch and conversation');

  program
    .command('conflicts <id> <unit>')
    .description('write a copy of each conflicting file with markers, to merge by hand before accept')
    .action(
      handle(async (terminal, id: string, unit: string) => {
        const files = await actions.conflicts(terminal.engine, { id, unit });
        terminal.answer(files, () => conflictsText(id, unit, files));
      }),
    );

  program
    .command('accept <id> <unit>')
    .description("test a blocked unit's work and land it, with no agent call")
    .option('--without <paths...>', 'leave these paths out of the work')
    .addOption(
      new Option('--keep <whose>', 'whose version of the conflicting lines to take').choices(['yours', 'agents']),
    )
    .action(
      handle(async (terminal, id: string, unit: string, flags: { without?: string[]; keep?: 'yours' | 'agents' }) => {
        await inForeground(terminal, id, (engine) => actions.accept(engine, { id, unit, ...flags }));
        await showStatus(terminal, id, (view) => view.busy || isDone(view, unit));
      }),
    );

  program
    .command('apply <id> [unit]')
    .description('put finished work back into your folder, as after a git reset')
    .action(
      handle(async (terminal, id: string, unit: string | undefined) => {
        terminal.stopOnSignal();
        const { files } = await actions.apply(terminal.engine, { id, unit });
        tell(files.length > 0 ? `Applied again: ${listed(files, 20)}.` : 'Your folder already has all of it.');
        await showStatus(terminal, id);
      }),
    );

  program
    .command('undo <id> <unit>')
    .description("take a unit's changes, and its dependents', out of your folder")
    .option('--outside', 'also revert what changed outside the scope during work in place, your own edits included')
    .action(
      handle(async (terminal, id: string, unit: string, { outside }: { outside?: boolean }) => {
        terminal.stopOnSignal();
        const { units, files, left } = await actions.undo(terminal.engine, { id, unit, outside });
        if (files.length + left.length > 0) tell(`Undid ${listed(units)}: ${listed(files) || 'no file changed'}.`);
        else tell(alreadyGoneText(units));
        if (left.length > 0)
          tell(`Left as they are, since they may be your own edits (--outside reverts them too): ${listed(left, 20)}.`);
        await showStatus(terminal, id);
      }),
    );

  edit(
    'answer <id> <unit> <text>',
    "answer a unit's open question, or its agent's",
    (engine, target, unit: string, answer: string, flags: { question?: number }) =>
      actions.answer(engine, { ...target, unit, answer, question: flags.question }),
  ).option('--question <number>', 'which one, if not the first', wholeNumber);

  edit(
    'decide <id> <decision>',
    'add the units that a decision proposes, or go on without them',
    (engine, target, decision: string, answer: string) =>
      actions.decide(engine, { ...target, decision, accept: answer === 'yes' }),
  ).addArgument(new Argument('<answer>').choices(['yes', 'no']));

  edit('limits <id> <name=value...>', 'set limits, such as agent_calls=40', (engine, target, pairs: string[]) =>
    actions.setLimits(engine, {
      ...target,
      limits: Object.fromEntries(pairs.map(limitIn)),
    }),
  );

  edit('unpause <id>', 'try paused hosts again now', (engine, target) => actions.unpause(engine, target));

  edit('waive-review <id> <reason>', 'let the workflow complete without a review', (engine, target, reason: string) =>
    actions.waiveReview(engine, { ...target, reason }),
  );

  program.commandsGroup('Change the plan:');

  edit(
    'checks <id> [commands...]',
    "set the project's test, type and lint commands, which are remembered for it",
    async (engine, target, commands: string[], { none, find }: { none?: boolean; find?: boolean }) => {
      if ([commands.length > 0, none, find].filter(Boolean).length > 1)
        throw new InputError('Give commands, --none or --find, and only one of those.');
      if (commands.length > 0 || none || find)
        await actions.setChecks(engine, { ...target, checks: find ? 'find' : commands });
    },
  )
    .option('--none', 'go without checks in this workflow')
    .option('--find', 'forget your choice, and take the commands that Baton finds');

  withAgentFlags(program.command('refine <id> [units...]'))
    .description('have an agent fill in what these units lack, such as a scope or proof')
    .option('--note <text>', 'guidance for the agent')
    .action(
      handle(async (terminal, id: string, units: string[], flags: AgentFlags & { note?: string }) => {
        await analyse(terminal, id, (engine) =>
          actions.refine(engine, { id, units, note: flags.note, ...agentInput(flags) }),
        );
      }),
    );

  withAgentFlags(program.command('split <id> <unit>'))
    .description('have an agent split a unit, or split it by hand')
    .option('--note <text>', 'guidance for the agent')
    .option('--into <file>', 'a JSON or YAML list of the units to replace it with')
    .action(
      handle(async (terminal, id: string, unit: string, flags: AgentFlags & { note?: string; into?: string }) => {
        if (flags.into === undefined)
          return analyse(terminal, id, (engine) =>
            actions.split(engine, { id, unit, note: flags.note, ...agentInput(flags) }),
          );
        await actions.splitInto(terminal.engine, { id, unit, units: valueIn(flags.into) });
        await showStatus(terminal, id);
      }),
    );

  edit('as-is <id> <unit>', 'let a unit run without being split or refined', (engine, target, unit: string) =>
    actions.runAsItIs(engine, { ...target, unit }),
  );

  edit(
    'add-unit <id> <file>',
    'add a unit, or a list of them, from JSON or YAML (- is stdin)',
    (engine, target, file: string) => actions.addUnit(engine, { ...target, units: valueIn(file) }),
  );

  edit(
    'edit <id> <unit> <key=value...>',
    'set keys of a unit: scope=src/a scope=src/b proof.positive="npm test" depends_on=',
    (engine, target, unit: string, pairs: string[]) =>
      actions.editUnit(engine, { ...target, unit, keys: keysOf(pairs) }),
  );

  edit(
    'block <id> <unit> [reason]',
    'keep a unit from running until it is unblocked',
    (engine, target, unit: string, reason: string | undefined) => actions.block(engine, { ...target, unit, reason }),
  );

  edit('unblock <id> <unit>', 'let a blocked unit run again', (engine, target, unit: string) =>
    actions.retry(engine, { ...target, unit }),
  );

  edit(
    'done <id> <unit>',
    'mark a unit that is already built as done; retry takes that back',
    (engine, target, unit: string) => actions.markDone(engine, { ...target, unit }),
  );

  edit(
    'cancel <id> <unit>',
    'drop a unit from the plan',
    (engine, target, unit: string, flags: { dependents?: boolean }) =>
      actions.cancel(engine, { ...target, unit, dependents: flags.dependents }),
  ).option('--dependents', 'and all that depend on it');

  edit(
    'automate <id> <unit>',
    "add a unit that turns a test writer's checklist into tests",
    (engine, target, unit: string) => actions.automate(engine, { ...target, unit }),
  );

  edit(
    'tick <id> <unit>',
    "tick off an item of a test writer's checklist",
    (engine, target, unit: string, check: number, flags: { undo?: boolean }) =>
      actions.tick(engine, { ...target, unit, item: check - 1, ticked: !flags.undo }),
  )
    .argument('<check>', 'its number, from 1', wholeNumber)
    .option('--undo', 'untick it');

  edit(
    'note <id> <text>',
    'keep a note with the workflow; only with --unit does an agent get it',
    (engine, target, text: string, flags: { unit?: string }) =>
      actions.note(engine, { ...target, text, unit: flags.unit }),
  ).option('--unit <unit>', "give it to this unit's agent, which may be running");

  program
    .command('move <id> <folder>')
    .description("point a workflow at its project's new folder, or current branch")
    .action(
      handle(async (terminal, id: string, repo: string) =>
        showStatus(terminal, (await actions.move(terminal.engine, { id, repo })).id),
      ),
    );

  program
    .command('abort <id>')
    .description('end a workflow for good; what has landed stays')
    .action(
      handle(async (terminal, id: string) => showStatus(terminal, (await actions.abort(terminal.engine, { id })).id)),
    );

  program
    .command('delete <id>')
    .description('delete a workflow with its logs and kept patches')
    .option('-y, --yes', 'do not ask')
    .action(
      handle(async (terminal, id: string, flags: { yes?: boolean }) => {
        if (!flags.yes && !(await terminal.confirm(`Delete ${id}, with its logs and the patches that Undo needs?`))) {
          throw new Refusal('Nothing was deleted. To delete without being asked, add --yes.');
        }
        terminal.answer(await actions.remove(terminal.engine, { id }), () => `Deleted ${id}.`);
      }),
    );
}

async function analyse(
  terminal: Terminal,
  id: string,
  work: (engine: Engine) => Promise<{ errors: string[] }>,
): Promise<void> {
  const { errors } = await inForeground(terminal, id, work);
  await showStatus(terminal, id, () => errors.length === 0);
}

const valueIn = (file: string) => readValue(readInput(file), file);

function splitPair(pair: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (name === undefined || value === undefined) throw new InputError(`"${pair}" is not of the form name=value.`);
  return [name, value];
}

function limitIn(pair: string): [string, number] {
  const [name, typed] = splitPair(pair);
  const amount = amountIn(typed);
  if (amount === undefined) throw new InputError(`${name} must be a number, not "${typed}".`);
  return [name, amount];
}

/** A key given twice is a list, and an empty value removes the key. */
function valueOf(name: string, text: string): unknown {
  if (text === '') return null;
  return /^(priority|complexity\.|ambiguity\.)/.test(name) ? Number(text) : text;
}

function keysOf(pairs: string[]): Record<string, unknown> {
  const keys = new Map<string, unknown>();
  for (const [name, text] of pairs.map(splitPair)) {
    const value = valueOf(name, text);
    keys.set(name, keys.has(name) ? [keys.get(name), value].flat() : value);
  }
  return Object.fromEntries(keys);
}
