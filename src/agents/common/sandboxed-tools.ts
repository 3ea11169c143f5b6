// What helps a project's own tools to work inside a host's sandbox.
import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../store/files';
import { homeOf } from './program';

/** These tools stop when they cannot write their cache, and can fill an empty one. */
const CACHE_VARIABLES = ['GOCACHE', 'UV_CACHE_DIR', 'npm_config_cache'];

/** Variables under which common tools work in a sandbox that lets them write only the lane and `temp`. */
export function toolVariables(temp: string, env: NodeJS.ProcessEnv): Record<string, string> {
  // Java ignores TMPDIR.
  const javaOptions = [env.JAVA_TOOL_OPTIONS, `-Djava.io.tmpdir="${temp}"`].filter(Boolean).join(' ');
  return {
    ...Object.fromEntries(CACHE_VARIABLES.map((name) => [name, path.join(temp, name)])),
    ...(process.platform !== 'win32' && { XDG_CACHE_HOME: linkedCache(temp, env) }),
    JAVA_TOOL_OPTIONS: javaOptions,
  };
}

/** A cache folder that takes new entries. The user's own, such as downloaded browsers, can still be read through links. */
function linkedCache(temp: string, env: NodeJS.ProcessEnv): string {
  const usersCache = env.XDG_CACHE_HOME || path.join(homeOf(env), '.cache');
  const cache = path.join(temp, 'cache');
  fs.mkdirSync(cache, { recursive: true });
  for (const name of namesIn(usersCache)) fs.symlinkSync(path.join(usersCache, name), path.join(cache, name));
  return cache;
}

/** Allowing Unix sockets would also let a command reach the machine's own, such as Docker's. */
export const SANDBOX_NOTE =
  'Your commands run in a sandbox that may refuse sockets. If a tool fails with `listen EPERM`, run it another way, ' +
  'such as `node --import tsx FILE` for `tsx FILE`, or say that you could not. Do not change the project for that.';
