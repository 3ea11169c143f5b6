import type { UnitSpec } from '../../workflow/plan';
import { clip } from '../../workflow/words';
import { findSkill, type Playbook, type Skill } from '../rules';
import { bullets, paragraphs } from '../template';

export function skillsFor(spec: UnitSpec, playbook: Playbook): string {
  const required = spec.skills_required.flatMap((name) => findSkill(playbook, name) ?? []);
  const others = playbook.skills.filter((skill) => skill.local && !required.includes(skill)).slice(0, 30);
  return paragraphs(
    required.length > 0 &&
      `Read and follow these, ahead of your role's general advice, and name them in \`skills_used\`:\n${list(required)}`,
    others.length > 0 &&
      `If one of the project's skills fits the task, it comes before your role's general advice:\n${list(others)}`,
  );
}

function list(skills: Skill[]): string {
  return bullets(skills.map(({ name, file, description }) => `${name} (${file}): ${clip(description, 200)}`));
}
