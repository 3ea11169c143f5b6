// What this installation of Copilot can do, and the permissions that Baton gives it.
import fs from 'node:fs';
import { allowedStems, mayRunCommands } from '../common/allowed-commands';
import type { AgentRequest } from '../host';
import type { Capabilities } from '../common/installed';
import { ask, findIn, pathFolders, type Installation } from '../common/program';

/** No `task`: that is the tool for sub-agents. The model's name decides which of the others it is offered. */
const READING = ['view', 'rg', 'grep', 'glob', 'skill'];
const EDITING = ['apply_patch', 'create', 'edit'];
const SEARCHING = ['web_search', 'github-mcp-server-web_search'];
const SHELL = ['bash', 'powershell'].flatMap((shell) => [shell, `read_${shell}`, `stop_${shell}`]);

export function permissionArgs(request: AgentRequest): string[] {
  const writes = request.access === 'write';
  const runs = mayRunCommands(request);
  const tools = [READING, writes ? EDITING : [], runs ? SHELL : [], request.webSearch ? SEARCHING : []];
  if (request.network) tools.push(['web_fetch']);
  return [
    `--available-tools=${tools.flat().join(',')}`,
    // Copilot's own check of paths keeps this to the working and temporary folders.
    writes ? '--allow-tool=write' : '--deny-tool=write',
    ...allowedStems(request).map((stem) => `--allow-tool=shell(${ruleFor(stem)}:*)`),
    ...(request.webSearch ? ['--allow-tool=github-mcp-server(web_search)'] : []),
    ...(request.network ? ['--allow-tool=url'] : []),
    ...(runs && request.report?.sandbox ? ['--sandbox'] : []),
  ];
}

/** Copilot matches two words at most, so `npm --prefix web test` can be allowed only as `npm --prefix`. */
const ruleFor = (stem: string) => stem.split(' ').slice(0, 2).join(' ');

/** `copilot help config` lists models too, but not those of the account, so no list is taken from it. */
export async function inspectCopilot(copilot: Installation, version: string): Promise<Capabilities> {
  return {
    // It has no command that tells. Signed out, a run ends before any request, as a `signed_out` fault.
    signedIn: copilot.env.COPILOT_PROVIDER_BASE_URL ? true : 'unknown',
    models: [],
    sandbox: await sandboxWorks(copilot),
    // This too turns updates off. `--no-auto-update` would go back to the version that was first installed.
    args: ['--prefer-version', version],
  };
}

/** With `--sandbox` every command fails unless all that `copilot help sandbox` lists is there and works. */
async function sandboxWorks({ env, cwd }: Installation): Promise<boolean> {
  if (process.platform !== 'linux') return process.platform === 'darwin' && fs.existsSync('/usr/bin/sandbox-exec');
  const tools = [
    'bwrap',
    'slirp4netns',
    'unshare',
    'nsenter',
    'iptables',
    'ip6tables',
    'iptables-restore',
    'ip6tables-restore',
  ];
  if (!tools.every((tool) => findIn(pathFolders(env), tool))) return false;
  const script =
    'test -w /dev/net/tun && bwrap --unshare-user --unshare-pid --ro-bind / / --proc /proc true && ' +
    'unshare --map-current-user --keep-caps --net iptables -A OUTPUT -j ACCEPT';
  return (await ask({ program: '/bin/sh', env, cwd }, ['-c', script])).ok;
}
