import * as vscode from 'vscode';
import type { Engine } from '../../runner/engine';
import { Refusal } from '../../workflow/errors';
import { pick } from './ask';

/** These providers only fill the model menu of their own chat sessions. Asked through the API, they answer nothing. */
const SILENT_VENDORS = new Set(['copilotcli', 'claude-code']);

/** The editor's models that answer. Some editors that are built on VS Code have no such API, or one that throws. */
export async function chatModels(): Promise<vscode.LanguageModelChat[]> {
  try {
    return (await vscode.lm.selectChatModels()).filter(({ vendor }) => !SILENT_VENDORS.has(vendor));
  } catch {
    return [];
  }
}

/** Lets the engine plan with one of the editor's models, if there is any. Which one is asked at the first call. */
export async function offerLanguageModel(engine: Engine): Promise<void> {
  const models = await chatModels();
  let chosen: Promise<vscode.LanguageModelChat> | undefined;
  engine.languageModel =
    models.length === 0 ? undefined : async (prompt, signal) => ask(await (chosen ??= choose(models)), prompt, signal);
}

async function choose(models: vscode.LanguageModelChat[]): Promise<vscode.LanguageModelChat> {
  const [first, second] = models;
  if (first && !second) return first;
  const choices = models.map((model) => ({ value: model, label: model.name, description: model.vendor }));
  return pick('Which model is to plan?', choices).catch(() => Promise.reject(new Refusal('No model was chosen.')));
}

async function ask(model: vscode.LanguageModelChat, prompt: string, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  const cancel = () => cancellation.cancel();
  signal.addEventListener('abort', cancel);
  try {
    const options = { justification: 'Baton plans your task with this model, since no agent program can be used.' };
    const response = await model.sendRequest(
      [vscode.LanguageModelChatMessage.User(prompt)],
      options,
      cancellation.token,
    );
    let answer = '';
    for await (const part of response.text) answer += part;
    signal.throwIfAborted();
    return answer;
  } finally {
    signal.removeEventListener('abort', cancel);
    cancellation.dispose();
  }
}
