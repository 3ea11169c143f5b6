// Questions to the user. Dismissing one cancels the command that asked it.
import * as vscode from 'vscode';
import { Refusal } from '../../workflow/errors';
import { projectFolders } from '../model/folders';
import { inert, inertLine } from '../text';

export function answered<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export interface Choice<Value> {
  value: Value;
  label: string;
  icon?: string;
  description?: string;
  detail?: string;
}

export function pickItem<Value>({ value, label, icon, description, detail }: Choice<Value>) {
  return {
    value,
    label: inertLine(label),
    description: description && inertLine(description),
    detail: detail && inertLine(detail),
    iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
  };
}

export async function pick<Value>(title: string, choices: Choice<Value>[], placeHolder?: string): Promise<Value> {
  const options = { title: inertLine(title), placeHolder, matchOnDescription: true, matchOnDetail: true };
  return answered(await vscode.window.showQuickPick(choices.map(pickItem), options)).value;
}

/** A line of text, which may be empty only if it is `optional`. */
export async function askText(
  title: string,
  prompt: string,
  { optional, ...options }: vscode.InputBoxOptions & { optional?: boolean } = {},
): Promise<string> {
  const typed = await vscode.window.showInputBox({
    title: inertLine(title),
    prompt: inertLine(prompt, 1000),
    ignoreFocusOut: true,
    validateInput: (text) => (optional || text.trim() ? undefined : 'Type something, or press Escape.'),
    ...options,
  });
  return answered(typed).trim();
}

/** A modal question, for what cannot go on without an answer. */
export async function confirm<Button extends string>(question: string, detail: string, ...buttons: Button[]) {
  const options = { modal: true, detail: inert(detail) };
  return answered(await vscode.window.showWarningMessage(inertLine(question), options, ...buttons));
}

export async function browseForFolder(title: string): Promise<string> {
  const chosen = await vscode.window.showOpenDialog({ title, canSelectFiles: false, canSelectFolders: true });
  return answered(chosen?.[0]).fsPath;
}

/** The project to work on: the folder that holds this file, or the only one, or the user's choice. */
export async function chooseProject(file?: vscode.Uri): Promise<string> {
  const holder = file && vscode.workspace.getWorkspaceFolder(file);
  if (holder) return holder.uri.fsPath;
  const [first, ...others] = projectFolders();
  if (!first) throw new Refusal("Open the project's folder first.");
  if (others.length === 0) return first.repo;
  const choices = [first, ...others].map(({ name, repo }) => ({
    value: repo,
    label: name,
    description: repo,
    icon: 'folder',
  }));
  return pick('Which folder?', choices);
}

/** Shows a busy line in the view and in the status bar while `work` lasts. */
export async function busy<Result>(title: string, work: Promise<Result>): Promise<Result> {
  const inView = () => vscode.window.withProgress({ location: { viewId: 'baton.workflows' } }, () => work);
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: inertLine(title) }, inView);
}

/** Of a notification that has no button, VS Code shows only about this much. */
const LONGEST_FOLDED_MESSAGE = 50;

/** A message that waits for nobody. Each button runs a command. */
export function tell(
  level: 'info' | 'warning' | 'error',
  message: string,
  buttons: Record<string, [command: string, ...given: unknown[]]> = {},
): void {
  const { showInformationMessage: info, showWarningMessage: warning, showErrorMessage: error } = vscode.window;
  const labels = Object.keys(buttons);
  if (labels.length === 0 && message.length > LONGEST_FOLDED_MESSAGE) labels.push('OK');
  void { info, warning, error }[level](inertLine(message, 1000), ...labels).then((label) => {
    const chosen = label === undefined ? undefined : buttons[label];
    return chosen && vscode.commands.executeCommand(...chosen);
  });
}
