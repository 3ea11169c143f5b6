// What this installation of Codex can do, and the permissions that Baton gives it.
import '../../workflow/zod';
import * as z from 'zod';
import { clipStart, oneLine } from '../../workflow/words';
import { signedOutProblem, type Capabilities } from '../common/installed';
import { nonBlankLines, parseJson } from '../common/logs';
import { ask, type Installation } from '../common/program';

/** These act outside the sandbox, or wait without end. Codex refuses a name it does not know, so it is asked first. */
const FEATURES_OFF = ['apps', 'plugins', 'browser_use', 'computer_use', 'unbounded_connection_retries'];

const PROFILE = 'baton';

export const FIXED_SETTINGS = [
  'approval_policy=never',
  'agents.enabled=false',
  // A login shell would replace the PATH that points into the lane.
  'allow_login_shell=false',
  `default_permissions=${PROFILE}`,
];

/**
 * Codex's help calls `-c` deprecated, but these settings have no flag, and the other way is a file among the user's own.
 * Inspection passes the same ones, so a Codex that no longer takes them is refused before any call.
 */
export const configArgs = (settings: string[]) => settings.flatMap((setting) => ['-c', setting]);

/**
 * `closed` also forbids loopback and the socket calls behind Node's child processes, which breaks many tests.
 * `loopback` is a network namespace whose only way out is Codex's proxy, with no host allowed.
 */
export type Network = 'open' | 'loopback' | 'closed';

/** Single quotes are TOML too, and pass through a `.cmd` shim unharmed. */
export function permissionArgs(write: boolean, network: Network): string[] {
  const workspace = write ? ",':workspace_roots'={'.'='write'}" : '';
  const profile = `{filesystem={':root'='read',':tmpdir'='write'${workspace}},network={enabled=${network !== 'closed'}}}`;
  return [...(network === 'loopback' ? ['--enable', 'network_proxy'] : []), '-c', `permissions.${PROFILE}=${profile}`];
}

export async function inspectCodex(codex: Installation): Promise<Capabilities> {
  const [server, features, sandbox] = await Promise.all([
    askServer(codex),
    ask(codex, [...configArgs(FIXED_SETTINGS), ...permissionArgs(false, 'closed'), 'features', 'list']),
    trySandbox(codex),
  ]);
  const known = nonBlankLines(features.stdout).map((line) => line.split(' ')[0]);
  const servers = Object.keys(server.config?.config.mcp_servers ?? {}).map((name) => `'${name}'={enabled=false}`);
  const signedIn = codex.env.CODEX_API_KEY
    ? true
    : server.account
      ? Boolean(server.account.account) || !server.account.requiresOpenaiAuth
      : 'unknown';
  const said = (text: string) => clipStart(oneLine(text), 300);
  let problem: string | undefined;
  if (!features.ok) problem = `Codex does not start (${said(features.stderr)}). Correct its config.toml, or update it.`;
  else if (!signedIn) problem = signedOutProblem('codex');
  else if (lacksWindowsSandbox(server.config, process.platform)) problem = NO_WINDOWS_SANDBOX;
  else if (!sandbox.ok) {
    problem =
      `Codex's sandbox does not work here (${said(sandbox.stderr)}), and Baton does not run Codex without it. ` +
      'Update Codex and see https://developers.openai.com/codex/concepts/sandboxing#prerequisites, or use another agent.';
  }
  return {
    signedIn,
    models: server.models?.data.map(({ model }) => model) ?? [],
    sandbox: sandbox.ok,
    privateLoopback: sandbox.privateLoopback,
    args: [
      ...FEATURES_OFF.filter((name) => known.includes(name)).flatMap((name) => ['--disable', name]),
      ...(servers.length > 0 ? ['-c', `mcp_servers={${servers.join(',')}}`] : []),
    ],
    ...(problem && { problem }),
  };
}

const NO_WINDOWS_SANDBOX =
  'Codex\'s sandbox is not set up for Windows, so Codex would refuse every command. Start "codex" once and set it up ' +
  'there, or put sandbox = "unelevated" under [windows] in its config.toml.';

/** `codex sandbox` works without this setting, so trying the sandbox does not show that it is missing. */
export function lacksWindowsSandbox(
  read: z.infer<typeof configSchema> | undefined,
  platform: NodeJS.Platform,
): boolean {
  return platform === 'win32' && read !== undefined && !read.config.windows?.sandbox;
}

async function trySandbox(codex: Installation) {
  const run = (network: Network, ...command: string[]) =>
    ask(codex, ['sandbox', ...permissionArgs(false, network), '-P', PROFILE, '--', ...command]);
  if (process.platform === 'linux') {
    // The proxy is experimental. Were it ignored, that profile would open the network, so it must be seen at work.
    const proxied = await run('loopback', '/bin/sh', '-c', 'test "$CODEX_NETWORK_PROXY_ACTIVE" = 1');
    if (proxied.ok) return { ...proxied, privateLoopback: true };
  }
  const shell = process.platform === 'win32' ? ['cmd.exe', '/c'] : ['/bin/sh', '-c'];
  return { ...(await run('closed', ...shell, 'exit')), privateLoopback: false };
}

const QUESTIONS = ['account/read', 'model/list', 'config/read'];
const replySchema = z.object({ id: z.string(), result: z.unknown().optional() });
const accountSchema = z.object({ account: z.object({}).nullish(), requiresOpenaiAuth: z.boolean() });
const modelsSchema = z.object({ data: z.array(z.object({ model: z.string() })) });
const configSchema = z.object({
  config: z.object({
    mcp_servers: z.record(z.string(), z.object({})).nullish(),
    windows: z.object({ sandbox: z.string().nullish() }).nullish(),
  }),
});

/** `codex login status` fails for a custom provider that needs no sign-in. The app server knows the difference. */
async function askServer(codex: Installation) {
  const messages = [
    { id: 'initialize', method: 'initialize', params: { clientInfo: { name: 'baton', version: '1' } } },
    { method: 'initialized' },
    ...QUESTIONS.map((method) => ({ id: method, method, params: {} })),
  ];
  const repliesIn = (text: string) =>
    new Map(
      nonBlankLines(text)
        .flatMap((line) => parseJson(line, replySchema) ?? [])
        .map(({ id, result }) => [id, result]),
    );
  const { stdout } = await ask(codex, ['app-server'], {
    input: messages.map((message) => `${JSON.stringify(message)}\n`).join(''),
    isOver: (text) => repliesIn(text).size > QUESTIONS.length,
  });
  const replies = repliesIn(stdout);
  return {
    account: accountSchema.safeParse(replies.get('account/read')).data,
    models: modelsSchema.safeParse(replies.get('model/list')).data,
    config: configSchema.safeParse(replies.get('config/read')).data,
  };
}
