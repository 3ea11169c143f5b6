import { parse } from 'jsonc-parser';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { isRecord } from '../../formats/document';
import { filledTags } from '../../formats/imports/task-master';
import { MAX_PLAN_BYTES } from '../../formats/limits';
import { PLAN_FILE_GLOBS } from '../../formats/plan-files';
import { NO_TASKS } from '../../formats/plan-error';
import { readText } from '../../store/files';
import { BatonError, Refusal, messageOf } from '../../workflow/errors';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { answered, busy, chooseProject, confirm, pick, tell, type Choice } from './ask';
import { launchesOpen, start } from './run';

const MOST_FILES_FOR_A_GLOB = 200;

/** Makes a draft from a plan file, or from the clipboard. */
export async function addPlan(services: Services, given: unknown): Promise<void> {
  const source = given instanceof vscode.Uri ? given : await chooseSource();
  if (source === 'clipboard') return pastePlan(services, await chooseProject());
  await showDraft(services, await addFile(services, source));
}

async function chooseSource(): Promise<vscode.Uri | 'clipboard'> {
  const found = await Promise.all(
    PLAN_FILE_GLOBS.map((glob) => vscode.workspace.findFiles(glob, '**/node_modules/**', MOST_FILES_FOR_A_GLOB)),
  );
  const backlogs = await vscode.workspace.findFiles('**/{backlog,.backlog}/config.yml', '**/node_modules/**');
  found.push(backlogs.map((config) => vscode.Uri.joinPath(config, '../tasks')));
  const files = new Map(found.flat().map((uri) => [vscode.workspace.asRelativePath(uri), uri]));
  const choices: Choice<vscode.Uri | 'browse' | 'clipboard'>[] = [
    ...[...files].sort(([a], [b]) => a.localeCompare(b)).map(([label, value]) => ({ value, label, icon: 'file' })),
    { value: 'browse', label: 'Browse...', icon: 'folder-opened' },
    { value: 'clipboard', label: 'Paste from the clipboard', icon: 'clippy' },
  ];
  const source = await pick('Add Plan', choices, "A Baton plan, a task list in Markdown, or another tool's plan");
  return source === 'browse' ? answered((await vscode.window.showOpenDialog({ title: 'Add Plan' }))?.[0]) : source;
}

export async function pastePlan(services: Services, repo: string): Promise<void> {
  const text = await vscode.env.clipboard.readText();
  if (text.trim() === '') throw new Refusal('The clipboard is empty. Copy a plan, then run "Baton: Add Plan".');
  const added = await add(services, { repo, text, file: 'clipboard' }).catch((error: unknown) => {
    throw messageOf(error).includes(NO_TASKS) ? offerPlanner('The clipboard', 'clipboard') : error;
  });
  await showDraft(services, added);
}

function offerPlanner(name: string, source: vscode.Uri | 'clipboard'): Error {
  tell('warning', `${name} lists no tasks that Baton can read. The planner can make a plan from it.`, {
    'Plan from It': ['baton.planFrom', source],
  });
  return new vscode.CancellationError();
}

async function showDraft({ panel, tree }: Services, { id }: Target): Promise<void> {
  panel.showGraph(id);
  await tree.reveal({ id });
}

async function addFile(services: Services, uri: vscode.Uri, resume = false) {
  await saveIfOpen(uri.fsPath);
  const repo = await chooseProject(uri);
  try {
    return await add(services, { repo, file: uri.fsPath, tag: await chooseTag(uri.fsPath), resume });
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
    if (error.message.includes(NO_TASKS)) throw offerPlanner(path.basename(uri.fsPath), uri);
    const [first = '', ...more] = error.message.replaceAll(uri.fsPath, path.basename(uri.fsPath)).split('\n');
    const line = Number(/:(\d+):\d+: /.exec(first)?.[1] ?? 1) - 1;
    tell('warning', more.length > 0 ? `${first} (and ${more.length} more)` : first, {
      'Open File': ['vscode.open', uri, { selection: new vscode.Range(line, 0, line, 0) }],
    });
    throw new vscode.CancellationError();
  }
}

/** A Task Master file can hold several plans. */
async function chooseTag(file: string): Promise<string | undefined> {
  if (path.basename(file) !== 'tasks.json' || fs.statSync(file).size > MAX_PLAN_BYTES) return undefined;
  const root: unknown = parse(readText(file) ?? '');
  const choices = (isRecord(root) ? filledTags(root) : []).map((tag) => ({ value: tag, label: tag, icon: 'tag' }));
  return choices.length > 1 ? pick('Which tag?', choices) : undefined;
}

async function add(
  { act, workflows }: Services,
  input: { repo: string; file: string; text?: string; tag?: string; resume?: boolean },
) {
  const { id, outcome, warnings } = await busy('Reading the plan', act('add', input)).catch(async (error: unknown) => {
    const open = error instanceof Refusal ? await act('openLaunchesIn', input) : [];
    if (open.length === 0) throw error;
    await confirm('Have its launches ended?', launchesOpen(open), 'They Have Ended, Add It');
    return act('add', { ...input, launches_ended: true });
  });
  await workflows.adopt(id);
  const opening = outcome === 'created' ? 'The plan was added.' : 'The plan has changed.';
  if (warnings.length > 0) tell(outcome === 'created' ? 'warning' : 'info', `${opening} ${warnings.join(' ')}`);
  return { id, outcome };
}

/** The files that are being read now. The second click of a double click would make a second draft. */
const adding = new Set<string>();

/** Runs the plan in a file. If it has a workflow already, that goes on, with whatever the file has changed. */
export async function runPlan(services: Services, given: unknown): Promise<void> {
  const uri = documentOf(given);
  if (adding.has(uri.fsPath)) return;
  adding.add(uri.fsPath);
  const { id, outcome } = await addFile(services, uri, true).finally(() => adding.delete(uri.fsPath));
  if (outcome !== 'finished') return start(services, { id });
  await showDraft(services, { id });
  const detail =
    'All its units are done, and the file asks for nothing more. Running it again pays for each of them again.';
  await confirm(`"${services.workflows.get(id).summary.title}" is finished.`, detail, 'Run It Again');
  await start(services, await addFile(services, uri));
}

/** The file that a menu was opened on, or else the one in the editor. */
export const documentOf = (given: unknown) =>
  given instanceof vscode.Uri ? given : answered(vscode.window.activeTextEditor).document.uri;

export async function saveIfOpen(file: string): Promise<void> {
  const { fsPath } = vscode.Uri.file(file);
  await vscode.workspace.textDocuments.find(({ fileName, isDirty }) => isDirty && fileName === fsPath)?.save();
}
