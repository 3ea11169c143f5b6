// What this installation of Copilot can do, and the permissions that Baton gives it.
import fs from 'node:fs';
import type { AgentRequest } from '../host';
import type { Capabilities } from '../installed';
import { ask, findIn, pathFolders, type Installation } from '../program';

/** No `task`: that is the tool for sub-agents. The model's name decides which of the others it is offered. */
const READING = ['view', 'rg', 'grep', 'glob', 'skill'];
const EDITING = ['apply_patch', 'create', 'edit'];
const SEARCHING = ['web_search', 'github-mcp-server-web_search'];
const SHELL = ['bash', 'powershell'].flatMap((shell) => [shell, `read_${shell}`, `stop_${shell}`]);

/** Copilot checks the paths that these name, and some models have no other way to move or delete a file. */
const FILE_COMMANDS = ['mkdir', 'touch', 'cp', 'mv', 'rm', 'rmdir', 'chmod'];
/** A writer that may run one of these can run the same code by the others. */
const NODE_TESTS = ['node', 'npm test', 'npm run'];
/** Copilot tells the subcommands of these apart. Of any other program it matches the name only. */
const HAS_SUBCOMMANDS = ['git', 'gh', 'npm'];

export function permissionArgs(request: AgentRequest): string[] {
  const writes = request.access === 'write';
  const runs = writes || !request.inRealFolder;
  const tools = [READING, writes ? EDITING : [], runs ? SHELL : [], request.webSearch ? SEARCHING : []];
  const stems = runs ? request.commands.flatMap(commandStems) : [];
  if (writes) stems.push(...FILE_COMMANDS, ...(stems.some((stem) => NODE_TESTS.includes(stem)) ? NODE_TESTS : []));
  if (request.network) tools.push(['web_fetch']);
  return [
    `--available-tools=${tools.flat().join(',')}`,
    // Copilot's own check of paths keeps this to the working and temporary folders.
    writes ? '--allow-tool=write' : '--deny-tool=write',
    ...[...new Set(stems)].map((stem) => `--allow-tool=shell(${stem}:*)`),
    ...(request.webSearch ? ['--allow-tool=github-mcp-server(web_search)'] : []),
    ...(request.network ? ['--allow-tool=url'] : []),
    ...(runs && request.report?.sandbox ? ['--sandbox'] : []),
  ];
}

/** The programs in a command line, as Copilot's rules name them: `CI=1 npm test | tail` has `npm test` and `tail`. */
export function commandStems(command: string): string[] {
  const unquoted = command.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, "''").replace(/\d*>&\d/g, '');
  return unquoted.split(/[;&|()\n]/).flatMap((part) => {
    const words = part.trim().split(/\s+/);
    const start = words.findIndex((word) => !/^(!|\w+=.*)$/.test(word));
    const [program = '', subcommand = ''] = words.slice(start);
    if (!/^[\w./@+-]+$/.test(program)) return [];
    if (!HAS_SUBCOMMANDS.includes(program)) return [program];
    return /^\w[\w-]*$/.test(subcommand) ? [`${program} ${subcommand}`] : [];
  });
}

export async function inspectCopilot(copilot: Installation): Promise<Capabilities> {
  const [help, sandbox] = await Promise.all([
    ask(copilot, ['--no-auto-update', 'help', 'config']),
    sandboxWorks(copilot),
  ]);
  const list = /`model`:.*\r?\n((?: +- ".*"\r?\n)+)/.exec(help.stdout)?.[1] ?? '';
  return {
    // It has no command that tells. Signed out, a run ends before any request, as a `signed_out` fault.
    signedIn: copilot.env.COPILOT_PROVIDER_BASE_URL ? true : 'unknown',
    models: list.match(/(?<=- ")[^"]+/g) ?? [],
    sandbox,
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
