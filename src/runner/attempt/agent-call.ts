// The one way in which an attempt's agent is started, and followed from `running` to `exited`.
import escape from 'escape-string-regexp';
import path from 'node:path';
import type { AgentChoice } from '../../agents/catalog';
import { followAgent, startAgent, type AgentExit, type AgentRequest, type Whereabouts } from '../../agents/run';
import { outputSchema, type OutputKind } from '../../playbook/output-schemas';
import { lastObjectWith, readResult, type ResultReading } from '../../playbook/result';
import { withKeys } from '../../process/secrets/commands';
import type { AgentEnding, Start } from '../../workflow/events';
import type { Reason } from '../../workflow/reasons';
import { wantsRunner, type Attempt } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import type { RunContext } from '../run-context';
import { pauseFor, reasonForFault } from './host-trouble';

export interface Call extends Pick<AgentRequest, 'brief' | 'access' | 'commands' | 'network' | 'webSearch'> {
  output: OutputKind;
  agent: AgentChoice;
}

export interface Prepared {
  call: Call;
  start: Start;
}

/** Whether this runner saw the agent start. If not, a sudden death may have been a crash of the machine. */
type Custody = 'watched' | 'adopted';

/** Where an attempt's agent is, to whichever process asks. */
export function whereabouts({ engine: { store }, id }: RunContext, attempt: Attempt): Whereabouts {
  return {
    host: attempt.route.host,
    folder: store.attemptFolder(id, attempt.id),
    tag: store.processTag(id, `agent-${attempt.id}`),
  };
}

export async function callAgent(run: RunContext, attempt: Attempt, call: Call): Promise<void> {
  const { output, agent, brief, ...rights } = call;
  const { limits } = run.workflow.plan;
  const workspace = run.workspace(attempt.place);
  const env = workspace.env(run.env);
  const wrapper = await workspace.wrapper({ for: 'agent' }, env);
  run.signal.throwIfAborted();
  await startAgent({
    ...whereabouts(run, attempt),
    ...rights,
    report: run.hosts.report(attempt.route.host),
    languageModel: run.engine.languageModel,
    command: agent.agentCommand && withKeys(agent.agentCommand, run.engine.store.keyFolder),
    name: `${run.id}-${attempt.task}`,
    launcher: path.join(run.engine.dist, 'launcher.js'),
    cwd: workspace.seenAt,
    seal: workspace.isSealed ? { wrapper, lane: workspace.path } : undefined,
    env: {
      ...env,
      BATON_UNIT: attempt.task,
      BATON_ROLE: attempt.role,
      BATON_ATTEMPT: String(attempt.number),
    },
    brief: run.mask(brief),
    resultSchema: outputSchema(output),
    inRealFolder: attempt.place.kind !== 'lane',
    model: attempt.route.model,
    effort: attempt.route.effort,
    continues: attempt.route.continues,
    stallMs: limits.stall_s * 1000,
    totalMs: limits.attempt_s * 1000,
  });
}

/** Waits for an attempt's agent, whoever started it. For one that has ended, it reads the same answer again. */
export function exitOf(run: RunContext, attempt: Attempt): Promise<AgentExit> {
  const key = attempt.isJob ? 'units' : 'confidence';
  return followAgent(whereabouts(run, attempt), {
    signal: run.signal,
    hasResult: (message) => lastObjectWith(key, message) !== undefined,
  });
}

export async function awaitExit(run: RunContext, id: number, custody: Custody): Promise<void> {
  const attempt = run.attempt(id);
  const exit = await exitOf(run, attempt);
  const fault = exit.fault && { ...exit.fault, message: clip(oneLine(run.mask(exit.fault.message)), 500) };
  const reading = attempt.isJob ? storeAnswer(run, exit.message) : readAgentResult(run, attempt, exit.message);
  const end: AgentEnding = {
    exitCode: exit.exitCode,
    usage: exit.usage,
    conversation: exit.conversation,
    unspent: exit.how === 'never_started' || fault?.kind === 'conversation_gone' || undefined,
    cutShort: cutShortBy(run, attempt, { ...exit, fault }, custody),
    ...reading,
  };
  if (fault && !end.result) end.resultProblem = fault.message;
  if (fault && !end.cutShort) end.error = fault.message;
  await run.journal.change((workflow) => [
    { type: 'agent_ended', attempt: id, end },
    ...(fault && end.cutShort?.kind === 'host_refused' ? [pauseFor(workflow, attempt.route.host, fault)] : []),
  ]);
}

function storeAnswer(run: RunContext, message: string): Pick<AgentEnding, 'answer'> {
  return { answer: message ? run.content.put(run.mask(message)) : undefined };
}

/** A result as Baton keeps it: secrets masked, and the workspace's own path taken off the paths in it. */
export function readAgentResult(run: RunContext, attempt: Attempt, message: string): ResultReading {
  const { mask } = run;
  // An agent in a sealed lane names the project's path, and one in a copy its lane's.
  const folders = [run.workspace(attempt.place).path, run.project.root];
  const starts = new RegExp(String.raw`(?<![\w/])(?:${folders.map(escape).join('|')})[\\/]`, 'g');
  return readResult(message, (text) => mask(text.replace(starts, '')));
}

/** Why an agent did not end by itself, if it did not. */
function cutShortBy(run: RunContext, { route }: Attempt, exit: AgentExit, custody: Custody): Reason | undefined {
  const fault = exit.fault?.message;
  const { workflow } = run;
  const { limits } = workflow.plan;
  if (exit.how === 'never_started')
    return fault ? { kind: 'not_started', error: fault } : { kind: 'agent_never_started' };
  const trouble = exit.fault && reasonForFault(exit.fault, route);
  if (trouble) return trouble;
  if (exit.how === 'exited') return undefined;
  if (!wantsRunner(workflow) || run.signal.aborted) return { kind: 'stopped' };
  switch (exit.how) {
    case 'stopped':
      return { kind: 'agent_ended_from_outside' };
    case 'stalled':
      return { kind: 'agent_silent', seconds: limits.stall_s };
    case 'timed_out':
      return fault ? { kind: 'agent_killed', message: fault } : { kind: 'agent_overtime', seconds: limits.attempt_s };
    case 'killed':
    case 'lost':
      return custody === 'watched' ? { kind: 'agent_killed', message: fault } : { kind: 'agent_died_unwatched' };
  }
}
