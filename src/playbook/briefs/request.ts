// What the user asked for. A plan's wording can lose a phrase of it, so every agent sees the original.
import { changeRequests, type Workflow } from '../../workflow/state';
import { clip, count } from '../../workflow/words';
import { bullets, fenced, paragraphs, section } from '../template';

const MOST_OTHER_REQUIREMENTS = 40;

/** With what they asked of the planner later on. */
export function requestSection(workflow: Workflow): string | undefined {
  const { request, jobs } = workflow;
  const later = changeRequests(workflow).flatMap(({ task, text }) => (text && jobs.has(task) ? fenced(text) : []));
  return section(
    "The user's request",
    paragraphs(
      request && `Word for word. For your part of the work, it counts above any summary of it.\n\n${fenced(request)}`,
      later.length > 0 && paragraphs('They followed up with this, which counts above what came before:', ...later),
    ),
  );
}

/** All that these units serve, and as many of the others as are worth reading. */
export function requirementsSection({ plan }: Workflow, servedIds: string[]): string | undefined {
  const served = plan.requirements.filter(({ id }) => servedIds.includes(id));
  const others = plan.requirements.filter(({ id }) => !servedIds.includes(id));
  const mark = others.length > 0 ? ' (yours)' : '';
  const leftOut = others.length - MOST_OTHER_REQUIREMENTS;
  return section(
    'Requirements',
    bullets([
      ...served.map(({ id, text }) => `${id}${mark}: ${text}`),
      ...others.slice(0, MOST_OTHER_REQUIREMENTS).map(({ id, text }) => `${id}: ${clip(text, 500)}`),
      ...(leftOut > 0 ? [`And ${count(leftOut, 'more', 'more')}, which other units serve`] : []),
    ]),
  );
}
