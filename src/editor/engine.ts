import * as vscode from 'vscode';
import { actions, type ActionName, type InputOf, type OutputOf } from '../actions';
import { forEachProgram, pathSetting, pathVariable } from '../agents/catalog';
import { createEngine, type Engine } from '../runner/engine';

/** Performs an action. */
export type Act = <Name extends ActionName>(
  name: Name,
  input: InputOf<Name>,
  token?: vscode.CancellationToken,
) => Promise<OutputOf<Name>>;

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
  const engine = createEngine({ env: env(), dist: context.asAbsolutePath('dist'), process: 'shared' });
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('baton')) engine.env = env();
    }),
  );
  return engine;
}

export function actOn(engine: Engine): Act {
  const act = async (name: ActionName, input: never, token?: vscode.CancellationToken): Promise<unknown> => {
    const stopping = new AbortController();
    const cancellation = token?.onCancellationRequested(() => stopping.abort(new vscode.CancellationError()));
    return actions[name]({ ...engine, signal: stopping.signal }, input).finally(() => cancellation?.dispose());
  };
  return act as Act;
}
