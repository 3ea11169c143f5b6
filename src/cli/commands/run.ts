import fs from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import { actions } from '../../actions';
import type { Engine } from '../../runner/engine';
import { InputError, Refusal } from '../../workflow/errors';
import { isWriter, type Budget } from '../../workflow/plan';

import { specsOf } from '../../workflow/state';
import { count, listed } from '../../workflow/words';
import { taskListOf } from '../../actions/plan/file/tick-off';
import { hasTasksToTick, tickedText } from '../../view/plan-file';
import { hasUnapprovedWork } from '../../playbook/approved-analysis';
import { say, tell } from '../output';
import { approvalText } from '../render';
import { inForeground, isDone, showStatus } from '../status';
import { readInput } from '../../actions/inputs/read-input';
import { agentInput, amountIn, handle, withAgentFlags, type AgentFlags, Terminal } from '../terminal';

interface RunFlags extends AgentFlags {
  repo?: string;
  tag?: string;
  launchesEnded?: boolean;
  unit?: string;
  again?: boolean;
  tick?: boolean;
  yes?: boolean;
  inPlace?: boolean;
  network?: boolean;
  check?: string[];
  /** False with --no-checks. */
  checks?: boolean;
  sandbox?: boolean;
}

const REPO = ['--repo <dir>', "the project's folder (default: the current one)"] as const;
const YES = ['-y, --yes', 'approve the commands now in the plan'] as const;

const withCheckFlags = (command: Command) =>
  command
    .option(
      '--check <command>',
      "a check of the project, in place of the plan's (repeatable)",
      (typed: string, earlier?: string[]) => [...(earlier ?? []), typed],
    )
    .option('--no-checks', "run none of the project's checks");

function checksIn({ check, checks }: RunFlags): string[] | undefined {
  if (check && checks === false) throw new InputError('Give --check or --no-checks, not both.');
  return checks === false ? [] : check;
}

const withPlanFileFlags = (command: Command) =>
  withCheckFlags(command)
    .option(...REPO)
    .option('--tag <tag>', 'which tag of a Task Master file to read')
    .option('--launches-ended', 'confirm that launches still open in Agent Coordinator have ended');

const withApprovalFlags = (command: Command) =>
  withAgentFlags(command)
    .option(...YES)
    .option('--in-place', 'work in the real folder, one unit at a time')
    .option('--no-in-place', 'work in private copies again')
    .option('--network', "let proofs, checks and agents' commands use the network")
    .option('--no-network', 'close the network again')
    .option('--sandbox', 'use sealed lanes again, where the machine has them')
    .option('--no-sandbox', 'work in plain copies, whose commands have your own rights');

