import path from 'node:path';
import type { AgentChoice } from '../../agents/catalog';
import { followAgent, startAgent, type AgentExit, type AgentRequest } from '../../agents/run';
import { outputSchema, type OutputKind } from '../../playbook/output-schemas';
import { lastObjectWith } from '../../playbook/result';
import type { AgentEnding, WorkflowEvent } from '../../workflow/events';
import type { Attempt, Workflow } from '../../workflow/state';
import { clip, oneLine } from '../../workflow/words';
import { STOPPED, notStarted } from '../endings';
import type { RunContext } from '../run-context';

interface Call extends Pick<AgentRequest, 'brief' | 'access' | 'commands' | 'network' | 'webSearch'> {
  output: OutputKind;
  agent: AgentChoice;
}

/** Where an attempt's agent is, to whichever process asks. */
function whereabouts({ engine: { store }, id }: RunContext, attempt: Attempt) {
  const { host } = attempt.route;
  return { host, folder: store.attemptFolder(id, attempt.id), tag: store.processTag(id, `agent-${attempt.id}`) };
}

export async function callAgent(
  run: RunContext,
  attempt: Attempt,
  { output, agent, brief, ...rights }: Call,
): Promise<void> {
  const { limits } = run.workflow.plan;
  const place = whereabouts(run, attempt);
  const workspace = run.workspace(attempt.place);
  run.signal.throwIfAborted();
  await startAgent({
    ...place,
    ...rights,
    report: run.hosts.report(place.host),
    command: agent.agentCommand,
    languageModel: run.engine.languageModel,
    name: `${run.id}-${attempt.task}`,
    launcher: path.join(run.engine.dist, 'launcher.js'),
    cwd: workspace.path,
    env: {
      ...workspace.env(run.env),
      BATON_UNIT: attempt.task,
      BATON_ROLE: attempt.role,
      BATON_ATTEMPT: String(attempt.number),
    },
    brief: run.mask(brief),
    resultSchema: outputSchema(output),
    inRealFolder: attempt.place.kind !== 'lane',
    model: attempt.route.model,
    effort: attempt.route.effort,
    stallMs: limits.stall_s * 1000,
    totalMs: limits.attempt_s * 1000,
  });
}

/** Waits for an attempt's agent, whoever started it. For one that has ended, it reads the same answer again. */
export function awaitAgent(run: RunContext, attempt: Attempt): Promise<AgentExit> {
  const key = attempt.isJob ? 'units' : 'confidence';
  return followAgent(whereabouts(run, attempt), {
    signal: run.signal,
    hasResult: (message) => lastObjectWith(key, message) !== undefined,
  });
}

/** `watched` says that this runner saw the agent start, so a sudden death is no crash of the machine. */
export function endingOf(run: RunContext, exit: AgentExit, watched: boolean): AgentEnding {
  const ending = { exitCode: exit.exitCode, usage: exit.usage };
  const cut = (outcome: 'failed' | 'interrupted', reason: string) => ({ ...ending, cutShort: { outcome, reason } });
  const { halted, plan } = run.workflow;
  if (exit.how === 'never_started') {
    const reason = faultText(run, exit);
    return {
      ...ending,
      unspent: true,
      cutShort: reason ? notStarted(reason) : { outcome: 'interrupted', reason: 'The agent never started.' },
    };
  }
  if (exit.fault && exit.fault.kind !== 'error') return cut('interrupted', faultText(run, exit));
  if (exit.how === 'exited') return ending;
  if (exit.how === 'stopped' && !halted && !run.signal.aborted)
    return cut('interrupted', 'The agent was ended from outside.');
  if (exit.how === 'stopped' || halted) return { ...ending, cutShort: STOPPED };
  switch (exit.how) {
    case 'stalled':
      return cut('failed', `The agent was silent for ${plan.limits.stall_s} s (stall_s), so it was ended.`);
    case 'timed_out':
      return cut(
        'failed',
        faultText(run, exit) || `The agent ran for ${plan.limits.attempt_s} s (attempt_s), so it was ended.`,
      );
    case 'killed':
    case 'lost':
      return watched
        ? cut('failed', faultText(run, exit) || 'The agent was killed before it finished.')
        : cut('interrupted', 'The agent died while no runner was watching.');
  }
}

export function faultText(run: RunContext, { fault }: AgentExit): string {
  return fault ? clip(oneLine(run.mask(fault.message)), 500) : '';
}

const FIRST_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** Pauses a host that is limited or signed out. With no time given, the pause doubles while the limit lasts. */
export function hostPause(run: RunContext, workflow: Workflow, attempt: Attempt, exit: AgentExit): WorkflowEvent[] {
  const { fault } = exit;
  if (!fault || fault.kind === 'error') return [];
  const { host } = attempt.route;
  const earlier = workflow.attempts.filter(
    (each) => each.route.host === host && each.agent && each.agent.at < attempt.claimedAt,
  );
  const refusedInARow = earlier.length - 1 - earlier.findLastIndex((each) => !each.agent?.cutShort);
  const wait = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** refusedInARow);
  const until =
    fault.kind === 'rate_limit' ? Math.max(fault.retryAt ?? Date.now() + wait, Date.now() + 1000) : undefined;
  return [{ type: 'host_paused', host, reason: faultText(run, exit), until }];
}
