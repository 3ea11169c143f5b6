import { AGENT_PROGRAMS, commandChoice, type AgentChoice, type AgentProgram } from '../../agents/catalog';
import { putKeysAway } from '../../process/secrets/commands';
import type { Engine } from '../../runner/engine';
import type { HostBoard } from '../../runner/scheduling/host-board';
import { InputError } from '../../workflow/errors';
import type { Workflow } from '../../workflow/state';

export interface AgentOptions {
  agent?: AgentProgram;
  agent_command?: string;
}

type Earlier = Pick<Workflow, 'approval' | 'suppliedAgent'>;

/** To be applied before an agent command is shown or recorded. */
export function withKeysPutAway<Options extends AgentOptions>({ store, env }: Engine, options: Options): Options {
  const { agent_command } = options;
  return agent_command ? { ...options, agent_command: putKeysAway(agent_command, store.keyFolder, env) } : options;
}

/** The host that the user names with these options, if they name one. */
export function namedAgent({ agent, agent_command }: AgentOptions, { suppliedAgent }: Earlier = {}) {
  if (agent && agent_command) throw new InputError('Give --agent or --agent-command, not both.');
  if (agent) return { hosts: [agent], named: true } satisfies AgentChoice;
  if (!agent_command) return undefined;
  const label = agent_command === suppliedAgent?.agentCommand ? suppliedAgent.agentLabel : undefined;
  return commandChoice(agent_command, label);
}

/**
 * The hosts for a call: the one that the user has named; else those approved, for as long as one of them can be used;
 * else the agent that came with the workflow, as the example's does; else each program that can be used. `problems` says
 * why none can be, and how to fix that.
 */
export async function chooseAgent(
  board: HostBoard,
  named: AgentChoice | undefined,
  { approval, suppliedAgent }: Earlier = {},
): Promise<{ choice: AgentChoice; problems: string[] }> {
  const approved = approval?.request.agent.hosts.length ? approval.request.agent : undefined;
  const standing = named ?? approved ?? suppliedAgent;
  if (standing) {
    const { usable, problems } = await board.usableOf(standing.hosts);
    if (usable.length > 0) return { choice: standing, problems: [] };
    if (standing.named) return { choice: standing, problems };
  }
  const { usable, problems } = await board.usableOf(AGENT_PROGRAMS);
  if (usable.length > 0) return { choice: { hosts: usable, named: false }, problems: [] };
  return { choice: standing ?? { hosts: [], named: false }, problems };
}