export function runCommands(program: Command): void {
  program.commandsGroup('Plan and run:');

  withAgentFlags(withCheckFlags(program.command('plan [request]')))
    .description('plan a draft workflow from a request')
    .option('--from <file>', 'plan from any document, such as a design note or an issue (- is stdin)')
    .option(...REPO)
    .option('--budget <budget>', 'small, medium, large, or a number of tokens', parseBudget)
    .action(
      handle(async (terminal, request: string | undefined, flags: RunFlags & { budget?: Budget; from?: string }) => {
        const from =
          flags.from === undefined
            ? undefined
            : { text: readInput(flags.from), file: flags.from === '-' ? undefined : flags.from };
        const input = {
          ...agentInput(flags),
          request,
          from,
          repo: flags.repo ?? '.',
          budget: flags.budget,
          checks: checksIn(flags),
        };
        await planDraft(terminal, (await actions.request(terminal.engine, input)).id, flags);
      }),
    );

  withAgentFlags(program.command('replan <id>'))
    .description('try again to plan a request that got no plan')
    .action(handle(planDraft));

  withPlanFileFlags(program.command('add <file>'))
    .description('make a draft from a plan in any supported format; runs nothing')
    .action(
      handle(async (terminal, file: string, flags: RunFlags) =>
        showStatus(terminal, await addFile(terminal, file, flags)),
      ),
    );

  withApprovalFlags(withPlanFileFlags(program.command('run <id-or-file>')))
    .description('run a whole workflow, or one unit of it')
    .option('--unit <unit>', 'run only this unit')
    .option('--again', "do all of a file's plan again, in a new workflow")
    .option('--tick', 'tick finished tasks off in the imported file')
    .action(
      handle(async (terminal, target: string, flags: RunFlags) => {
        const checks = checksIn(flags);
        const id = await resolveTarget(terminal, target, flags);
        if (checks) await actions.setChecks(terminal.engine, { id, checks });
        if (flags.tick) taskListOf(terminal.engine.catalog.workflow(id));
        await runWorkflow(terminal, id, flags);
        await tickOrOffer(terminal, id, flags);
      }),
    );

  withApprovalFlags(program.command('resume <id>'))
    .description('go on with a stopped run: the same units, on the same hosts')
    .action(
      handle((terminal, id: string, flags: RunFlags) =>
        runToEnd(terminal, id, flags, (engine) => actions.resume(engine, termsInput(id, flags))),
      ),
    );

  withApprovalFlags(program.command('approve <id>'))
    .description('approve a workflow without running it, so that an agent can drive it')
    .option('--inline', 'approve only its commands: the caller does the work, and Baton starts no agent')
    .action(
      handle(async (terminal, id: string, flags: RunFlags & { inline?: boolean }) => {
        const { complete } = await actions.approve(terminal.engine, { ...termsInput(id, flags), inline: flags.inline });
        await showStatus(terminal, id, () => complete);
      }),
    );

  program
    .command('stop <id>')
    .description('end all agents and pause the workflow')
    .action(
      handle(async (terminal, id: string) => showStatus(terminal, (await actions.stop(terminal.engine, { id })).id)),
    );

  program
    .command('prove <id> [unit]')
    .description('run the proofs of done units on your folder as it is')
    .option(...YES)
    .action(
      handle(async (terminal, id: string, unit: string | undefined) => {
        terminal.stopOnSignal();
        const { proved, failed, failed_checks } = await actions.prove(terminal.engine, { id, unit });
        tell(
          `${count(proved, 'proof passes', 'proofs pass')}${failed.length > 0 ? `; failed: ${listed(failed)}` : ''}.`,
        );
        await showStatus(terminal, id, () => failed.length + failed_checks.length === 0);
      }),
    );

  program
    .command('example <folder>')
    .description('copy the example shop into a new folder and add its plan')
    .option('--run', 'approve it and run it on the scripted agent')
    .action(
      handle(async (terminal, folder: string, flags: { run?: boolean }) => {
        const { id } = await actions.example(terminal.engine, { folder });
        if (!flags.run) return showStatus(terminal, id);
        await runWorkflow(new Terminal(terminal.json, true), id, {});
      }),
    );
}

function parseBudget(typed: string): Budget {
  const budget = typed === 'small' || typed === 'medium' || typed === 'large' ? typed : amountIn(typed);
  if (budget === undefined) throw new InvalidArgumentError('It must be small, medium, large or a number of tokens.');
  return budget;
}

async function planDraft(terminal: Terminal, id: string, flags: AgentFlags): Promise<void> {
  await inForeground(terminal, id, (engine) => actions.plan(engine, { id, ...agentInput(flags) }));
  const { units, jobs, pendingRequest } = terminal.engine.catalog.workflow(id);
  if (units.size > 0 && !terminal.json)
    tell(`\n${approvalText(await actions.preview(terminal.engine, { id, request: pendingRequest ?? {} }))}\n`);
  await showStatus(terminal, id, (view) => units.size > 0 || view.answers.length > 0);
  await showAnswers(terminal, id, [...jobs.keys()]);
}

async function addFile(terminal: Terminal, file: string, flags: RunFlags, resume = false): Promise<string> {
  const { repo = '.', tag, launchesEnded } = flags;
  const source = file === '-' ? { text: readInput(file) } : { file };
  const { id, outcome, warnings } = await actions.add(terminal.engine, {
    ...source,
    repo,
    tag,
    resume,
    launches_ended: launchesEnded,
    checks: checksIn(flags),
  });
  if (outcome === 'continued') tell(`This plan is workflow ${id}, which goes on. To start afresh, add --again.`);
  if (outcome === 'finished') tell(`This plan is finished, as workflow ${id}. To do it all again, add --again.`);
  for (const warning of warnings) tell(warning);
  return id;
}

