import * as vscode from 'vscode';
import { readText } from '../../store/files';
import type { Store } from '../../store/store';
import { inertMarkdown } from '../../view/authored';
import { movedLine } from '../../view/moved-line';
import { reviewedFile } from '../documents/contents';
import type { Findings } from '../documents/findings';
import { Owner, Throttle } from '../lifetime';
import { projectFile } from '../model/folders';
import type { Workflows } from '../model/workflows';
import { dotted, inertLine } from '../text';
import { conversationsOf, type Conversation } from './conversations';
import type { Drafts } from './drafts';

const REST_MS = 200;
/** Each is a widget. Findings beyond these are still in Problems. */
const MOST_THREADS = 300;

/** Lets the user find a comment's draft again, to delete it. */
export interface ShownComment extends vscode.Comment {
  draft?: string;
}

interface Drawn {
  widget: vscode.CommentThread;
  conversation: Conversation;
  /** What it was last drawn from, so that one that has not changed keeps a reply that is being typed. */
  source: string;
}

/** VS Code's comment threads, in a workflow's diffs and in the project's files. */
export class Threads extends Owner {
  private readonly controller = this.own(vscode.comments.createCommentController('baton', 'Baton'));
  private drawn = new Map<string, Drawn>();

  constructor(
    private readonly workflows: Workflows,
    private readonly findings: Findings,
    private readonly drafts: Drafts,
    private readonly store: Store,
  ) {
    super();
    this.controller.options = { prompt: 'Reply...', placeHolder: 'Ask for a change, or ask why' };
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        vscode.workspace.isTrusted && reviewedFile(uri) ? [new vscode.Range(0, 0, lineCount - 1, 0)] : [],
    };
    const updates = this.own(new Throttle(REST_MS, () => this.update()));
    for (const event of [workflows.onDidChange, findings.onDidClear, drafts.onDidChange])
      this.own(event(() => updates.ask()));
    for (const event of [vscode.workspace.onDidOpenTextDocument, vscode.workspace.onDidCloseTextDocument])
      this.own(event(({ uri }) => (this.drawn.size > 0 || reviewedFile(uri)) && updates.ask()));
    updates.ask();
  }

  /** Undefined for a thread that the user has only just opened. */
  conversationOf(widget: unknown): Conversation | undefined {
    return [...this.drawn.values()].find((drawn) => drawn.widget === widget)?.conversation;
  }

  private async update(): Promise<void> {
    await this.workflows.loaded;
    const drafts = this.drafts.all.filter(({ workflow }) => this.workflows.find(workflow));
    void vscode.commands.executeCommand('setContext', 'baton.hasUnsentComments', drafts.length > 0);
    const inDiffs = vscode.workspace.textDocuments.flatMap(({ uri }) => reviewedFile(uri)?.id ?? []);
    const named = [...inDiffs, ...drafts.map(({ workflow }) => workflow)].flatMap(
      (id) => this.workflows.find(id) ?? [],
    );
    const conversations = [...new Set([...named, ...this.findings.workflowsInView()])]
      .flatMap(({ state }) => conversationsOf(state, drafts, this.findings.clearedAt))
      .slice(0, MOST_THREADS);

    const earlier = this.drawn;
    this.drawn = new Map();
    for (const conversation of conversations) {
      for (const uri of placesOf(conversation)) {
        const key = `${conversation.workflow} ${conversation.key} ${uri.toString()}`;
        this.drawn.set(key, this.draw(conversation, uri, earlier.get(key)));
      }
    }
    for (const [key, { widget }] of earlier) if (!this.drawn.has(key)) widget.dispose();
  }

  private draw(conversation: Conversation, uri: vscode.Uri, earlier: Drawn | undefined): Drawn {
    const source = JSON.stringify(conversation);
    if (earlier?.source === source) return earlier;
    const index = Math.max(0, this.lineIn(uri, conversation) - 1);
    const range = new vscode.Range(index, 0, index, 0);
    const comments = commentsOf(conversation);
    // The Comments panel may never list a thread that was created empty.
    const widget = earlier?.widget ?? this.controller.createCommentThread(uri, range, comments);
    widget.range = range;
    widget.comments = comments;
    widget.label = labelOf(conversation);
    widget.contextValue = conversation.state;
    widget.canReply = vscode.workspace.isTrusted;
    widget.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return { widget, conversation, source };
  }

  private lineIn(uri: vscode.Uri, { workflow, line, version }: Conversation): number {
    if (version === undefined) return line;
    const content = this.store.content(workflow);
    const stored = reviewedFile(uri);
    const text = stored ? content.getText(stored.hash) : (readText(uri.fsPath) ?? '');
    return movedLine(line, content.getText(version), text);
  }
}

/** Each open diff of its file, and the file itself unless only a diff is open. */
function placesOf({ workflow, repo, path }: Conversation): vscode.Uri[] {
  const open = vscode.workspace.textDocuments.map(({ uri }) => uri);
  const diffs = open.filter((uri) => reviewedFile(uri)?.id === workflow && reviewedFile(uri)?.path === path);
  const file = projectFile(repo, path);
  const showsFile = file && (diffs.length === 0 || open.some((uri) => uri.toString() === file.toString()));
  return showsFile ? [...diffs, file] : diffs;
}

function commentsOf({ messages, drafts, finding }: Conversation): ShownComment[] {
  const comment = (author: string | undefined, text: string) => ({
    author: { name: author === undefined ? 'You' : inertLine(author) },
    body: new vscode.MarkdownString(inertMarkdown(text)),
    mode: vscode.CommentMode.Preview,
  });
  return [
    ...messages.map(({ author, text }, at) => ({
      ...comment(author, text),
      label: at === 0 ? finding?.kind.replace('_', ' ') : undefined,
    })),
    ...drafts.map(({ key, text }) => ({
      ...comment(undefined, text),
      label: 'not sent',
      contextValue: 'unsent',
      draft: key,
    })),
  ];
}

function labelOf({ finding, state, waitsFor }: Conversation): string {
  const progress = { finding: '', unsent: 'not sent', waiting: `waiting for ${waitsFor}`, answered: 'answered' }[state];
  return inertLine(dotted(finding ? 'Baton finding' : 'Comment for Baton', progress));
}
