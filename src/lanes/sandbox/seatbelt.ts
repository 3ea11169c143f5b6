// macOS's sandbox cannot move a folder or give a loopback of its own. It can refuse writes and connections.
import nodePath from 'node:path';
import { resolveExisting } from '../disk/paths';
import type { CommandAccess } from './access';
import { cachePlaces, temporaryFolders } from './outside';

const SANDBOX_EXEC = '/usr/bin/sandbox-exec';

/** The command line that a program's own is appended to. `home` is the folder that holds the lane. */
export function seatbelt(root: string, home: string, access: CommandAccess, env: NodeJS.ProcessEnv): string[] {
  // Compilers keep their caches in the folder beside the user's temporary one.
  const besideTemporary = env.TMPDIR?.startsWith('/var/folders/') ? [nodePath.dirname(env.TMPDIR)] : [];
  const shared = [...temporaryFolders(env), ...besideTemporary, ...cachePlaces(env), ...(access.writable ?? [])];
  // Paths go in as parameters, so that nothing in them needs escaping. The sandbox compares real paths.
  const folders = [root, home, ...shared].map(resolveExisting);
  const under = (index: number) => `(subpath (param "P${index}"))`;
  // The last rule that matches decides.
  const profile = [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    `(allow file-write* (subpath "/dev") ${shared.map((_, index) => under(index + 2)).join(' ')})`,
    `(deny file-write* ${under(0)})`,
    `(allow file-write* ${under(1)})`,
    ...(access.network
      ? []
      : ['(deny network-outbound (remote ip "*:*"))', '(allow network-outbound (remote ip "localhost:*"))']),
  ];
  const parameters = folders.map((folder, index) => `-DP${index}=${folder}`);
  return [SANDBOX_EXEC, '-p', profile.join('\n'), ...parameters, '--'];
}
