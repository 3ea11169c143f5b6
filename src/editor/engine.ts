import * as vscode from 'vscode';
import { actApart, type ActionName, type InputOf, type OutputOf } from '../actions/own-process';
import { forEachProgram, pathSetting, pathVariable } from '../agents/catalog';
import { createEngine, type Engine } from '../runner/engine';

/** Performs an action. Only one that runs in a process of its own can be cancelled. */
export type Act = <Name extends ActionName>(
  name: Name,
  input: InputOf<Name>,
  token?: vscode.CancellationToken,
) => Promise<OutputOf<Name>>;

/** These run commands or do long file work, which would hold up every extension in the host. */
const OWN_PROCESS = new Set<ActionName>([
  'abort',
  'add',
  'claim',
  'claimedChanges',
  'commit',
  'doctor',
  'finish',
  'move',
  'openLaunchesIn',
  'preview',
  'previewCommit',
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
    ...forEachProgram((program) => [pathVariable(program), settings().get<string>(pathSetting(program))]),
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
  const act = async (name: ActionName, input: never, token?: vscode.CancellationToken): Promise<unknown> => {
    // Loaded on first use, which keeps activation short.
    if (!OWN_PROCESS.has(name)) return (await import('../actions'))[name](engine, input);
    const stopping = new AbortController();
    const cancellation = token?.onCancellationRequested(() => stopping.abort(new vscode.CancellationError()));
    return actApart(engine, name, input, stopping.signal).finally(() => cancellation?.dispose());
  };
  return act as Act;
}
