import { AGENT_PROGRAMS, type AgentProgram, type HostName } from './catalog';
import { findProgram } from './common/installed';
import type { HostReport, InspectOptions } from './host';
import { ADAPTERS } from './registry';

export type { HostReport } from './host';

/** Whether a host can be used, and what it can do. It makes no model call. */
export function inspectHost(host: HostName, options: InspectOptions): Promise<HostReport> {
  return ADAPTERS[host].inspect(host, options);
}

/** The copies of bubblewrap that come with the installed programs. No program is run. */
export function bundledBubblewraps(env: NodeJS.ProcessEnv, paths: Partial<Record<AgentProgram, string>>): string[] {
  return AGENT_PROGRAMS.filter((host) => 'bubblewraps' in ADAPTERS[host]).flatMap((host) => {
    const { program } = findProgram(host, { env, configuredPath: paths[host] });
    return program ? (ADAPTERS[host].bubblewraps?.(program) ?? []) : [];
  });
}
