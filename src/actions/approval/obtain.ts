// From an action's ask to a recorded approval. Front ends differ only in how they put the question to the user.
import type { Approver, Engine } from '../../runner/engine';
import { answerNetworkQuestion } from '../../runner/project/network';
import { openRun } from '../../runner/run-context';
import { isRunnerAlive } from '../../store/lease';
import { withKeysPutAway } from './agent-choice';
import type { ApprovalView } from '../../view/approval-view';
import type { Approval, WorkflowEvent } from '../../workflow/events';
import { callsAgents, widens, type PendingRequest, type RunOptions } from '../../workflow/run-request';
import type { Workflow } from '../../workflow/state';
import { change } from '../action';
import { followOriginal } from '../plan/continuation';
import { Declined, NoUsableAgent, NotApproved, ownWorkflow, refuseIfAborted } from '../refusals';
import { isSame } from '../same';
import { isForCaller, requestAfter, type Ask } from './ask';
import { needsOwnAgent } from './hosts';
import { withApproved } from './terms';

type Preview = (input: { id: string; request?: PendingRequest }) => Promise<ApprovalView>;

/** Resolves when the journal holds an approval of what is asked. Throws if nothing may run. */
export async function obtainApproval(engine: Engine, typed: Ask, preview: Preview): Promise<void> {
  const ask = withKeysPutAway(engine, typed);
  const { approver } = engine;
  const workflow = ownWorkflow(engine, ask.id);
  refuseIfAborted(workflow);
  if (!approver) return stayWithinApproval(engine, ask);
  // Someone who keeps typing during a run is not asked again at each Retry.
  if (!isForCaller(workflow, ask) && !isRunnerAlive(engine, workflow)) await approver.offerToSave?.(workflow.repo);
  const question = new Question(engine, approver, ask, preview);
  while ((await question.put()) === 'out_of_date');

  const run = openRun(engine, ask.id);
  if (run.workflow.approval?.request.options.network) await answerNetworkQuestion(run, 'open');
  else if (ask.options?.network === false || ask.review) await answerNetworkQuestion(run, 'closed');
}

/** Puts the terms of one ask to the user, and records the answer. */
class Question {
  /** What the user has changed on the page, which outlasts terms that go out of date. */
  private revised: Partial<RunOptions> = {};
  private readonly earlierAgent: PendingRequest['agent'];

  constructor(
    private readonly engine: Engine,
    private readonly approver: Approver,
    private readonly ask: Ask,
    private readonly preview: Preview,
  ) {
    this.earlierAgent = this.workflow.pendingRequest?.agent;
  }

  private get workflow(): Workflow {
    return ownWorkflow(this.engine, this.ask.id);
  }

  async put(): Promise<'approved' | 'out_of_date'> {
    const view = await this.terms();
    if (view.problems.length > 0) throw new NoUsableAgent(view);
    if (!view.needed && !this.ask.review) {
      for (const warning of view.warnings) this.engine.notify?.(warning);
      return this.record(view.approval, view);
    }

    await this.keepPending();
    const reply = await this.approver.review(view, async (options) => {
      this.revised = { ...this.revised, ...options };
      await this.keepPending();
      return this.terms();
    });
    if (reply.answer === 'yes') return this.record(reply.view.approval, reply.view);
    // The request goes on waiting, and the Approval need leads back to it.
    if (reply.answer === 'later') throw new Declined('later');
    await this.withdraw();
    if (reply.answer === 'no') throw new Declined('no');
    return this.goOnUnattended(view);
  }

  private request(workflow: Workflow): PendingRequest | undefined {
    if (isForCaller(workflow, this.ask)) return undefined;
    const options = { ...this.approver.options?.(), ...this.ask.options, ...this.revised };
    const runnerAlive = isRunnerAlive(this.engine, workflow);
    return requestAfter(workflow, workflow.pendingRequest ?? {}, { ...this.ask, options }, runnerAlive);
  }

