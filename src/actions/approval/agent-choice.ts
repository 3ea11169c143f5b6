import { AGENT_PROGRAMS, commandChoice, type AgentChoice, type AgentProgram } from '../../agents/catalog';
import type { HostBoard } from '../../runner/scheduling/host-board';
import { InputError } from '../../workflow/errors';
import type { Workflow } from '../../workflow/state';

export interface AgentOptions {
  agent?: AgentProgram;
  agent_command?: string;
}

/**
 * The hosts for a call: those that the user names now; else those already approved; else the agent that came with
 * the workflow, as the example's does; else each program that can be used. `problems` says why there is none, and how to fix that.
 */
export async function chooseAgent(
  board: HostBoard,
  { agent, agent_command }: AgentOptions,
  { approval, fallbackAgent }: Pick<Workflow, 'approval' | 'fallbackAgent'> = {},
): Promise<{ choice: AgentChoice; problems: string[] }> {
  if (agent && agent_command) throw new InputError('Give --agent or --agent-command, not both.');
  if (agent_command) {
    const agentLabel = agent_command === fallbackAgent?.agentCommand ? fallbackAgent.agentLabel : undefined;
    return { choice: commandChoice(agent_command, agentLabel), problems: [] };
  }
  const approved = approval?.hosts.length ? choiceOf(approval) : undefined;
  if (!agent && !approved && fallbackAgent) return { choice: fallbackAgent, problems: [] };
  const settled: AgentChoice | undefined = agent ? { hosts: [agent], named: true } : approved;
  const reports = await board.inspect(settled?.hosts ?? AGENT_PROGRAMS);
  const usable = reports.filter(({ problem }) => problem === undefined).map(({ host }) => host);
  const problems = usable.length > 0 ? [] : reports.flatMap(({ problem }) => problem ?? []);
  return { choice: settled ?? { hosts: usable, named: false }, problems };
}

/** The part of an approval that says who may see the code. */
export function choiceOf({ hosts, named, agentCommand, agentLabel }: AgentChoice): AgentChoice {
  return { hosts, named, agentCommand, agentLabel };
}
