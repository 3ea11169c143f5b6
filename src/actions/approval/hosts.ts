// Which hosts a run's terms name, and what they say about them.
import { AGENT_PROGRAMS, HOSTS, labelOf, type AgentChoice, type HostName } from '../../agents/catalog';
import type { RunContext } from '../../runner/run-context';
import { asksFor, hostsOf, type RunRequest } from '../../workflow/run-request';
import type { Workflow } from '../../workflow/state';
import { chooseAgent } from './agent-choice';
import { agentCommandProblems } from './missing-programs';

/** Whether some of the work falls to the run's own hosts, and not to one that its unit was dispatched to. */
export function needsOwnAgent({ units, dispatches }: RunRequest, workflow: Workflow): boolean {
  const isTakenCareOf = (id: string) =>
    workflow.units.get(id)?.resolution || dispatches.some(({ unit }) => unit === id);
  return units === 'all' || !units.every(isTakenCareOf);
}

export const openUnits = ({ units }: Workflow) =>
  [...units.values()].flatMap((unit) => (unit.resolution ? [] : unit.spec));

function dispatchedHosts(workflow: Workflow, request: RunRequest): HostName[] {
  const isToDo = (unit: string) => asksFor(request, unit) && !workflow.units.get(unit)?.resolution;
  return request.dispatches.filter(({ unit }) => isToDo(unit)).map(({ host }) => host);
}

/** The request with the hosts that are to do its work, and why they cannot, if so. */
export async function withAgent(run: RunContext, request: RunRequest, named: AgentChoice | undefined) {
  const { workflow } = run;
  const dispatched = await run.hosts.usableOf([...new Set(dispatchedHosts(workflow, request))]);
  if (!needsOwnAgent(request, workflow)) return { request, problems: dispatched.problems };

  const chosen = await chooseAgent(run.hosts, named, workflow);
  const { choice } = chosen;
  const problems = [...chosen.problems, ...agentCommandProblems(run, choice)];
  const planned = choice.named ? [] : openUnits(workflow).flatMap((spec) => spec.agent ?? []);
  const agent = { ...choice, hosts: [...new Set([...choice.hosts, ...planned])] };
  await run.hosts.inspect(agent.hosts);
  // A whole run goes on without the units of one host. A dispatch to that host would do nothing at all.
  return {
    request: { ...request, agent },
    problems: request.units === 'all' ? problems : [...dispatched.problems, ...problems],
  };
}

/** Those that may get the units asked for, and any that the user has not allowed before. */
export function hostsToShow(workflow: Workflow, request: RunRequest): HostName[] {
  const approved = workflow.approval ? hostsOf(workflow.approval.request) : [];
  const inUse = [
    ...(needsOwnAgent(request, workflow) ? request.agent.hosts : []),
    ...dispatchedHosts(workflow, request),
  ];
  return hostsOf(request).filter((host) => inUse.includes(host) || !approved.includes(host));
}

/** A program that is installed and cannot be used is named, since the user would expect it to get work. */
export function hostWarnings(run: RunContext, shown: HostName[]): string[] {
  return AGENT_PROGRAMS.flatMap((host) => {
    const { problem, program } = run.hosts.report(host) ?? {};
    return problem !== undefined && (shown.includes(host) || program !== undefined) ? problem : [];
  });
}

export function describeHost(run: RunContext, choice: AgentChoice, host: HostName): string {
  if (HOSTS[host].runsAgentCommand) return `${labelOf(host, choice)}: ${choice.agentCommand}`;
  const { version, program } = run.hosts.report(host) ?? {};
  return [labelOf(host), version, program && `(${program})`].filter(Boolean).join(' ');
}
