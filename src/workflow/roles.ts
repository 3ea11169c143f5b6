export const ROLES = ['explorer', 'technical_analyst', 'implementer', 'code_reviewer', 'test_writer'] as const;
export type Role = (typeof ROLES)[number];

const ALIASES: Record<Role, string[]> = {
  explorer: ['researcher'],
  technical_analyst: ['analyst', 'architect', 'debugger'],
  implementer: ['developer', 'optimizer', 'tech-writer', 'devops', 'designer', 'documenter', 'fixer', 'gitops'],
  code_reviewer: ['reviewer', 'validator'],
  test_writer: [],
};

export const ROLE_NAMES = ROLES.flatMap((role) => [role, ...ALIASES[role]]);

const fold = (name: string) => name.trim().toLowerCase().replace(/[-\s]/g, '_');
const SPELLINGS = new Map(ROLE_NAMES.map((name) => [fold(name), name]));
const ROLE_OF = new Map(ROLES.flatMap((role) => [role, ...ALIASES[role]].map((name) => [name, role] as const)));

/** The usual spelling of a role or alias (`Code-Reviewer` is `code_reviewer`), if it is one. */
export function roleName(typed: string): string | undefined {
  return SPELLINGS.get(fold(typed));
}

/** The playbook role that a name answers to, if any. */
export function findRole(typed: string): Role | undefined {
  return ROLE_OF.get(typed) ?? ROLE_OF.get(roleName(typed) ?? '');
}

/** The playbook role of a unit, whose role name was checked when it was read. */
export function roleOf(unit: { role: string }): Role {
  return findRole(unit.role) ?? 'implementer';
}

/** Version control is the user's own, so this work never goes to a background agent. */
export function isInlineOnly(unit: { role: string }): boolean {
  return unit.role === 'gitops';
}

export const TIERS = ['deep', 'standard', 'light'] as const;
export type Tier = (typeof TIERS)[number];
