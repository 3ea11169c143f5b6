// Finding out whether an agent program is installed and fit for use.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { listed, oneLine, clipStart } from '../workflow/words';
import { installCommand, pathSetting, pathVariable, PROGRAMS, type AgentProgram } from './catalog';
import type { HostReport, InspectOptions } from './host';
import { ask, findIn, homeOf, pathFolders, usualFolders, withNode, type Installation } from './program';

export type Capabilities = Omit<HostReport, 'host' | 'program' | 'version'>;

/** How to ask one program about itself. */
export interface Questions {
  versionArgs: string[];
  capabilities: (installation: Installation) => Promise<Capabilities>;
}

/** Finds a host's program and asks it what it can do. */
export async function inspectProgram(
  host: AgentProgram,
  options: InspectOptions,
  { versionArgs, capabilities }: Questions,
): Promise<HostReport> {
  const title = PROGRAMS[host].label;
  const variable = pathVariable(host);
  const unusable = (problem: string): HostReport => ({
    host,
    signedIn: 'unknown',
    models: [],
    sandbox: false,
    problem,
  });
  const settings = `the setting baton.${pathSetting(host)}, ${variable}, or programs.${host} in Baton's config.json`;
  const chosen = options.env[variable]?.trim() || options.configuredPath?.trim();
  const { name, folders } = whereToLook(chosen || host, options.env);
  const program = findIn(folders, name);
  if (!program) {
    return unusable(
      chosen
        ? `There is no ${title} program at ${chosen}. Correct ${settings}.`
        : `${title} was not found on PATH (${listed(pathFolders(options.env), 12) || 'empty'}) or in ` +
            `${listed(usualFolders(options.env), 8)}. Install it with "${installCommand(host)}", or give its path in ${settings}.`,
    );
  }

  const cwd = await fs.mkdtemp(path.join(os.tmpdir(), 'baton-inspect-'));
  try {
    const installation = { program, env: withNode(options.env, program), cwd };
    // This goes first and alone, since a program may unpack itself on its first start.
    const answer = await ask(installation, versionArgs);
    const version = /\d+\.\d+\.\d+(-[\w.]*\w)?/.exec(answer.stdout)?.[0];
    if (!answer.ok || !version) {
      const said = clipStart(oneLine(answer.stderr || answer.stdout), 300) || 'it gave no version';
      const fix = findIn(pathFolders(installation.env), 'node') ? 'Install it again' : 'Put Node.js on PATH';
      return {
        ...unusable(`${program} does not run as ${title} (${said}). ${fix}, or give another path in ${settings}.`),
        program,
      };
    }
    return { host, program, version, ...(await capabilities(installation)) };
  } finally {
    await fs.rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A path may be typed with `~`, or pasted with its quotes. */
function whereToLook(typed: string, env: NodeJS.ProcessEnv): { name: string; folders: string[] } {
  const file = typed.replace(/^"(.*)"$/, '$1').replace(/^~(?=[\\/])/, () => homeOf(env));
  const name = path.basename(file);
  return { name, folders: name === file ? [...pathFolders(env), ...usualFolders(env)] : [path.resolve(file, '..')] };
}
