import '../workflow/zod';
import * as z from 'zod';
import { AGENT_PROGRAMS, forEachProgram } from '../agents/catalog';
import { ROLES, TIERS } from '../workflow/roles';

const name = z.string().trim().min(1).optional();

const profileSchema = z.strictObject({
  ...forEachProgram((program) => [`${program}_model` as const, name]),
  default_model: name,
  effort: name,
  // Premium requests for each call, used for estimates only.
  ...forEachProgram((program) => [`${program}_multiplier` as const, z.number().min(0).optional()]),
});

/** The user's `config.json`. */
export const settingsSchema = z.strictObject({
  profiles: z.partialRecord(z.enum([...TIERS, 'opus', 'sonnet', 'haiku']), profileSchema).default({}),
  roles: z.partialRecord(z.enum(ROLES), z.enum(AGENT_PROGRAMS)).default({}),
  default_host: z.enum(AGENT_PROGRAMS).optional(),
  max_parallel: z.int().min(1).max(64).optional(),
  /** Proofs, checks and setups at once. */
  max_commands: z.int().min(1).max(64).optional(),
  sandbox: z.boolean().default(true),
  /** Folders outside the project in which the writes of commands in a sandbox are real. */
  sandbox_writable: z.array(z.string().min(1)).default([]),
  programs: z.strictObject(forEachProgram((program) => [program, name])).default({}),
});

export type Settings = z.output<typeof settingsSchema>;
export type Profile = z.output<typeof profileSchema>;
