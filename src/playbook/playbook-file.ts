import '../workflow/zod';
import * as z from 'zod';
import { ROLES } from '../workflow/roles';
import { HAND_OFFS, ruleName, type Rule } from './rules';

/** A project's `.baton/playbook.json`. It has no key that could name a program or grant a permission. */
export const playbookFileSchema = z.strictObject({
  handoffs: z
    .array(
      z.strictObject({
        from: z.enum(ROLES),
        to: z.enum(ROLES),
        enabled: z.boolean().default(true),
        when: z.string().min(1).optional(),
        limit: z.int().min(0).max(10).optional(),
      }),
    )
    .default([]),
  roles: z.partialRecord(z.enum(ROLES), z.strictObject({ instructions: z.string() })).default({}),
});

/** The table with a project's changes. A pair of roles that is new to it is handed off when the agent asks. */
export function adjustedRules(changes: z.output<typeof playbookFileSchema>['handoffs']): Rule[] {
  const rules = new Map(HAND_OFFS.map((rule) => [ruleName(rule), rule]));
  for (const { from, to, enabled, when, limit } of changes) {
    const name = ruleName({ from, to });
    const rule = rules.get(name) ?? { from, to, on: 'request', when: 'the work calls for it' };
    if (enabled) rules.set(name, { ...rule, when: when ?? rule.when, limit: limit ?? rule.limit });
    else rules.delete(name);
  }
  return [...rules.values()];
}
