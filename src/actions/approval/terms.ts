import * as z from 'zod';
import {
  AGENT_PROGRAMS,
  HOST_NAMES,
  HOSTS,
  isCallerDriven,
  labelOf,
  type AgentChoice,
  type AgentProgram,
  type HostName,
} from '../../agents/catalog';
import { signsOfInPlace } from '../../lanes/copies/outside-needs';
import { defaultCallCap } from '../../playbook/budget';
import { estimate } from '../../playbook/estimate';
import { missingSkills } from '../../runner/project/playbook';
import { openRun, type RunContext } from '../../runner/run-context';
import type { ApprovalView } from '../../view/approval-view';
import type { Approval } from '../../workflow/events';
import { commandsOf } from '../../workflow/plan';
import { missingApproval, unfitness } from '../../workflow/readiness';
import type { Workflow } from '../../workflow/state';
import { action, agentOptions, change, onWorkflow } from '../action';
import { ownWorkflow, refuseFromInsideRun, refuseIfAborted, refuseMisreadCommands } from '../refusals';
import { choiceOf, chooseAgent, type AgentOptions } from './agent-choice';

const NO_AGENT: AgentChoice = { hosts: [], named: false };

/** What a run would do, for the user to approve. It changes nothing. Options left out stay as they were approved. */
export const preview = action(
  {
    ...onWorkflow,
    agent: agentOptions.agent,
    agent_command: agentOptions.agent_command,
    /** A host that one unit is being dispatched to, besides those of the run. */
    host: z.enum(AGENT_PROGRAMS).optional(),
    /** Only commands are to be run: no agent is called. */
    inline: z.boolean().optional(),
    in_place: z.boolean().optional(),
    network: z.boolean().optional(),
    review_patches: z.boolean().optional(),
  },
  async (engine, input): Promise<ApprovalView> => {
    const workflow = ownWorkflow(engine, input.id);
    const run = openRun(engine, input.id);
    const was = workflow.approval;
    const { choice, problems } = input.inline
      ? { choice: choiceOf(was ?? NO_AGENT), problems: [] }
      : await hostsFor(run, input);
    const costs = estimate(workflow, run.hosts.facts(workflow, choice, new Map()));
    const open = [...workflow.units.values()].filter((unit) => !unit.resolution).map(({ spec }) => spec);
    const commands = newCommands(workflow);
    refuseMisreadCommands(commands);
    const approval: Approval = {
      ...choice,
      commands: commands.map(({ command }) => command),
      scopes: [...new Set([...workflow.units.values()].flatMap(({ spec }) => spec.scope))].filter(
        (entry) => !was?.scopes.has(entry),
      ),
      network: input.network ?? was?.network ?? false,
      inPlace: input.in_place ?? was?.inPlace ?? false,
      reviewPatches: input.review_patches ?? was?.reviewPatches ?? false,
      // Approving again does not raise the cap: that is a decision of its own.
      agentCalls: was?.hosts.length ? was.agentCalls : defaultCallCap(workflow, costs.calls),
    };
    return {
      id: workflow.id,
      title: workflow.plan.title,
      repo: workflow.repo,
      approval,
      needed: widens(workflow, approval),
      commands,
      units: open.map((spec) => {
        const { unit, role, goal, scope } = spec;
        const route = costs.routes.get(unit);
        const host = route && labelOf(route.host, choice);
        const held = unfitness(spec, workflow.plan.limits)?.reason ?? missingSkills(spec.skills_required, run.playbook);
        return { unit, role, goal, scope, host, model: route?.model, held };
      }),
      hosts: choice.hosts.map((host) => describeHost(run, choice, host)),
      estimate: { calls: costs.calls, premium_calls: costs.premiumCalls, premium_requests: costs.premiumRequests },
      call_cap: workflow.plan.limits.agent_calls ?? approval.agentCalls,
      // Reconciling and closeout call no agent.
      problems: costs.calls > workflow.open.size ? problems : [],
      warnings: problems.length > 0 ? [] : choice.hosts.flatMap((host) => run.hosts.report(host)?.problem ?? []),
      in_place_signs: approval.inPlace || input.inline ? [] : await signsOfInPlace(workflow.repo, engine.env),
    };
  },
);

/** The run's hosts, with those that single units name. */
async function hostsFor(run: RunContext, input: AgentOptions & { host?: AgentProgram }) {
  const { workflow } = run;
  const chosen = await chooseAgent(run.hosts, input, workflow);
  const planned = chosen.choice.named
    ? []
    : [...workflow.units.values()].flatMap((unit) => (unit.resolution ? [] : (unit.spec.agent ?? [])));
  const hosts = [...new Set([...chosen.choice.hosts, ...planned, ...(input.host ? [input.host] : [])])];
  await run.hosts.inspect(hosts);
  const problems = input.host ? [run.hosts.report(input.host)?.problem ?? []].flat() : chosen.problems;
  return { choice: { ...chosen.choice, hosts }, problems };
}

/** Done units count too, since closeout runs their proofs. */
function newCommands({ units, approval }: Workflow): ApprovalView['commands'] {
  const users = new Map<string, string[]>();
  for (const { spec, resolution } of units.values()) {
    if (resolution === 'cancelled' || spec.prior?.proof === 'claimed') continue;
    for (const command of commandsOf(spec).filter((each) => !approval?.commands.has(each))) {
      if (!users.get(command)?.push(spec.unit)) users.set(command, [spec.unit]);
    }
  }
  return Array.from(users, ([command, ids]) => ({ command, units: ids }));
}

function widens(workflow: Workflow, now: Approval): boolean {
  const was = workflow.approval;
  return (
    !was ||
    now.commands.length > 0 ||
    now.hosts.some((host) => !was.hosts.includes(host)) ||
    (now.agentCommand !== undefined && now.agentCommand !== was.agentCommand) ||
    (now.network && !was.network) ||
    (now.inPlace && !was.inPlace) ||
    [...workflow.units.values()].some((unit) => !unit.resolution && missingApproval(workflow, unit.spec))
  );
}

function describeHost(run: RunContext, choice: AgentChoice, host: HostName): string {
  if (HOSTS[host].runsAgentCommand) return `${labelOf(host, choice)}: ${choice.agentCommand}`;
  const { version, program } = run.hosts.report(host) ?? {};
  return [labelOf(host), version, program && `(${program})`].filter(Boolean).join(' ');
}

const approvalSchema = z.object({
  commands: z.array(z.string()),
  scopes: z.array(z.string()),
  hosts: z.array(z.enum(HOST_NAMES.filter((host) => !isCallerDriven(host) && !HOSTS[host].onlyPlans))),
  named: z.boolean(),
  agentCommand: z.string().optional(),
  agentLabel: z.string().optional(),
  network: z.boolean(),
  inPlace: z.boolean(),
  reviewPatches: z.boolean(),
  agentCalls: z.int(),
}) satisfies z.ZodType<Approval>;

/** Records the approval of a preview: exactly what the user saw, whatever has been added to the plan since. */
export const approve = action({ ...onWorkflow, approval: approvalSchema }, (engine, input) => {
  refuseFromInsideRun(engine);
  const { approval } = input;
  return change(engine, input, (workflow) => {
    refuseIfAborted(workflow);
    const terms = (given: object) => JSON.stringify(approvalSchema.omit({ commands: true, scopes: true }).parse(given));
    const same =
      workflow.approval &&
      approval.commands.length + approval.scopes.length === 0 &&
      terms(approval) === terms(workflow.approval);
    return same ? [] : [{ type: 'approved', approval }];
  });
});
