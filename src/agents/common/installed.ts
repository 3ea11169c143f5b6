// Finding out whether an agent program is installed and fit for use.
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { Refusal } from '../../workflow/errors';
import { listed, oneLine, clipStart } from '../../workflow/words';
import { installCommand, labelOf, pathSetting, pathVariable, PROGRAMS, type AgentProgram } from '../catalog';
import type { AgentRequest, HostReport, InspectOptions } from '../host';
import { ask, findIn, homeOf, pathFolders, usualFolders, withNode, type Installation } from './program';
import { makeTempFolder, tempVariables } from './temp-folder';

export type Capabilities = Omit<HostReport, 'host' | 'program' | 'version'>;

/** Finds a host's program and asks it what it can do. */
export async function inspectProgram(
  host: AgentProgram,
  options: InspectOptions,
  capabilities: (installation: Installation, version: string) => Promise<Capabilities>,
): Promise<HostReport> {
  const { label, oldestVersion } = PROGRAMS[host];
  const variable = pathVariable(host);
  const unusable = (problem: string): HostReport => ({
    host,
    signedIn: 'unknown',
    models: [],
    sandbox: false,
    problem,
  });
  const settings = `the setting baton.${pathSetting(host)}, ${variable}, or programs.${host} in Baton's config.json`;
  const { chosen, program } = findProgram(host, options);
  if (!program) {
    return unusable(
      chosen
        ? `There is no ${label} program at ${chosen}. Correct ${settings}.`
        : `${label} was not found. Install it with "${installCommand(host)}", or give its path in ${settings}. ` +
            `Baton looked on PATH (${listed(pathFolders(options.env), 12) || 'empty'}) and in ${listed(usualFolders(options.env), 8)}.`,
    );
  }

  const cwd = await fs.mkdtemp(path.join(os.tmpdir(), 'baton-inspect-'));
  try {
    const installation = { program, env: withNode(options.env, program), cwd };
    // This goes first and alone, since a program may unpack itself on its first start.
    const answer = await ask(installation, ['--version']);
    const version = /\d+\.\d+\.\d+(-[\w.]*\w)?/.exec(answer.stdout)?.[0];
    if (!answer.ok || !version) {
      const said = clipStart(oneLine(answer.stderr || answer.stdout), 300) || 'it gave no version';
      const fix = findIn(pathFolders(installation.env), 'node') ? 'Install it again' : 'Put Node.js on PATH';
      return {
        ...unusable(`${program} does not run as ${label} (${said}). ${fix}, or give another path in ${settings}.`),
        program,
      };
    }
    if (version.localeCompare(oldestVersion, 'en', { numeric: true }) < 0) {
      const update = `Update it with "${installCommand(host)}@latest", or in the way that you installed it.`;
      return {
        ...unusable(`${label} ${version} is too old: Baton needs ${oldestVersion} or later. ${update}`),
        program,
        version,
      };
    }
    return { host, program, version, ...(await capabilities(installation, version)) };
  } finally {
    await fs.rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** `chosen` is the path or name that the user gave, if any. */
export function findProgram(host: AgentProgram, { env, configuredPath }: InspectOptions) {
  const chosen = env[pathVariable(host)]?.trim() || configuredPath?.trim();
  const { name, folders } = whereToLook(chosen || host, env);
  return { chosen, program: findIn(folders, name) };
}

export function signedOutProblem(host: AgentProgram): string {
  return `${PROGRAMS[host].label} is not signed in. Run "${PROGRAMS[host].signInCommand}" in a terminal.`;
}

/** What every installed program needs before a run. */
export function prepareProgram({ host, report, folder, env }: AgentRequest) {
  if (!report?.program || report.problem) throw new Refusal(report?.problem ?? `${labelOf(host)} was not found.`);
  const temp = makeTempFolder(folder);
  const programEnv: NodeJS.ProcessEnv = { ...withNode(env, report.program), ...tempVariables(temp) };
  return { program: report.program, report, env: programEnv, temp };
}

/** A path may be typed with `~`, or pasted with its quotes. */
function whereToLook(typed: string, env: NodeJS.ProcessEnv): { name: string; folders: string[] } {
  const file = typed.replace(/^"(.*)"$/, '$1').replace(/^~(?=[\\/])/, () => homeOf(env));
  const name = path.basename(file);
  return { name, folders: name === file ? [...pathFolders(env), ...usualFolders(env)] : [path.resolve(file, '..')] };
}
