import { readResult } from '../../playbook/result';
import { messageOf } from '../../workflow/errors';
import type { AgentEnding } from '../../workflow/events';
import { commandsOf, isWriter } from '../../workflow/plan';
import { unitOf, type Attempt } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { awaitAgent, callAgent, endingOf, faultText, hostPause } from './agent-call';
import { STOPPED, notStarted } from '../endings';
import { judge } from './conclude';
import { prepare, type Prepared } from './prepare';
import type { RunContext } from '../run-context';

/**
 * Takes an open attempt to its end from wherever it is: just claimed (`fresh`), left by a dead runner at any point, or
 * reopened to judge kept work.
 */
export async function carryOut(run: RunContext, attempt: Attempt, fresh: boolean): Promise<void> {
  let prepared: Prepared | undefined;
  if (fresh) {
    try {
      prepared = await launch(run, attempt);
    } catch (error) {
      return abandon(run, attempt, error);
    }
  }

  const exit = await awaitAgent(run, attempt);
  if (!attempt.agent) {
    const reading = readAgentResult(run, attempt, exit.message);
    const fault = exit.fault && !reading.result ? { resultProblem: faultText(run, exit) } : undefined;
    const end = { ...endingOf(run, exit, fresh), ...reading, ...fault };
    await run.journal.change((workflow) => [
      { type: 'agent_ended', attempt: attempt.id, end },
      ...hostPause(run, workflow, attempt, exit),
    ]);
  }
  return judge(run, attempt, { message: exit.message, prepared });
}

async function launch(run: RunContext, attempt: Attempt): Promise<Prepared> {
  const prepared = await prepare(run, attempt);
  await startUnitAgent(run, attempt, prepared.brief);
  return prepared;
}

export async function startUnitAgent(run: RunContext, attempt: Attempt, brief: string): Promise<void> {
  const { workflow } = run;
  const { approval } = workflow;
  if (!approval) throw new Error('An attempt was claimed with no approval.');
  const { spec } = unitOf(workflow, attempt.task);
  // Those who check others' work may run the proofs of the units before them.
  const related = isWriter(spec)
    ? [spec]
    : [spec, ...spec.depends_on.slice(0, 50).map((id) => unitOf(workflow, id).spec)];
  await callAgent(run, attempt, {
    brief,
    agent: approval,
    output: spec.origin?.revises === undefined ? 'result' : 'revision',
    access: isWriter(spec) ? 'write' : 'read',
    commands: [...new Set(related.flatMap(commandsOf))].filter((command) => approval.commands.has(command)),
    network: approval.network,
    webSearch: spec.role === 'researcher',
  });
}

/** A result as Baton keeps it: secrets masked, and the workspace's own path taken off the paths in it. */
export function readAgentResult(
  run: RunContext,
  attempt: Attempt,
  message: string,
): Pick<AgentEnding, 'result' | 'resultProblem'> {
  const { mask } = run;
  const folder = run.workspace(attempt.place).path;
  return readResult(message, (text) => mask(text.replaceAll(`${folder}/`, '').replaceAll(`${folder}\\`, '')));
}

/** Ends an attempt whose agent could not be started. It costs nothing. */
export async function abandon(run: RunContext, attempt: Attempt, error: unknown): Promise<void> {
  const reason = `It could not be started: ${clip(oneLine(messageOf(error)), 500)}`;
  const ending = run.signal.aborted ? STOPPED : notStarted(reason);
  await run.journal.record(
    { type: 'agent_ended', attempt: attempt.id, end: { exitCode: null, usage: {}, unspent: true } },
    { type: 'attempt_ended', attempt: attempt.id, ...ending },
  );
}
