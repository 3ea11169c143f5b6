import nodePath from 'node:path';
import { readText } from '../../store/files';
import { orElse } from '../../workflow/errors';
import { GIT_LOCATIONS } from '../git/repository';

/** Paths in the environment already lead to the lane, so little has to change. */
export function sealedEnvironment(base: NodeJS.ProcessEnv, root: string): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...pnpmStore(root), ...base, PWD: root };
  // The lane is a mount of its own, at whose edge Git would stop looking for an enclosing repository.
  env.GIT_DISCOVERY_ACROSS_FILESYSTEM = '1';
  for (const name of GIT_LOCATIONS) delete env[name];
  // Bytecode kept elsewhere is looked up by the project's path, which all lanes and the real folder share.
  delete env.PYTHONPYCACHEPREFIX;
  return env;
}

/** pnpm takes a lane for another disk, picks another store for it, and then refuses the installed packages. */
function pnpmStore(root: string): NodeJS.ProcessEnv {
  const record = orElse(() => readText(nodePath.join(root, 'node_modules', '.modules.yaml')), undefined);
  const versioned = /^\s*"?storeDir"?: ['"]?(.+?)['"]?,?$/m.exec(record ?? '')?.[1];
  return versioned
    ? { pnpm_config_store_dir: nodePath.dirname(versioned), npm_config_store_dir: nodePath.dirname(versioned) }
    : {};
}
