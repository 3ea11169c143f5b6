import fs from 'node:fs';
import os from 'node:os';
import nodePath from 'node:path';
import { PROGRAMS } from '../../agents/catalog';
import { pathWithin } from '../disk/paths';
import { GIT_LOCATIONS } from '../git/repository';
import type { PathRewriter } from './path-rewriter';

const AGENT_HOMES = Object.values(PROGRAMS).map(({ home }) => home.variable);
/** These keep their meaning even when the project is the home folder: a sign-in must not be refreshed in a copy. */
export const OWN_PLACES = new Set(['HOME', 'USERPROFILE', 'BATON_HOME', ...AGENT_HOMES]);

/** The environment for a program in a lane: nothing in it leads back to the real folder. */
export function laneEnvironment(base: NodeJS.ProcessEnv, lane: string, toLane: PathRewriter, cargoTarget: string) {
  const env: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(base)) {
    if (value === undefined) continue;
    const parts = () => toLane.text(value).split(nodePath.delimiter);
    const mapped = (part: string) => (part.startsWith('//') || part.startsWith(lane) ? part : toLane.file(part));
    env[name] = OWN_PLACES.has(name) ? value : parts().map(mapped).join(nodePath.delimiter);
  }
  const leavesLane = (file?: string) => !!file && pathWithin(lane, nodePath.resolve(lane, file)) === undefined;

  env.PWD = lane;
  for (const name of GIT_LOCATIONS) delete env[name];
  const ceilings = [nodePath.dirname(lane), base.GIT_CEILING_DIRECTORIES];
  env.GIT_CEILING_DIRECTORIES = ceilings.filter(Boolean).join(nodePath.delimiter);

  // Only a shared target folder is replaced, since proofs may name `target/` in the usual place.
  const target = env.CARGO_TARGET_DIR ?? env.CARGO_BUILD_TARGET_DIR;
  if (target ? leavesLane(target) : cargoSharesTarget(base)) env.CARGO_TARGET_DIR = cargoTarget;
  // Bytecode kept elsewhere would outlive the lane's clean-up.
  delete env.PYTHONPYCACHEPREFIX;
  return env;
}

function cargoSharesTarget(env: NodeJS.ProcessEnv): boolean {
  const config = nodePath.join(env.CARGO_HOME ?? nodePath.join(env.HOME ?? os.homedir(), '.cargo'), 'config.toml');
  return fs.existsSync(config) && /^\s*(build\.)?target-dir\s*=/m.test(fs.readFileSync(config, 'utf8'));
}
