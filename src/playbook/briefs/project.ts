import type { Workflow } from '../../workflow/state';
import { clip } from '../../workflow/words';
import { bullets, fenced, paragraphs, section } from '../template';
import type { PlanningFacts, ProjectFacts } from './facts';

const CHECKS_RULE =
  'Baton runs these with each change, which lands only if they show no new failure. A test that passed and is now ' +
  'skipped counts as one. Failures that were there before are not yours to fix.';

export function toolsAndChecks({ checks }: Workflow, { tools, commands }: ProjectFacts): string {
  const lines = commands.map(({ command, steps }) => {
    const check = checks.find((each) => each.command === command);
    const runs = steps.join(' && ');
    return [
      command,
      runs !== command && `(runs: ${clip(runs, 300)})`,
      check?.before?.status === 'fails' && '(already fails)',
      check?.pace === 'slow' && '(slow: Baton runs it once, when all changes are in)',
    ]
      .filter(Boolean)
      .join(' ');
  });
  return paragraphs(
    section("The project's tools", tools.join(' ')),
    checks.length > 0
      ? section("The project's checks", paragraphs(bullets(lines), CHECKS_RULE))
      : section("The project's test commands", bullets(lines)),
  );
}

/** What spares a planner its first steps. A split is about files that its unit already names, so it gets no list. */
export function projectSections(
  workflow: Workflow,
  facts: PlanningFacts,
  { withFiles }: { withFiles: boolean },
): string {
  const { outline, playbook } = facts;
  const skills = playbook.skills.slice(0, 100).map(({ name, description }) => `${name}: ${clip(description, 300)}`);
  return paragraphs(
    ...Object.entries(outline.instructions).map(([name, text]) =>
      section(`The project's ${name}`, fenced(clip(text, 32_000), 'markdown')),
    ),
    toolsAndChecks(workflow, facts),
    section("The project's skills", bullets(skills) || 'None, so leave `skills_required` empty.'),
    withFiles && outline.files.length > 0 && section("Some of the project's files", fenced(outline.files.join('\n'))),
  );
}
