// The threads to show, as plain data: what the journal has, with the comments that are not yet sent.
import { isAnswered, threadsOf, type Thread } from '../../playbook/threads';
import type { Workflow } from '../../workflow/state';
import type { Draft } from './drafts';

/** The menus in package.json match these words. */
export type ThreadState = 'finding' | 'unsent' | 'waiting' | 'answered';

export interface Conversation extends Omit<Thread, 'updatedAt'> {
  workflow: string;
  repo: string;
  state: ThreadState;
  drafts: Draft[];
}

/** Without those that are closed, or that nothing was added to after `since`. */
export function conversationsOf(workflow: Workflow, allDrafts: Draft[], since: number): Conversation[] {
  const home = { workflow: workflow.id, repo: workflow.repo };
  const drafts = allDrafts.filter((draft) => draft.workflow === workflow.id);
  const shown = new Map<string, Conversation>();
  for (const thread of threadsOf(workflow).values()) {
    const isContinued = drafts.some((draft) => draft.thread === thread.key);
    const isOver = workflow.closedThreads.has(thread.key) || thread.updatedAt <= since;
    if (isContinued || !isOver) shown.set(thread.key, { ...thread, ...home, state: stateOf(thread), drafts: [] });
  }
  for (const draft of drafts) {
    const { path, line, quote, version, thread: key = draft.key } = draft;
    const started = shown.get(key) ?? { key, path, line, quote, version, ...home, messages: [], drafts: [] };
    shown.set(key, { ...started, state: 'unsent', drafts: [...started.drafts, draft] });
  }
  return [...shown.values()];
}

function stateOf(thread: Thread): ThreadState {
  if (isAnswered(thread)) return 'answered';
  return thread.waitsFor === undefined ? 'finding' : 'waiting';
}
