// Sends what the user asks for afterwards to whoever should deal with it.
import { groupedBy } from '../workflow/grouping';
import { keptChanges } from '../workflow/changes';
import { conversationKeeper, predecessorOf } from '../workflow/conversations';
import { addUnits, putUnits } from '../workflow/edits';
import { Refusal } from '../workflow/errors';
import type { WorkflowEvent } from '../workflow/events';
import type { FollowUp } from '../workflow/follow-ups';
import { isWriter, type UnitSpec } from '../workflow/plan';
import { isAgentAtWork, openAttempt, unitOf, type Attempt, type UnitState, type Workflow } from '../workflow/state';
import { clip, count, listed, oneLine } from '../workflow/words';
import { asProofOfChange, unusedId } from './added-unit';
import { ownerOf } from './review-loop';
import { openFindings, threadsOf } from './threads';

export type Asked = Omit<FollowUp, 'task'>;

/** What one unit is asked. With no unit, it is for the planner. */
export interface Addressed extends Asked {
  unit?: UnitState;
}

/** Comments go to the unit that last changed their file, unless the user has named one. */
export function addressed(workflow: Workflow, { text, comments }: Asked, named?: string): Addressed[] {
  if (named !== undefined) return [{ unit: originalOf(workflow, unitOf(workflow, named)), text, comments }];
  const writers = [...workflow.units.values()].filter(
    ({ spec, resolution }) => isWriter(spec) && resolution === 'done',
  );
  const byUnit = groupedBy(comments, ({ path }) => {
    const owner = ownerOf(path, writers);
    return owner && originalOf(workflow, owner);
  });
  // Words that are about no line are for the planner.
  if (text !== undefined && !byUnit.has(undefined)) byUnit.set(undefined, []);
  return Array.from(byUnit, ([unit, own]) => ({ unit, text: unit ? undefined : text, comments: own }));
}

/** The unit whose work a finished fix or follow-up went on with. */
function originalOf(workflow: Workflow, unit: UnitState): UnitState {
  return unit.resolution ? conversationKeeper(workflow, unit) : unit;
}

/** An open unit is told. One whose work is done, or is being judged, gets a successor with its scope and proof. */
export function followUpOnUnit(workflow: Workflow, unit: UnitState, asked: Asked) {
  const { spec, resolution } = unit;
  if (resolution && resolution !== 'done')
    throw new Refusal(`Unit "${spec.unit}" is ${resolution}. Follow up on another unit, or on the whole workflow.`);
  const attempt = openAttempt(unit);
  const isTooLate = resolution === 'done' || (attempt !== undefined && !isAgentAtWork(attempt));
  const successor = isTooLate && successorOf(workflow, spec, asked);
  const task = successor ? successor.unit : spec.unit;
  const events: WorkflowEvent[] = [{ type: 'followed_up', followUp: { task, ...asked } }];
  if (successor) events.push(addUnits(workflow, [successor], 'added'));
  const threads = asked.comments.flatMap(({ thread }) => thread ?? []);
  return { task, events: [...events, ...decisionsSettledBy(workflow, threads)] };
}

function successorOf(workflow: Workflow, spec: UnitSpec, asked: Asked): UnitSpec {
  return {
    ...spec,
    unit: unusedId(workflow, `${spec.unit}-follow-up`),
    goal: goalOf(asked),
    spec: `You have done ${spec.unit}, whose goal was: ${spec.goal}`,
    acceptance: [
      'What the user now asks is done or answered',
      'The earlier work still holds, except where they change it',
    ],
    depends_on: [spec.unit],
    proof: asProofOfChange(spec.proof),
    requirements: [],
    complexity: undefined,
    ambiguity: undefined,
    prior: undefined,
    parent: undefined,
    inferred: undefined,
    origin: {
      rule: 'follow-up',
      reason: 'You asked for it.',
      from: [spec.unit],
      follows: predecessorOf(spec) ?? spec.unit,
    },
  };
}

function goalOf({ text, comments }: Asked): string {
  const [first, second] = comments;
  // A reply in a thread makes no sense without the thread.
  const words = text ?? (second || first?.thread ? undefined : first?.text);
  if (words !== undefined) return clip(oneLine(words), 200);
  const files = [...new Set(comments.map(({ path }) => path))];
  return `Address ${count(comments.length, 'comment')} on ${listed(files, 3)}`;
}

/** A decision about a review's defects is made once the user has dismissed each, or has asked for its fix. */
export function decisionsSettledBy(workflow: Workflow, threads: string[]): WorkflowEvent[] {
  if (threads.length === 0) return [];
  const known = threadsOf(workflow);
  const isTakenUp = (key: string) => threads.includes(key) || known.get(key)?.waitsFor !== undefined;
  const defects = openFindings(workflow).filter(({ kind }) => kind === 'defect');
  return [...workflow.decisions.values()]
    .filter(({ unit }) => {
      const own = defects.filter((defect) => defect.unit === unit);
      return own.some(({ key }) => threads.includes(key)) && own.every(({ key }) => isTakenUp(key));
    })
    .map(({ id }) => ({ type: 'decision_settled', decision: id, accepted: false }));
}

/** Accepting work spends nothing, so a note cannot send accepted work back. */
export function hasUnreadNote({ followUps }: Workflow, { task, start, reopened }: Attempt): boolean {
  return reopened !== 'judge_accepted' && followUps.slice(start?.followUpsSeen).some((each) => each.task === task);
}

/** A follow-up that was a question needs only its reply. It loses its scope and proof, having nothing to prove. */
export function asReplyOnly(workflow: Workflow, attempt: Attempt): WorkflowEvent[] {
  const { spec } = unitOf(workflow, attempt.task);
  const result = attempt.agent?.result;
  const hasReplied = result?.status === 'done' && (result.replies?.length ?? 0) > 0;
  const hasChanged = keptChanges(attempt).some(({ files }) => files.length > 0);
  if (!spec.origin?.follows || !isWriter(spec) || !hasReplied || hasChanged || hasUnreadNote(workflow, attempt))
    return [];
  const reader = { ...spec, scope: [], proof: undefined, setup: undefined };
  return [putUnits(workflow, [reader], { kind: 'edited', units: [spec.unit] })];
}