  private async terms(): Promise<ApprovalView> {
    await followOriginal(this.engine, this.ask.id);
    const { workflow } = this;
    // The request is worked out from this revision, so the terms are no newer, however long the preview takes.
    const terms_revision = workflow.termsRevision;
    return { ...(await this.preview({ id: workflow.id, request: this.request(workflow) })), terms_revision };
  }

  private keepPending() {
    return change(this.engine, this.ask, (workflow) => pending(workflow, this.request(workflow)));
  }

  /** An agent that was chosen before this ask, as for planning, is not what the user said no to. */
  private withdraw() {
    const request = isForCaller(this.workflow, this.ask) ? undefined : { agent: this.earlierAgent };
    return change(this.engine, this.ask, (workflow) => pending(workflow, request));
  }

  /** The user typed the options, so those stand. New commands and scopes go on waiting, while other units run. */
  private goOnUnattended(view: ApprovalView) {
    const { approval } = this.workflow;
    const { id, agent, agent_command } = this.ask;
    const workers = isForCaller(this.workflow, this.ask) ? 'caller' : 'agents';
    if (!approval) throw new NotApproved(id, workers, 'nothing');
    // A host that Baton picked and nobody has seen is not one of those options.
    const picked = view.approval.request.agent.hosts.filter((host) => !approval.request.agent.hosts.includes(host));
    if (picked.length > 0 && !agent && !agent_command) throw new NotApproved(id, workers, 'less');
    // Nor is a sandbox that has stopped working.
    const isLost = view.sandbox.kind === 'none' && view.sandbox.why.kind !== 'turned_off';
    if (isLost && approval.request.sandbox !== 'none') throw new NotApproved(id, workers, 'less');
    if (view.approval.commands.length + view.approval.scopes.length > 0)
      this.engine.notify?.('The new commands and scopes go on waiting. To approve them, add --yes, or use a terminal.');
    const { agentCalls } = callsAgents(approval.request) ? approval : view.approval;
    return this.record({ ...view.approval, commands: [], scopes: [], refining: undefined, agentCalls }, view);
  }

  /** An approval is refused unless it names the terms as they are now. */
  private async record(approval: Approval, { terms_revision }: ApprovalView): Promise<'approved' | 'out_of_date'> {
    await followOriginal(this.engine, this.ask.id);
    let isCurrent = false;
    await change(this.engine, this.ask, (workflow) => {
      refuseIfAborted(workflow);
      isCurrent = workflow.termsRevision === terms_revision;
      return isCurrent ? approved(workflow, approval) : [];
    });
    return isCurrent ? 'approved' : 'out_of_date';
  }
}

function pending(workflow: Workflow, request: PendingRequest | undefined): WorkflowEvent[] {
  return request && !isSame(request, workflow.pendingRequest ?? {}) ? [{ type: 'approval_asked', request }] : [];
}

function approved({ approval: earlier }: Workflow, approval: Approval): WorkflowEvent[] {
  const addsNothing = approval.commands.length + approval.scopes.length === 0 && !approval.refining;
  const isKnown =
    earlier?.agentCalls === approval.agentCalls && addsNothing && isSame(approval.request, earlier.request);
  return isKnown ? [] : [{ type: 'approved', approval }];
}

/** With no user at hand, as for an agent over MCP: it may choose among the units, and nothing else. */
async function stayWithinApproval(engine: Engine, ask: Ask): Promise<void> {
  await change(engine, ask, (workflow) => {
    const { approval } = workflow;
    const workers = isForCaller(workflow, ask) ? 'caller' : 'agents';
    if (!approval) throw new NotApproved(ask.id, workers, 'nothing');
    if (workers === 'caller') return [];
    const request = withApproved(workflow, requestAfter(workflow, {}, ask, isRunnerAlive(engine, workflow)));
    const lacksHost = needsOwnAgent(request, workflow) ? request.agent.hosts.length === 0 : !callsAgents(request);
    if (lacksHost || widens(request, approval.request)) throw new NotApproved(ask.id, workers, 'less');
    return approved(workflow, { request, commands: [], scopes: [], agentCalls: approval.agentCalls });
  });
}
