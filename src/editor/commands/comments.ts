// The buttons of comment threads. VS Code hands each the thread, comment or reply that it was pressed on.
import * as vscode from 'vscode';
import { Refusal } from '../../workflow/errors';
import { reviewedFile } from '../documents/contents';
import type { Services } from '../services';
import type { Conversation } from '../threads/conversations';
import type { Draft } from '../threads/drafts';
import type { ShownComment } from '../threads/threads';
import { showChanges } from './changes';
import { send } from './follow-up';

/** Keeps what was typed into a thread until the user sends it. */
export async function addComment({ threads, drafts }: Services, given: unknown): Promise<void> {
  const { thread, text } = given as vscode.CommentReply;
  if (text.trim() === '') return;
  const conversation = threads.conversationOf(thread);
  if (conversation) return drafts.add(continuing(conversation, text));
  await drafts.add(await starting(thread, text));
  // VS Code made this one for the typing. The draft is drawn as a thread of Baton's own.
  thread.dispose();
}

function continuing({ workflow, key, path, line, quote, version, drafts }: Conversation, text: string) {
  return { workflow, thread: key, path, line, quote, version, unit: drafts[0]?.unit, text };
}

async function starting({ uri, range }: vscode.CommentThread, text: string): Promise<Omit<Draft, 'key'>> {
  const file = reviewedFile(uri);
  if (!file) throw new Refusal('Comments for Baton go on the lines of Show Changes.');
  const document = await vscode.workspace.openTextDocument(uri);
  const { start, end } = range ?? new vscode.Range(0, 0, 0, 0);
  const quote = document.getText(new vscode.Range(start.line, 0, end.line, Number.MAX_SAFE_INTEGER));
  return { workflow: file.id, unit: file.unit, path: file.path, line: end.line + 1, quote, version: file.hash, text };
}

export function deleteComment({ drafts }: Services, given: unknown): Promise<void> {
  return drafts.remove([(given as ShownComment).draft ?? '']);
}

/** Sends all unsent comments: together, so that each unit is called once. */
export async function sendComments(services: Services): Promise<void> {
  const waiting = services.drafts.all.filter(({ workflow }) => services.workflows.find(workflow));
  if (waiting.length === 0) throw new Refusal('There is no comment to send. Write one on a line of Show Changes.');
  const batches = new Map<string, Draft[]>();
  for (const draft of waiting) {
    const addressee = `${draft.workflow} ${draft.unit}`;
    batches.set(addressee, [...(batches.get(addressee) ?? []), draft]);
  }
  for (const batch of batches.values()) await sendBatch(services, batch);
}

async function sendBatch(services: Services, batch: Draft[]): Promise<void> {
  const [first] = batch;
  if (!first) return;
  // What was added to a thread before it was sent is part of its first comment.
  const starts = batch.filter(({ thread }) => !batch.some(({ key }) => key === thread));
  const comments = starts.map((draft) => {
    const parts = [draft, ...batch.filter(({ thread }) => thread === draft.key)];
    return { ...draft, text: parts.map(({ text }) => text).join('\n\n') };
  });
  const stored = () => services.drafts.remove(batch.map(({ key }) => key));
  await send(services, { id: first.workflow, unit: first.unit, comments }, stored);
}

export async function addAndSendComments(services: Services, given: unknown): Promise<void> {
  await addComment(services, given);
  await sendComments(services);
}

export async function fixFinding(services: Services, given: unknown): Promise<void> {
  const conversation = services.threads.conversationOf(given);
  if (!conversation) return;
  const comments = [continuing(conversation, 'Fix this.')];
  await send(services, { id: conversation.workflow, comments }, async () => {});
}

export async function closeThread({ threads, act }: Services, given: unknown): Promise<void> {
  const conversation = threads.conversationOf(given);
  if (conversation) await act('closeThread', { id: conversation.workflow, thread: conversation.key });
}

/** The diff that a thread is in stays as it was, so the change that answers it opens in one of its own. */
export async function showAnswerChanges(services: Services, given: unknown): Promise<void> {
  const conversation = services.threads.conversationOf(given);
  if (!conversation) return;
  const { workflow: id, messages } = conversation;
  const author = messages.at(-1)?.author ?? '';
  await showChanges(services, { id, unit: services.workflows.get(id).state.units.has(author) ? author : undefined });
}
