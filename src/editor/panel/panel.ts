import * as vscode from 'vscode';
import { actions } from '../../actions';
import type { Reply } from '../../runner/engine';
import type { ApprovalView } from '../../view/approval-view';
import {
  fromPanelSchema,
  savedStateSchema,
  type FromPanel,
  type Place,
  type ReviewKind,
  type ToPanel,
} from '../../view/messages';
import { messageOf } from '../../workflow/errors';
import { clip, oneLine } from '../../workflow/words';
import { Feed } from './feed';
import { OpenReview, type Revise } from './open-review';
import { loadPage } from './page';
import type { PanelHost, Target } from './panel-host';

const VIEW_TYPE = 'baton.panel';
/** The tree answers a selection by reporting it as its own, when a held arrow key may be several units further on. */
const ECHO_MS = 1000;

/** A tab that was in the background at a reload has no panel yet, and would stay beside a new one. */
function closeUnrestoredTabs(): void {
  const { tabGroups } = vscode.window;
  const tabs = tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputWebview && input.viewType.endsWith(VIEW_TYPE));
  // It fails only for a tab that has been closed meanwhile.
  if (tabs.length > 0) Promise.resolve(tabGroups.close(tabs, true)).catch(() => {});
}

/** The one editor tab that shows a workflow: its graph, a unit, its timeline, or its plan for review. */
export class WorkflowPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private place?: Place;
  /** There from when the page says that it is ready. */
  private feed?: Feed;
  private review?: OpenReview;
  private readonly awaitingReview: (() => void)[] = [];
  private readonly selectedAt = new Map<string, number>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly host: PanelHost,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state) => Promise.resolve(this.restore(panel, state)),
      }),
      host.onDidChange((id) => id === this.place?.id && this.refresh()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.post({ type: 'trust', trusted: true })),
    );
  }

  showGraph(id: string, unit?: string): void {
    this.open({ id, page: 'graph', unit: unit ?? this.selectionIn(id) });
  }

  showUnit(id: string, unit: string): void {
    this.open({ id, page: 'unit', unit });
  }

  showTimeline(id: string): void {
    this.open({ id, page: 'timeline', unit: this.selectionIn(id) });
  }

  isInFront(id: string): boolean {
    return this.place?.id === id && this.panel?.active === true;
  }

  /** Follows the tree's selection. It opens nothing, and never takes a plan under review off the screen. */
  select({ id, unit }: Target): void {
    const { place } = this;
    if (!place || (this.review && id !== place.id)) return;
    if (id === place.id && (unit === undefined || unit === place.unit)) return;
    const isEcho = id === place.id && Date.now() - (this.selectedAt.get(unit ?? '') ?? 0) < ECHO_MS;
    if (isEcho && this.selectedAt.delete(unit ?? '')) return;
    this.go({ id, unit, page: place.page === 'unit' && unit === undefined ? 'graph' : place.page });
  }

  /** Resolves when a plan is next put up for review. */
  nextReview(): Promise<void> {
    return new Promise((resolve) => this.awaitingReview.push(resolve));
  }

  /** Resolves with the user's answer. It records nothing. */
  reviewPlan(view: ApprovalView, revise: Revise): Promise<Reply> {
    this.endReview();
    for (const resolve of this.awaitingReview.splice(0)) resolve();
    return new Promise((resolve) => {
      this.review = new OpenReview(view, revise, resolve);
      this.postReview();
      this.open({ id: view.id, page: 'review', unit: this.selectionIn(view.id) });
    });
  }

  /** The tab is left to VS Code, which brings it back after a reload. */
  dispose(): void {
    this.subscriptions.dispose();
    this.detach();
  }

  private selectionIn(id: string): string | undefined {
    return this.place?.id === id ? this.place.unit : undefined;
  }

  private open(place: Place): void {
    if (this.panel) this.panel.reveal();
    else {
      closeUnrestoredTabs();
      // A large layout takes a second, which a look at a diff should not cost again.
      const options = { retainContextWhenHidden: true };
      this.attach(vscode.window.createWebviewPanel(VIEW_TYPE, 'Baton', vscode.ViewColumn.Active, options));
    }
    this.go(place);
  }

  private restore(panel: vscode.WebviewPanel, state: unknown): void {
    const { place, review } = savedStateSchema.safeParse(state).data ?? {};
    // A tab in the background is restored only when it is first shown, and by then there may be another.
    if (!place || this.panel) return void panel.dispose();
    this.attach(panel);
    this.go(place.page === 'review' ? { ...place, page: 'graph' } : place);
    if (review && vscode.workspace.isTrusted) void this.reviewAgain(place.id, review);
  }

  /** The command that waited for a yes ended with its window, so the terms are worked out anew. */
  private async reviewAgain(id: string, kind: ReviewKind): Promise<void> {
    const view = await this.host.view(id);
    if (view?.needs.some(({ offers }) => offers.includes('approve'))) await this.host.reviewAgain(id, kind);
  }

  private attach(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = new vscode.ThemeIcon('type-hierarchy-sub');
    // A panel disposes of its own listeners.
    panel.onDidDispose(() => this.detach());
    panel.onDidChangeViewState(() => this.refresh());
    panel.webview.onDidReceiveMessage((data: unknown) => {
      const message = fromPanelSchema.safeParse(data).data;
      // Shown in the page, since a notification would turn a path's Markdown into a link.
      if (message) this.receive(message).catch((error) => this.post({ type: 'failure', text: messageOf(error) }));
    });
    loadPage(panel.webview, this.context.extensionUri);
  }

  private detach(): void {
    this.feed?.dispose();
    this.panel = this.place = this.feed = undefined;
    this.endReview();
  }

  private go(place: Place): void {
    if (this.review && this.review.shown.view.id !== place.id) this.endReview();
    this.place = place;
    this.post({ type: 'show', place });
    this.refresh();
  }

  private post(message: ToPanel): void {
    if (!this.panel || !this.feed) return;
    if (message.type === 'workflow') this.panel.title = clip(oneLine(message.view.title), 40);
    void this.panel.webview.postMessage(message);
  }

  private refresh(): void {
    if (this.panel?.visible && this.place) void this.feed?.update(this.place);
  }

  private postReview(): void {
    this.post({ type: 'review', review: this.review?.shown });
  }

  private endReview(reply: Reply = { answer: 'later' }): void {
    if (!this.review) return;
    this.review.settle(reply);
    this.review = undefined;
    if (this.place?.page === 'review') this.go({ ...this.place, page: 'graph' });
    this.postReview();
  }

  /** The page has loaded, for the first time or again, and has nothing. */
  private greet(place: Place): void {
    this.feed?.dispose();
    this.feed = new Feed(
      this.host,
      (message) => this.post(message),
      () => this.refresh(),
    );
    this.post({ type: 'trust', trusted: vscode.workspace.isTrusted });
    this.postReview();
    this.go(place);
  }

  private async receive(message: FromPanel): Promise<void> {
    const { host, place, review } = this;
    if (!place) return;
    switch (message.type) {
      case 'ready':
        return this.greet(place);
      case 'moved': {
        const { id, unit } = message.place;
        if (id !== place.id) return;
        this.place = message.place;
        if (unit !== undefined && unit !== place.unit) {
          this.selectedAt.set(unit, Date.now());
          host.select({ id, unit });
        }
        return this.refresh();
      }
      case 'perform': {
        const { offer, id, unit, decision } = message;
        const attempt = place.page === 'unit' && place.unit === unit ? place.attempt : undefined;
        return host.perform(offer, { id, unit, decision, attempt });
      }
      case 'open':
        return host.openFile(message.id, message.path, message.line);
      case 'tick':
        if (vscode.workspace.isTrusted) await actions.tick(host.engine, message);
        return;
      case 'revise':
        await review?.revise(message.options);
        return this.postReview();
      case 'approve':
        if (review?.accepts(message.edition) && vscode.workspace.isTrusted)
          this.endReview({ answer: 'yes', view: review.shown.view });
        return;
      case 'decline':
        return this.endReview({ answer: 'no' });
    }
  }
}
