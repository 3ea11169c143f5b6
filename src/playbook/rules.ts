import type { Role } from '../workflow/roles';

/**
 * What sets a hand-off off:
 * `request`, the agent asks for it; `all_landed`, every writer has landed; `defect` and `coverage`, a review's
 * findings; `stuck`, the status ambiguous or too_big; `user`, only the user.
 */
export type Trigger = 'request' | 'all_landed' | 'defect' | 'coverage' | 'stuck' | 'user';

export interface Rule {
  from: Role;
  to: Role;
  on: Trigger;
  when: string;
  /** How often it may fire for one unit or one chain of reviews, before the user decides. */
  limit?: number;
}

const BOUNDED = 'the evidence bounds a small, testable change';

export const HAND_OFFS: readonly Rule[] = [
  {
    from: 'explorer',
    to: 'technical_analyst',
    on: 'request',
    when: 'a timeline, source comparison or chain of causes is needed',
  },
  { from: 'explorer', to: 'implementer', on: 'request', when: BOUNDED },
  { from: 'technical_analyst', to: 'implementer', on: 'request', when: BOUNDED },
  { from: 'implementer', to: 'code_reviewer', on: 'all_landed', when: 'every writer has landed' },
  { from: 'code_reviewer', to: 'implementer', on: 'defect', when: 'the review found a defect', limit: 2 },
  { from: 'code_reviewer', to: 'test_writer', on: 'coverage', when: 'the review found something to check by hand' },
  { from: 'test_writer', to: 'implementer', on: 'user', when: 'the user asks for the checks to be automated' },
  { from: 'implementer', to: 'technical_analyst', on: 'stuck', when: 'the unit is ambiguous or too big', limit: 2 },
];

export const ruleName = ({ from, to }: Pick<Rule, 'from' | 'to'>) => `${from} → ${to}`;

export interface Skill {
  name: string;
  description: string;
  /** In the project, as opposed to the user's home. */
  local: boolean;
  /** Its SKILL.md: relative to the project if local, else absolute. */
  file: string;
}

/** The playbook as one project has it. */
export interface Playbook {
  rules: readonly Rule[];
  roleAdditions: Partial<Record<Role, string>>;
  skills: Skill[];
}

export const findSkill = (playbook: Playbook, name: string) =>
  playbook.skills.find((skill) => skill.name.toLowerCase() === name.toLowerCase());
