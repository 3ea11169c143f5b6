// What this installation of Claude Code can do, and the permissions that Baton gives it.
import '../../workflow/zod';
import fs from 'node:fs';
import * as z from 'zod';
import { allowedStems, mayRunCommands } from '../common/allowed-commands';
import { signedOutProblem, type Capabilities } from '../common/installed';
import { parseJson } from '../common/logs';
import { ask, findIn, pathFolders, type Installation } from '../common/program';
import type { AgentRequest } from '../host';
import { readUserSettings } from './user-settings';

/** No `Agent`: that is the tool for sub-agents. */
const READING = ['Read', 'Glob', 'Grep'];
const EDITING = ['Edit', 'Write'];
const SHELLS = process.platform === 'win32' ? ['Bash', 'PowerShell'] : ['Bash'];

/** The tools that the model is offered, and the settings that say what they may do. */
export function permissionsFor(request: AgentRequest, temp: string) {
  const writes = request.access === 'write';
  const runs = mayRunCommands(request);
  const sandboxed = runs && request.report?.sandbox === true;
  const web = [...(request.webSearch ? ['WebSearch'] : []), ...(request.network ? ['WebFetch'] : [])];
  const listed = allowedStems(request).flatMap((stem) => SHELLS.map((shell) => `${shell}(${stem}:*)`));
  return {
    tools: [...READING, ...(writes ? EDITING : []), ...(runs ? SHELLS : []), ...web],
    allow: [...(writes ? ['Edit(./**)'] : []), ...(sandboxed ? SHELLS : listed), ...web],
    sandbox: sandboxed ? sandboxSettings(request, temp) : undefined,
  };
}

function sandboxSettings({ access, network, cwd }: AgentRequest, temp: string) {
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    filesystem: { allowWrite: [temp], denyWrite: access === 'write' ? [] : [cwd] },
    network: { allowedDomains: network ? ['*'] : [], strictAllowlist: true, allowLocalBinding: network },
  };
}

const statusSchema = z.object({ loggedIn: z.boolean() });

export async function inspectClaude(claude: Installation): Promise<Capabilities> {
  const env = { ...claude.env, ...readUserSettings(claude.env).env };
  const [status, sandbox] = await Promise.all([ask({ ...claude, env }, ['auth', 'status']), sandboxWorks(claude)]);
  const signedIn = parseJson(status.stdout, statusSchema)?.loggedIn ?? 'unknown';
  return { signedIn, models: [], sandbox, ...(!signedIn && { problem: signedOutProblem('claude') }) };
}

async function sandboxWorks({ env, cwd }: Installation): Promise<boolean> {
  if (process.platform !== 'linux') return process.platform === 'darwin' && fs.existsSync('/usr/bin/sandbox-exec');
  const bwrap = findIn(pathFolders(env), 'bwrap');
  if (!bwrap || !findIn(pathFolders(env), 'socat')) return false;
  const namespaces = ['--unshare-user', '--unshare-pid', '--unshare-net'];
  return (await ask({ program: bwrap, env, cwd }, [...namespaces, '--ro-bind', '/', '/', '--proc', '/proc', 'true']))
    .ok;
}
