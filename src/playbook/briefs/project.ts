import { clip } from '../../workflow/words';
import { bullets, fenced, paragraphs, section } from '../template';
import type { PlanningFacts, ProjectFacts } from './facts';

export function toolsAndChecks({ tools }: ProjectFacts): string | undefined {
  return section("The project's tools", tools.join(' '));
}

/** What spares a planner its first steps. A split is about files that its unit already names, so it gets no list. */
export function projectSections(facts: PlanningFacts, { withFiles }: { withFiles: boolean }): string {
  const { outline, playbook } = facts;
  const skills = playbook.skills.slice(0, 100).map(({ name, description }) => `${name}: ${clip(description, 300)}`);
  return paragraphs(
    ...Object.entries(outline.instructions).map(([name, text]) =>
      section(`The project's ${name}`, fenced(clip(text, 32_000), 'markdown')),
    ),
    toolsAndChecks(facts),
    section("The project's test commands", bullets(outline.testCommands)),
    section("The project's skills", bullets(skills) || 'None, so leave `skills_required` empty.'),
    withFiles && outline.files.length > 0 && section("Some of the project's files", fenced(outline.files.join('\n'))),
  );
}
