// The terms of a run: what a yes would record, and all that the user needs to know to give it.
import { AGENT_PROGRAMS, isProgram, labelOf } from '../../agents/catalog';
import { signsOfInPlace } from '../../lanes/copies/outside-needs';
import { tasksToRefine } from '../../playbook/approved-analysis';
import { defaultCallCap } from '../../playbook/budget';
import { checksInUse } from '../../playbook/checks';
import { estimate, type Estimate } from '../../playbook/estimate';
import { REFINE_BATCH } from '../../playbook/planning';
import { isNetworkUsuallyOpen, networkQuestion } from '../../runner/project/network';
import { NO_SANDBOX } from '../../workflow/sandbox';
import { missingSkills } from '../../runner/project/playbook';
import type { RunContext } from '../../runner/run-context';
import type { ApprovalView, CommandKind } from '../../view/approval-view';
import { reasonText } from '../../view/reasons';
import { summariseScopes } from '../../view/scope-summary';
import type { Approval } from '../../workflow/events';
import { commandsOf, type UnitSpec } from '../../workflow/plan';
import { missingApproval, unfitness } from '../../workflow/readiness';
import { DEFAULT_RUN_OPTIONS, NO_AGENT, asksFor, callsAgents } from '../../workflow/run-request';
import { latestDispatches, widens, type PendingRequest, type RunRequest } from '../../workflow/run-request';
import type { Workflow } from '../../workflow/state';
import { refuseMisreadCommands } from '../refusals';
import { describeHost, hostWarnings, hostsToShow, openUnits, withAgent } from './hosts';
import { programWarnings } from './missing-programs';

/** Without a request, the terms cover commands only, and who may do the work stays as it was approved. */
export async function termsOf(run: RunContext, asked: PendingRequest | undefined): Promise<ApprovalView> {
  // Read first, so that whatever changes while the hosts are asked makes these terms out of date.
  const termsRevision = run.workflow.termsRevision;
  const wished = withApproved(run.workflow, asked ?? {});
  const isUsuallyOpen = !run.workflow.approval && isNetworkUsuallyOpen(run);
  const options = { ...wished.options, network: asked?.options?.network ?? (wished.options.network || isUsuallyOpen) };
  const sandbox = options.sandbox ? await run.availableSandbox : NO_SANDBOX;
  const kept = { ...wished, options, sandbox: sandbox.kind };
  const { request, problems } = asked ? await withAgent(run, kept, asked.agent) : { request: kept, problems: [] };
  const inPlaceSigns =
    asked && !options.inPlace && sandbox.kind !== 'sealed'
      ? await signsOfInPlace(run.project.root, run.engine.env)
      : [];

  const { workflow } = run;
  const costs = costsOf(run, request);
  const commands = newCommands(workflow);
  refuseMisreadCommands(commands);
  const refining = asked ? tasksToRefine(workflow, request) : [];
  const approval: Approval = {
    request,
    commands: commands.map(({ command }) => command),
    scopes: newScopes(workflow),
    agentCalls: callCapFor(run, request),
    refining: refining.length > 0 ? refining : undefined,
  };
  const open = openUnits(workflow);
  const toRun = open.filter(({ unit }) => asksFor(request, unit));
  const question = networkQuestion(run, request);
  const hosts = asked ? hostsToShow(workflow, request) : [];
  return {
    id: workflow.id,
    title: workflow.plan.title,
    repo: workflow.repo,
    terms_revision: termsRevision,
    approval,
    needed: isNew(workflow, approval),
    commands,
    checks: checksInUse(workflow).map(({ command }) => command),
    scopes: summariseScopes(approval.scopes),
    units: toRun.map((spec) => unitTerms(run, spec, request, costs)),
    added_review: costs.review && { host: costs.review.route && labelOf(costs.review.route.host, request.agent) },
    other_units: open.length - toRun.length,
    hosts: hosts.map((host) => ({ host, text: describeHost(run, request.agent, host) })),
    other_hosts: problems.length > 0 ? (await run.hosts.usableOf(AGENT_PROGRAMS)).usable.filter(isProgram) : [],
    estimate: {
      calls: costs.calls + Math.ceil(refining.length / REFINE_BATCH),
      premium_calls: costs.premiumCalls,
      premium_requests: costs.premiumRequests,
    },
    call_cap: workflow.plan.limits.agent_calls ?? approval.agentCalls,
    // Reconciling and closeout call no agent.
    problems: costs.calls > workflow.open.size ? problems : [],
    warnings:
      problems.length > 0 || !asked
        ? []
        : [...hostWarnings(run, hosts), ...programWarnings(run, toRun), ...(question ? [reasonText(question)] : [])],
    sandbox,
    has_setup: open.some(({ setup }) => setup !== undefined),
    in_place_signs: inPlaceSigns,
  };
}

