// What the user has asked to have run. An approval names it, and every later Resume or Retry continues it.
import type { AgentChoice, HostName } from '../agents/catalog';
import type { Sandbox } from './sandbox';

export interface RunOptions {
  network: boolean;
  inPlace: boolean;
  /** Use a sandbox if the machine has one. */
  sandbox: boolean;
  /** Hold each proved patch until the user has looked at it. */
  reviewPatches: boolean;
}

export const DEFAULT_RUN_OPTIONS: RunOptions = { network: false, inPlace: false, sandbox: true, reviewPatches: false };

/** The user gave this unit to this host. */
export interface Dispatch {
  unit: string;
  host: HostName;
}

export interface RunRequest {
  /** `all` includes the units that are added later. */
  units: 'all' | string[];
  /** These hold for as long as the user names no other host, also when the units asked for change. */
  dispatches: Dispatch[];
  /** Who does the other units. With no host, they are done inline. */
  agent: AgentChoice;
  options: RunOptions;
  /** The sandbox that the options and the machine gave when it was approved. It runs in no lesser one. */
  sandbox: Sandbox['kind'];
}

/** A request that waits for approval, with only what the user has said. The rest stays as it was approved. */
export interface PendingRequest {
  units?: RunRequest['units'];
  dispatches?: Dispatch[];
  agent?: AgentChoice;
  options?: Partial<RunOptions>;
}

export const NO_AGENT: AgentChoice = { hosts: [], named: false };

export function asksFor({ units }: Pick<RunRequest, 'units'>, unit: string): boolean {
  return units === 'all' || units.includes(unit);
}

export function dispatchedHost({ dispatches }: RunRequest, unit: string): HostName | undefined {
  return dispatches.find((dispatch) => dispatch.unit === unit)?.host;
}

/** Every host that may see the code. */
export function hostsOf({ agent, dispatches }: RunRequest): HostName[] {
  return [...new Set([...agent.hosts, ...dispatches.map(({ host }) => host)])];
}

export const callsAgents = (request: RunRequest) => hostsOf(request).length > 0;

export function unitsOfBoth(first: RunRequest['units'], second: RunRequest['units']): RunRequest['units'] {
  return first === 'all' || second === 'all' ? 'all' : [...new Set([...first, ...second])];
}

/** Of two dispatches of one unit, the later stands. */
export function latestDispatches(dispatches: Dispatch[]): Dispatch[] {
  return [...new Map(dispatches.map((dispatch) => [dispatch.unit, dispatch])).values()];
}

/** Whether a request lets agents do or see something that the approved one did not. */
export function widens(request: RunRequest, approved: RunRequest): boolean {
  const allowedHosts = hostsOf(approved);
  const { agent, options } = request;
  return (
    agent.hosts.some((host) => !approved.agent.hosts.includes(host)) ||
    request.dispatches.some(({ host }) => !allowedHosts.includes(host)) ||
    (agent.agentCommand !== undefined && agent.agentCommand !== approved.agent.agentCommand) ||
    (options.network && !approved.options.network) ||
    ((request.sandbox === 'none' || !options.sandbox) && approved.sandbox !== 'none') ||
    (options.inPlace && !approved.options.inPlace)
  );
}
