// What commands need outside the project. Every folder named here is given by its real path, and exists.
import fs from 'node:fs';
import os from 'node:os';
import nodePath from 'node:path';
import { isFolder } from '../../store/files';
import { orElse } from '../../workflow/errors';
import { resolveExisting } from '../disk/paths';

/** Package managers and compilers write here as a matter of course, and check what they read back. */
const CACHES_IN_HOME =
  `.npm .pnpm-store .local/share/pnpm .local/state/pnpm .cache/pnpm .yarn/berry .cache/yarn .bun/install
  .cache/node .cache/node-gyp .cache/pip .cache/uv .cache/pypoetry .cargo/registry .cargo/git .cargo/.package-cache
  .cargo/.global-cache go/pkg .cache/go-build .m2/repository .m2/wrapper .gradle .nuget .ccache .cache/ccache
  Library/Caches Library/pnpm`.split(/\s+/);
const CACHE_VARIABLES =
  `npm_config_cache NPM_CONFIG_CACHE npm_config_store_dir YARN_CACHE_FOLDER PIP_CACHE_DIR UV_CACHE_DIR
  GOCACHE GOMODCACHE GRADLE_USER_HOME CCACHE_DIR`.split(/\s+/);
/** Places that hold caches, and also installed programs or build output. */
const TOOL_VARIABLES =
  `XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME PNPM_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT CARGO_HOME
  RUSTUP_HOME CARGO_TARGET_DIR GOPATH`.split(/\s+/);

/** Local databases and container engines are reached through these, network or not. */
const SERVICE_SOCKETS = `/run/postgresql /run/mysqld /var/lib/mysql/mysql.sock /run/redis /run/mongodb /run/docker.sock
  /run/podman`.split(/\s+/);

export function existing(files: (string | undefined)[]): string[] {
  const present = files.flatMap((file) => (file && nodePath.isAbsolute(file) && fs.existsSync(file) ? [file] : []));
  return [...new Set(present.map(resolveExisting))].filter((file) => file !== '/');
}

/** Java takes the account's home folder, whatever `HOME` says. */
export const homeFolders = (env: NodeJS.ProcessEnv) =>
  existing([env.HOME, orElse(() => os.userInfo().homedir, undefined)]);

export const temporaryFolders = (env: NodeJS.ProcessEnv) => existing(['/tmp', '/var/tmp', env.TMPDIR]);

export const serviceSockets = () => existing(SERVICE_SOCKETS);

export function toolFolders(env: NodeJS.ProcessEnv): string[] {
  return existing(TOOL_VARIABLES.map((name) => env[name])).filter(isFolder);
}

/** Where the caches are, or will be once a tool has made them. */
export function cachePlaces(env: NodeJS.ProcessEnv): string[] {
  const moved: Record<string, string | undefined> = {
    '.cargo': env.CARGO_HOME,
    '.cache': env.XDG_CACHE_HOME,
    go: env.GOPATH,
  };
  const inHomes = homeFolders(env).flatMap((home) =>
    CACHES_IN_HOME.map((path) => {
      const [first = '', ...rest] = path.split('/');
      return nodePath.join(moved[first] || nodePath.join(home, first), ...rest);
    }),
  );
  return [...inHomes, ...CACHE_VARIABLES.flatMap((name) => env[name] || [])];
}

/** The kernel will not overlay a folder that has another file system mounted inside it. */
export function overlayCheck(): (folder: string) => boolean {
  const unescape = (text: string) =>
    text.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
  const lines = fs.readFileSync('/proc/self/mountinfo', 'utf8').split('\n');
  const mountPoints = lines.map((line) => unescape(line.split(' ')[4] ?? ''));
  return (folder) => isFolder(folder) && !mountPoints.some((point) => point.startsWith(`${folder}/`));
}
