import '../workflow/zod';
import * as z from 'zod';
import { AGENT_PROGRAMS, ROLES, TIERS } from '../workflow/roles';

const name = z.string().trim().min(1).optional();

const profileSchema = z.strictObject({
  codex_model: name,
  copilot_model: name,
  default_model: name,
  effort: name,
  /** Premium requests for each Copilot call, used for estimates only. */
  copilot_multiplier: z.number().min(0).optional(),
});

/** The user's `config.json`. */
export const settingsSchema = z.strictObject({
  profiles: z.partialRecord(z.enum([...TIERS, 'opus', 'sonnet', 'haiku']), profileSchema).default({}),
  roles: z.partialRecord(z.enum(ROLES), z.enum(AGENT_PROGRAMS)).default({}),
  default_host: z.enum(AGENT_PROGRAMS).optional(),
  max_parallel: z.int().min(1).max(64).optional(),
  programs: z.strictObject({ codex: name, copilot: name }).default({}),
});

export type Settings = z.output<typeof settingsSchema>;
export type Profile = z.output<typeof profileSchema>;
