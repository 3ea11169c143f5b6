// A thread is all that was said about one line: a finding or a comment of the user's, and what followed it.
import type { Finding } from '../workflow/events';
import type { LineComment } from '../workflow/follow-ups';
import { groupedBy } from '../workflow/grouping';
import { roleOf } from '../workflow/roles';
import { resultOf, type UnitState, type Workflow } from '../workflow/state';
import { listed } from '../workflow/words';

export interface Message {
  /** A unit's id, or a planning job's. Absent for the user. */
  author?: string;
  text: string;
}

export interface Thread extends Pick<LineComment, 'path' | 'line' | 'quote' | 'version'> {
  key: string;
  /** The finding that started it, and the unit that made it. */
  finding?: { kind: Finding['kind']; unit: string };
  messages: Message[];
  /** The unit or job that has yet to deal with it. */
  waitsFor?: string;
  /** When an agent last added to it, or the user did. */
  updatedAt: number;
}

const findingKey = (unit: string, index: number) => `${unit} finding ${index + 1}`;
const commentKey = (task: string, index: number) => `${task} comment ${index + 1}`;

/** The comments that a unit or job is to answer, in the order in which its brief numbers them. */
export function commentsFor({ followUps }: Workflow, task: string): LineComment[] {
  return followUps.flatMap((followUp) => (followUp.task === task ? followUp.comments : []));
}

export const isAskedToReply = ({ followUps }: Workflow, task: string) => followUps.some((each) => each.task === task);

/** Every thread by its key, also those that are closed. */
export function threadsOf(workflow: Workflow): Map<string, Thread> {
  const threads = new Map(findingThreads(workflow).map((thread) => [thread.key, thread]));
  const commentsSoFar = new Map<string, number>();
  for (const { task, comments, at } of workflow.followUps) {
    for (const { text, thread: continued, ...place } of comments) {
      const index = commentsSoFar.get(task) ?? 0;
      commentsSoFar.set(task, index + 1);
      const key = continued ?? commentKey(task, index);
      const earlier = threads.get(key);
      const reply = replyTo(workflow, task, index);
      threads.set(key, {
        ...earlier,
        ...place,
        key,
        messages: [...(earlier?.messages ?? []), { text }, ...(reply ? [{ author: task, text: reply }] : [])],
        waitsFor: reply ? undefined : task,
        updatedAt: Math.max(at, endedAt(workflow.units.get(task))),
      });
    }
  }
  return threads;
}

const endedAt = (unit: UnitState | undefined) => unit?.attempts.at(-1)?.end?.at ?? 0;

export interface MadeFinding extends Finding {
  key: string;
  unit: string;
  madeAt: number;
  /** The unit that Baton added to fix it, while that is open. */
  openFix?: string;
}

/** Tells whether the last change to a file before some moment has been undone since. */
function undoneCodeIn({ attempts }: Workflow): (path: string | undefined, at: number) => boolean {
  const changes = attempts.some(({ undone }) => undone) ? attempts.filter(({ landed }) => landed) : [];
  return (path = '', at) =>
    changes.findLast(({ landed, end }) => end && end.at <= at && landed?.files.includes(path))?.undone !== undefined;
}

/**
 * All findings but the defects whose fixes are done, and those about code that was undone. A test writer's findings
 * are its checklist, and do not count.
 */
function unfixedFindings(workflow: Workflow): MadeFinding[] {
  const isUndone = undoneCodeIn(workflow);
  const allFixes = [...workflow.units.values()].filter(({ spec }) => spec.origin?.fixes);
  const fixesByReview = groupedBy(allFixes, ({ spec }) => spec.origin?.from[0]);
  return [...workflow.units].flatMap(([id, unit]) => {
    const findings = roleOf(unit.spec) === 'test_writer' ? [] : (resultOf(unit)?.findings ?? []);
    const fixes = fixesByReview.get(id) ?? [];
    const areFixed = fixes.length > 0 && fixes.every(({ resolution }) => resolution === 'done');
    const openFix = fixes.find(({ resolution }) => !resolution)?.spec.unit;
    return findings.flatMap((finding, index) => {
      const made = { ...finding, key: findingKey(id, index), unit: id, madeAt: endedAt(unit) };
      if (isUndone(finding.path, made.madeAt)) return [];
      if (finding.kind !== 'defect') return [made];
      return areFixed ? [] : [{ ...made, openFix }];
    });
  });
}

function findingThreads(workflow: Workflow): Thread[] {
  return unfixedFindings(workflow).flatMap(({ key, unit, kind, path, line = 1, text, madeAt, openFix }) => {
    if (path === undefined) return [];
    const messages = [{ author: unit, text }];
    return [{ key, path, line, finding: { kind, unit }, messages, waitsFor: openFix, updatedAt: madeAt }];
  });
}

/** The findings that are not fixed, answered or dismissed. */
export function openFindings(workflow: Workflow): MadeFinding[] {
  const threads = threadsOf(workflow);
  return unfixedFindings(workflow).filter(
    ({ key }) => !workflow.closedThreads.has(key) && !isAnswered(threads.get(key)),
  );
}

export const isAnswered = (thread: Thread | undefined) => (thread?.messages.length ?? 0) > 1 && !thread?.waitsFor;

/** Undefined while the task is open. Where its agent gave no reply, Baton says what it saw. */
function replyTo(workflow: Workflow, task: string, index: number): string | undefined {
  const planned = workflow.jobs.get(task)?.end;
  if (planned) return planned.answer?.text ?? (planned.reason ? 'This could not be planned.' : 'This is now planned.');
  const unit = workflow.units.get(task);
  if (!unit?.resolution) return undefined;
  if (unit.resolution !== 'done') return `No reply: the unit was ${unit.resolution}.`;
  const files = unit.landed.flatMap((patch) => patch.files);
  const given = resultOf(unit)?.replies?.find(({ comment }) => comment === index + 1);
  return given?.text ?? `The agent gave no reply. It changed ${listed(files) || 'no file'}.`;
}