/** The Baton workflow that an id or a file stands for. */
async function resolveTarget(terminal: Terminal, target: string, flags: RunFlags): Promise<string> {
  const { engine } = terminal;
  if (engine.store.has(target) && flags.again) throw new InputError('--again goes with a plan file, not with an id.');
  if (engine.store.has(target)) return followFolder(engine, target, flags.repo);
  if (target === '-' || fs.existsSync(target) || /[\\/]|\.(jsonl?|ya?ml|md)$/.test(target))
    return addFile(terminal, target, flags, !flags.again);

  const { continued_as } = await actions.previewContinuation(engine, { id: target });
  if (
    !continued_as &&
    !flags.yes &&
    !(await terminal.confirm(`Continue ${target} as a Baton workflow? Its own document is left as it is.`))
  ) {
    throw new Refusal(`${target} is an Agent Coordinator workflow. To continue it as a Baton workflow, add --yes.`);
  }
  return (await actions.continueWorkflow(engine, { id: target, repo: flags.repo, launches_ended: flags.launchesEnded }))
    .id;
}

/** `--repo` finds a project that has moved. It does not take a workflow out of a folder that is still there. */
async function followFolder(engine: Engine, id: string, repo: string | undefined): Promise<string> {
  const known = engine.catalog.workflow(id).repo;
  if (repo === undefined) return id;
  if (fs.existsSync(known) && fs.existsSync(repo) && fs.realpathSync.native(repo) !== known) {
    throw new InputError(`Workflow ${id} belongs to ${known}. To point it at another folder: baton move ${id} FOLDER`);
  }
  return (await actions.move(engine, { id, repo })).id;
}

const termsInput = (id: string, flags: RunFlags) => ({
  id,
  ...agentInput(flags),
  in_place: flags.inPlace,
  network: flags.network,
  sandbox: flags.sandbox,
});

function runWorkflow(terminal: Terminal, id: string, flags: RunFlags): Promise<void> {
  return runToEnd(terminal, id, flags, (engine) => actions.run(engine, { ...termsInput(id, flags), unit: flags.unit }));
}

/** A run that has refined tasks on the way asks about what the analyst wrote, and goes on. */
function runToEnd(terminal: Terminal, id: string, { yes }: RunFlags, start: (engine: Engine) => Promise<unknown>) {
  return runAndShow(terminal, id, async (engine) => {
    const jobsBefore = engine.catalog.workflow(id).jobs.size;
    await start(engine);
    const workflow = engine.catalog.workflow(id);
    const hasRefined = workflow.phase === 'stopped' && workflow.jobs.size > jobsBefore;
    // --yes was given before the analyst wrote these commands, so it does not approve them.
    if (hasRefined && hasUnapprovedWork(workflow) && !yes) await actions.resume(engine, { id });
  });
}

/** It succeeds if all that was asked for is done. What the tasks in `replying` said is shown at the end. */
export async function runAndShow(
  terminal: Terminal,
  id: string,
  start: (engine: Engine) => Promise<unknown>,
  replying?: string[],
): Promise<void> {
  try {
    await inForeground(terminal, id, start);
  } catch (error) {
    if (!(error instanceof Refusal) || !terminal.json) throw error;
    // A script still gets the workflow, whose id it may not know yet.
    tell(error.message);
    return showStatus(terminal, id, () => false);
  }
  const workflow = terminal.engine.catalog.workflow(id);
  const asked = workflow.approval?.request.units;
  await showStatus(terminal, id, (view) => {
    // Only planning runs on a draft.
    if (!asked) return view.units.length > 0;
    return view.status === 'completed' || (asked !== 'all' && asked.every((unit) => isDone(view, unit)));
  });
  // For a workflow that changes nothing, the findings are the point.
  if (replying) await showAnswers(terminal, id, replying);
  else if (workflow.phase === 'completed' && !specsOf(workflow).some(isWriter)) await showAnswers(terminal, id);
}

export async function showAnswers(terminal: Terminal, id: string, tasks?: string[]): Promise<void> {
  const { text } = terminal.json ? { text: '' } : await actions.readAnswer(terminal.engine, { id, tasks });
  if (text) say(`\n${text}`);
}

async function tickOrOffer({ engine }: Terminal, id: string, { tick }: RunFlags): Promise<void> {
  const workflow = engine.catalog.workflow(id);
  if (tick) tell(tickedText(await actions.tickOff(engine, { id })));
  else if (hasTasksToTick(workflow))
    tell(`To tick finished tasks off in ${workflow.planSource?.path}: baton run ${id} --tick`);
}
