// The one way to start and follow an agent, whatever its host.
import fs from 'node:fs/promises';
import type { AgentExit, AgentRequest, FollowOptions, Whereabouts } from './host';
import { ADAPTERS } from './registry';

export type { AgentExit, AgentRequest, Fault, LanguageModel, Whereabouts } from './host';
export { handIn } from './inline';

/** Returns once the agent has been started. `followAgent` tells how it went. */
export async function startAgent(request: AgentRequest): Promise<void> {
  await fs.mkdir(request.folder, { recursive: true });
  await ADAPTERS[request.host].start(request);
}

/**
 * Waits for an agent that any process started. An abort ends it, and afterwards none of its processes is left. For an
 * agent that has ended, it gives the same answer again.
 */
export function followAgent(where: Whereabouts, options: FollowOptions): Promise<AgentExit> {
  return ADAPTERS[where.host].follow(where, options);
}

export function isAgentAlive({ host, folder }: Omit<Whereabouts, 'tag'>): boolean {
  return ADAPTERS[host].isAlive(folder);
}
