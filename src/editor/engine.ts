import { spawn } from 'node:child_process';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import type * as Actions from '../actions';
import { ownNodeEnv } from '../process/environment';
import { createEngine, type Engine } from '../runner/engine';
import { Refusal } from '../workflow/errors';

type Name = keyof typeof Actions;
type Input<Action extends Name> = Parameters<(typeof Actions)[Action]>[1];
type Output<Action extends Name> = Awaited<ReturnType<(typeof Actions)[Action]>>;

/** Performs an action. Only one that runs in a process of its own can be cancelled. */
export type Act = <Action extends Name>(
  name: Action,
  input: Input<Action>,
  token?: vscode.CancellationToken,
) => Promise<Output<Action>>;

/** These run commands or do long file work, which would hold up every extension in the host. */
const OWN_PROCESS = new Set<Name>([
  'abort',
  'add',
  'claim',
  'claimedChanges',
  'doctor',
  'finish',
  'move',
  'preview',
  'prove',
  'release',
  'remove',
  'report',
  'stop',
  'undo',
]);

export const settings = () => vscode.workspace.getConfiguration('baton');

/** The editor's settings, as the engine reads them. One that is not set leaves the choice to `config.json`. */
export function settingsEnv(): Record<string, string> {
  const variables = {
    BATON_CODEX_PATH: settings().get<string>('codexPath'),
    BATON_COPILOT_PATH: settings().get<string>('copilotPath'),
    BATON_DEFAULT_HOST: settings().get<string>('defaultHost')?.replace('auto', ''),
    BATON_MAX_PARALLEL: settings().get<number | null>('maxParallel')?.toString(),
  };
  return Object.fromEntries(Object.entries(variables).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

/** An engine whose environment follows the settings. */
export function editorEngine(context: vscode.ExtensionContext): Engine {
  const env = () => ({ ...process.env, ...settingsEnv() });
  const engine = createEngine({ env: env(), dist: context.asAbsolutePath('dist') });
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('baton')) engine.env = env();
    }),
  );
  return engine;
}

export function actOn(engine: Engine): Act {
  const act = async (name: Name, input: unknown, token?: vscode.CancellationToken): Promise<unknown> => {
    if (OWN_PROCESS.has(name)) return actInOwnProcess(engine, name, input, token);
    // Loaded on first use, which keeps activation short.
    const actions = await import('../actions');
    return actions[name](engine, input as never);
  };
  return act as Act;
}

async function actInOwnProcess(engine: Engine, name: Name, input: unknown, token?: vscode.CancellationToken) {
  const args = [path.join(engine.dist, 'baton.js'), 'act', name, '--json'];
  const child = spawn(process.execPath, args, { cwd: engine.dist, env: ownNodeEnv(engine.env), windowsHide: true });
  const ended = new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  const cancellation = token?.onCancellationRequested(() => child.kill());
  // A process that ends before it has read its input is reported below.
  child.stdin.on('error', () => {}).end(JSON.stringify(input));
  try {
    const [answer, complaint, exitCode] = await Promise.all([text(child.stdout), text(child.stderr), ended]);
    if (exitCode === 0) return JSON.parse(answer) as unknown;
    if (token?.isCancellationRequested) throw new vscode.CancellationError();
    if (answer === '') throw new Error(`Baton's process ended without an answer. ${complaint}`);
    throw new Refusal((JSON.parse(answer) as { error: string }).error);
  } finally {
    cancellation?.dispose();
  }
}
