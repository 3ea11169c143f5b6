import path from 'node:path';
import { AGENT_PROGRAMS, forEachProgram, pathVariable } from '../agents/catalog';
import { readJsonFile } from '../formats/json-file';
import { settingsSchema, type Settings } from '../playbook/settings';
import { InputError } from '../workflow/errors';
import { readText } from './files';
import type { Store } from './store';

/** `config.json` in the store, overridden by the variables through which the editor passes its own settings. */
export function readSettings(store: Store, env: NodeJS.ProcessEnv): Settings {
  const file = path.join(store.home, 'config.json');
  const stored = readJsonFile(readText(file) ?? '{}', file, settingsSchema);
  const overrides = settingsSchema.safeParse({
    default_host: env.BATON_DEFAULT_HOST || undefined,
    max_parallel: env.BATON_MAX_PARALLEL ? Number(env.BATON_MAX_PARALLEL) : undefined,
  });
  if (!overrides.success) {
    throw new InputError(
      `BATON_DEFAULT_HOST must be one of ${AGENT_PROGRAMS.join(', ')}, and BATON_MAX_PARALLEL a number from 1 to 64.`,
    );
  }
  if (!['', 'on', 'off'].includes(env.BATON_SANDBOX ?? '')) throw new InputError('BATON_SANDBOX must be on or off.');
  const writable = [...stored.sandbox_writable, ...(env.BATON_SANDBOX_WRITABLE?.split(path.delimiter) ?? [])];
  return {
    ...stored,
    sandbox: env.BATON_SANDBOX ? env.BATON_SANDBOX === 'on' : stored.sandbox,
    sandbox_writable: writable.filter(Boolean).map((folder) => folder.replace(/^~(?=\/)/, () => store.userHome)),
    default_host: overrides.data.default_host ?? stored.default_host,
    max_parallel: overrides.data.max_parallel ?? stored.max_parallel,
    programs: forEachProgram((program) => [program, env[pathVariable(program)] || stored.programs[program]]),
  };
}