/** What the user has not said stays as it was approved. */
export function withApproved({ approval }: Workflow, asked: PendingRequest): RunRequest {
  const approved = approval?.request;
  const keptDispatches = asked.agent ? [] : (approved?.dispatches ?? []);
  return {
    units: asked.units ?? approved?.units ?? 'all',
    dispatches: latestDispatches([...keptDispatches, ...(asked.dispatches ?? [])]),
    agent: asked.agent ?? approved?.agent ?? NO_AGENT,
    options: { ...DEFAULT_RUN_OPTIONS, ...approved?.options, ...asked.options },
    sandbox: approved?.sandbox ?? 'none',
  };
}

function costsOf(run: RunContext, request: RunRequest): Estimate {
  return estimate(run.workflow, request, run.hosts.facts(run.workflow, request.agent, new Map()));
}

/**
 * Approving again does not raise the cap: that is a decision of its own. So the first one is for the whole plan, and
 * only a plan file that has grown gets a new one.
 */
function callCapFor(run: RunContext, request: RunRequest): number {
  const { approval } = run.workflow;
  if (approval && callsAgents(approval.request) && run.workflow.unitsSinceApproval === 0) return approval.agentCalls;
  const needed = defaultCallCap(run.workflow, costsOf(run, { ...request, units: 'all' }).calls);
  return Math.max(needed, approval?.agentCalls ?? 0);
}

function unitTerms(run: RunContext, spec: UnitSpec, { agent }: RunRequest, costs: Estimate) {
  const { unit, role, goal, scope } = spec;
  const route = costs.routes.get(unit);
  const held = unfitness(spec, run.workflow.plan.limits)?.reason ?? missingSkills(spec.skills_required, run.playbook);
  const host = route && labelOf(route.host, agent);
  return { unit, role, goal, scope, host, model: route?.model, held: held && reasonText(held) };
}

/** Done units count too, since closeout runs their proofs. Those that were only marked as done do not. */
function unitsWithCommandsToRun({ units }: Workflow): UnitSpec[] {
  return [...units.values()]
    .filter(({ resolution, inheritedProof }) => resolution !== 'cancelled' && inheritedProof !== 'claimed')
    .map(({ spec }) => spec);
}

function newCommands(workflow: Workflow): ApprovalView['commands'] {
  const uses = new Map<string, { kinds: Set<CommandKind>; units: Set<string> }>();
  const note = (command: string, kind: CommandKind, unit?: string) => {
    if (workflow.approval?.commands.has(command)) return;
    const use = uses.get(command) ?? { kinds: new Set(), units: new Set() };
    use.kinds.add(kind);
    if (unit !== undefined) use.units.add(unit);
    uses.set(command, use);
  };
  for (const spec of unitsWithCommandsToRun(workflow)) {
    for (const command of commandsOf(spec)) note(command, kindIn(spec, command), spec.unit);
  }
  for (const { command } of checksInUse(workflow)) note(command, 'check');
  return Array.from(uses, ([command, { kinds, units }]) => ({ command, kinds: [...kinds], units: [...units] }));
}

function kindIn({ setup, proof }: UnitSpec, command: string): CommandKind {
  if (command === setup) return 'setup';
  return command === proof?.positive ? 'proof' : 'negative_proof';
}

function newScopes({ units, approval }: Workflow): string[] {
  const entries = new Set([...units.values()].flatMap(({ spec }) => spec.scope));
  return [...entries].filter((entry) => !approval?.scopes.has(entry));
}

/** Whether these terms hold anything that the user has not yet approved. */
function isNew(workflow: Workflow, { request, commands, refining, agentCalls }: Approval): boolean {
  const { approval } = workflow;
  if (!approval || commands.length > 0 || widens(request, approval.request)) return true;
  if (refining || (workflow.unitsSinceApproval > 0 && agentCalls > approval.agentCalls)) return true;
  return unitsWithCommandsToRun(workflow).some((spec) => missingApproval(workflow, spec));
}
