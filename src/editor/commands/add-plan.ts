import { parse } from 'jsonc-parser';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { isRecord } from '../../formats/document';
import { filledTags } from '../../formats/imports/task-master';
import { MAX_PLAN_BYTES } from '../../formats/limits';
import { PLAN_FILE_GLOBS } from '../../formats/plan-files';
import { readText } from '../../store/files';
import { BatonError, Refusal } from '../../workflow/errors';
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
  const files = new Map(found.flat().map((uri) => [vscode.workspace.asRelativePath(uri), uri]));
  const choices: Choice<vscode.Uri | 'browse' | 'clipboard'>[] = [
    ...[...files].sort(([a], [b]) => a.localeCompare(b)).map(([label, value]) => ({ value, label, icon: 'file' })),
    { value: 'browse', label: 'Browse...', icon: 'folder-opened' },
    { value: 'clipboard', label: 'Paste from the clipboard', icon: 'clippy' },
  ];
  const source = await pick('Add Plan', choices, 'A Baton, Spec Kit, Kiro, Task Master, Beads, VibeFlow or step plan');
  return source === 'browse' ? answered((await vscode.window.showOpenDialog({ title: 'Add Plan' }))?.[0]) : source;
}

export async function pastePlan(services: Services, repo: string): Promise<void> {
  const text = await vscode.env.clipboard.readText();
  if (text.trim() === '') throw new Refusal('The clipboard is empty. Copy a plan, then run "Baton: Add Plan".');
  await showDraft(services, await add(services, { repo, text, file: 'clipboard' }));
}

async function showDraft({ panel, tree }: Services, id: string): Promise<void> {
  panel.showGraph(id);
  await tree.reveal({ id });
}

async function addFile(services: Services, uri: vscode.Uri, resume = false): Promise<string> {
  await vscode.workspace.textDocuments.find(({ fileName, isDirty }) => isDirty && fileName === uri.fsPath)?.save();
  const repo = await chooseProject(uri);
  try {
    return await add(services, { repo, file: uri.fsPath, tag: await chooseTag(uri.fsPath), resume });
  } catch (error) {
    if (!(error instanceof BatonError)) throw error;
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
): Promise<string> {
  const asked = Date.now();
  const { id, warnings } = await busy('Reading the plan', act('add', input)).catch(async (error: unknown) => {
    const open = error instanceof Refusal ? await act('openLaunchesIn', input) : [];
    if (open.length === 0) throw error;
    await confirm('Have its launches ended?', launchesOpen(open), 'They Have Ended, Add It');
    return act('add', { ...input, launches_ended: true });
  });
  await workflows.adopt(id);
  const isNew = workflows.get(id).summary.created_at >= asked;
  if (warnings.length > 0 && isNew) tell('warning', `The plan was added. ${warnings.join(' ')}`);
  return id;
}

/** The workflow last made from each plan file. */
const BY_FILE = 'workflowsByFile';

/** Runs the plan in a file, or goes on with it. Going back and forth between a file and its review leaves one draft. */
export async function runPlan(services: Services, given: unknown): Promise<void> {
  const { context, workflows, act } = services;
  const uri = given instanceof vscode.Uri ? given : answered(vscode.window.activeTextEditor).document.uri;
  const id = await addFile(services, uri, true);
  const byFile = context.workspaceState.get<Record<string, string>>(BY_FILE, {});
  const last = byFile[uri.fsPath] ?? id;
  const earlier = workflows.find(last)?.state;
  // Its terms have not changed since it was made, so nothing has been done with it.
  if (last !== id && earlier?.termsRevision === 1) await act('remove', { id: last });
  await context.workspaceState.update(BY_FILE, { ...byFile, [uri.fsPath]: id });
  await start(services, { id });
}
