import { splitAncestors } from '../../workflow/edits';
import type { LineComment } from '../../workflow/follow-ups';
import type { UnitState, Workflow } from '../../workflow/state';
import { clip } from '../../workflow/words';
import { fenced, numbered, paragraphs } from '../template';
import { commentsFor, threadsOf, type Thread } from '../threads';

/** All that the user has said to a unit, or to those it was split from: with a retry, as a note, or as a follow-up. */
export function saidTo(workflow: Workflow, unit: UnitState): string {
  const oldestFirst = [unit, ...splitAncestors(workflow, unit.spec)].reverse();
  return paragraphs(...oldestFirst.flatMap(({ guidance, spec }) => [guidance, askedOf(workflow, spec.unit)]));
}

/** The follow-ups for this unit or job, word for word. */
export function askedOf(workflow: Workflow, task: string): string {
  const texts = workflow.followUps.flatMap((followUp) => (followUp.task === task ? (followUp.text ?? []) : []));
  const comments = commentsFor(workflow, task);
  if (comments.length === 0) return paragraphs(...texts);
  const threads = threadsOf(workflow);
  return paragraphs(
    ...texts,
    'They commented on these lines, which may have moved since:',
    numbered(comments.map((comment) => commentText(comment, threads.get(comment.thread ?? '')))),
  );
}

function commentText({ path, line, quote, text }: LineComment, thread: Thread | undefined): string {
  const own = thread?.messages.findLastIndex((message) => !message.author && message.text === text);
  const earlier = thread?.messages.slice(0, own) ?? [];
  return [
    `${path}:${line}`,
    ...(quote?.trim() ? [fenced(clip(quote, 2000))] : []),
    ...earlier.map(({ author = 'The user', text: said }) => `${author} said: ${said}`),
    `The user says: ${text}`,
  ].join('\n');
}
