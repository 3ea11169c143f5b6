// Poetry and Pipenv find a project's environment by the project's path. In a copy they make a new, empty one.
import fs from 'node:fs';
import nodePath from 'node:path';
import { runCommand, type CommandOptions } from '../../process/command';
import { pathWithin, resolveExisting } from '../disk/paths';

/** `locate` prints the environment's folder, and creates nothing. */
const MANAGERS = [
  { name: 'Poetry', program: 'poetry', locate: 'poetry env info --path' },
  { name: 'Pipenv', program: 'pipenv', locate: 'pipenv --venv' },
];

const LOCATE_MS = 20_000;

type RealFolder = Pick<CommandOptions, 'cwd' | 'env' | 'tag' | 'signal'>;

/** The manager, if any, that these commands rely on for an environment which a copy would not get. */
export async function managerBoundToFolder(commands: string[], setup: string | undefined, real: RealFolder) {
  for (const { name, program, locate } of MANAGERS) {
    const fillsItsOwn = new RegExp(String.raw`\b${program}\s+(install|sync)\b`).test(setup ?? '');
    if (fillsItsOwn) continue;
    for (const folder of foldersOfUse(program, commands)) {
      const cwd = nodePath.resolve(real.cwd, folder);
      // Both take a `.venv` if there is one, and asking costs half a second.
      if (fs.existsSync(nodePath.join(cwd, '.venv'))) continue;
      const { output } = await runCommand(locate, { ...real, cwd, timeoutMs: LOCATE_MS });
      if (output.split(/\r?\n/).some((line) => isFoundByPath(line, real))) return name;
    }
  }
  return undefined;
}

function foldersOfUse(program: string, commands: string[]): Set<string> {
  const use = new RegExp(String.raw`(?:\bcd\s+(?<folder>\S+)\s*&&[^&]*?)?\b${program}\s+run\b`, 'g');
  return new Set(commands.flatMap((command) => [...command.matchAll(use)].map(({ groups }) => groups?.folder ?? '.')));
}

/** An environment in the project is copied with it, and an activated one is used from any folder. */
function isFoundByPath(environment: string, { cwd, env }: RealFolder): boolean {
  if (!nodePath.isAbsolute(environment) || !fs.existsSync(nodePath.join(environment, 'pyvenv.cfg'))) return false;
  const isIn = (folder?: string) =>
    folder !== undefined && pathWithin(resolveExisting(folder), resolveExisting(environment)) !== undefined;
  return !isIn(cwd) && !isIn(env.VIRTUAL_ENV);
}
