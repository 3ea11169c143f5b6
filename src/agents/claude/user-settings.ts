// `--restricted` drops all of the user's settings, so that none can widen what an agent may do. Those that choose the
// provider and the model, or that forbid something, are passed on.
import '../../workflow/zod';
import path from 'node:path';
import * as z from 'zod';
import { readText } from '../../store/files';
import { PROGRAMS } from '../catalog';
import { parseJson } from '../common/logs';
import { homeOf } from '../common/program';

const text = z.string().optional().catch(undefined);

const settingsSchema = z.object({
  model: text,
  effortLevel: text,
  apiKeyHelper: text,
  awsAuthRefresh: text,
  awsCredentialExport: text,
  gcpAuthRefresh: text,
  env: z.record(z.string(), z.coerce.string()).catch({}),
  permissions: z.object({ deny: z.array(z.string()) }).catch({ deny: [] }),
});

/** A file that is missing or broken counts as empty, as it does for Claude Code in print mode. */
function readSettings(file: string) {
  const written = readText(file)?.replace(/^\uFEFF/, '') ?? '';
  return parseJson(written, settingsSchema) ?? settingsSchema.parse({});
}

export function readUserSettings(env: NodeJS.ProcessEnv) {
  const { variable, folder } = PROGRAMS.claude.home;
  return readSettings(path.join(env[variable] || path.join(homeOf(env), folder), 'settings.json'));
}

/** Only what a project forbids is taken from it. */
export function projectDenials(project: string): string[] {
  const files = ['settings.json', 'settings.local.json'].map((name) => path.join(project, '.claude', name));
  return files.flatMap((file) => readSettings(file).permissions.deny);
}
