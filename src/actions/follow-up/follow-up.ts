import * as z from 'zod';
import { reachedCap } from '../../playbook/budget';
import { addressed, decisionsSettledBy, followUpOnUnit, type Asked } from '../../playbook/follow-up';
import { queuePlanJob } from '../../playbook/planning';
import { threadsOf } from '../../playbook/threads';
import { maskFor } from '../../runner/project/mask';
import type { AgentChoice } from '../../agents/catalog';
import type { Engine } from '../../runner/engine';
import { reasonText } from '../../view/reasons';
import { InputError, Refusal } from '../../workflow/errors';
import type { WorkflowEvent } from '../../workflow/events';
import type { FollowUp } from '../../workflow/follow-ups';
import { standingOf } from '../../workflow/readiness';
import { openJobs, unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { SETTLES, action, agentOptions, change, edit, guards, onUnit, onWorkflow, words } from '../action';
import { performJobs } from '../plan/planning';
import { ownWorkflow, refuseFromInsideRun } from '../refusals';
import { retried } from '../settle/retry';

const MOST_COMMENTS = 100;

const commentSchema = z.object({
  path: z.string(),
  line: z.int().positive(),
  text: words,
  quote: z.string().optional(),
  version: z.hash('sha256').optional(),
  thread: z.string().optional(),
});

/**
 * Adds work to a workflow, also a completed one. Only the planner is called here; `runAdded` runs the units.
 * `units` are those that were asked directly. `job` is the planner's, if it was asked.
 */
export const followUp = action(
  {
    ...onWorkflow,
    ...agentOptions,
    unit: onUnit.unit.optional().describe('The unit whose work it is about'),
    text: words.optional().describe('What is to change'),
    comments: z.array(commentSchema).max(MOST_COMMENTS).default([]),
  },
  async (engine, input) => {
    const { id, text } = input;
    if (text === undefined && input.comments.length === 0) throw new InputError('Say what is to change.');
    const asked = { text, comments: withMaskedQuotes(engine, id, input.comments) };
    const units: string[] = [];
    const toUnits = (workflow: Workflow) =>
      addressed(workflow, asked, input.unit).flatMap(({ unit, ...own }) => {
        if (!unit) return [];
        const { task, events } = followUpOnUnit(workflow, unit, own);
        units.push(task);
        return isStuck(workflow, unit) ? [...events, retried(unit, undefined, 'new')] : events;
      });

    const forPlanner = addressed(ownWorkflow(engine, id), asked, input.unit).find(({ unit }) => !unit);
    if (!forPlanner) {
      await edit(engine, input, toUnits);
      return { id, units, job: null, errors: [] };
    }
    let job = '';
    const { errors } = await performJobs(engine, input, (workflow, agent) => {
      job = `plan-${workflow.jobs.size + 1}`;
      return [...toUnits(workflow), ...toPlanner(workflow, { task: job, ...forPlanner }, agent)];
    });
    return { id, units, job, errors };
  },
  { outsideRun: true },
);

/** A quotation is a line of the user's files, which may hold a secret. */
function withMaskedQuotes(engine: Engine, id: string, comments: Asked['comments']): Asked['comments'] {
  const mask = maskFor(engine, ownWorkflow(engine, id).repo);
  return comments.map((comment) => ({ ...comment, quote: comment.quote && mask(comment.quote) }));
}

function isStuck(workflow: Workflow, unit: UnitState): boolean {
  const { status } = standingOf(workflow, unit);
  return status === 'failed' || status === 'blocked';
}

function toPlanner(workflow: Workflow, { task, text, comments }: FollowUp, agent: AgentChoice): WorkflowEvent[] {
  if (openJobs(workflow).some(({ kind }) => kind === 'plan'))
    throw new Refusal(`The planner is still at work on ${workflow.id}. Follow up when it has finished.`);
  const cap = reachedCap(workflow);
  if (cap) throw new Refusal(`Your follow-up was not sent. ${reasonText(cap)} Raise it, and send the follow-up again.`);
  return [{ type: 'followed_up', followUp: { task, text, comments } }, queuePlanJob(workflow, task, agent)];
}

/** A note on the workflow is for the record. One on a unit is for its agent, and starts nothing. */
export const note = action(
  { ...onWorkflow, ...guards, unit: onUnit.unit.optional(), text: words.describe('The note') },
  (engine, { unit, text, ...target }) =>
    change(engine, target, (workflow) => {
      if (unit === undefined) return [{ type: 'noted', text }];
      // An agent must not be able to speak to another as the user.
      refuseFromInsideRun(engine);
      const { resolution } = unitOf(workflow, unit);
      if (resolution)
        throw new Refusal(`Unit "${unit}" is ${resolution}, so no agent would read it. Follow up instead.`);
      return followUpOnUnit(workflow, unitOf(workflow, unit), { text, comments: [] }).events;
    }),
);

/** Dismisses a finding, or puts an answered comment away. */
export const closeThread = action(
  { ...onWorkflow, ...guards, thread: z.string() },
  (engine, input) =>
    change(engine, input, (workflow) => {
      const { thread } = input;
      if (!threadsOf(workflow).has(thread)) throw new InputError(`Workflow ${input.id} has no thread "${thread}".`);
      return [{ type: 'thread_closed', thread }, ...decisionsSettledBy(workflow, [thread])];
    }),
  SETTLES,
);
