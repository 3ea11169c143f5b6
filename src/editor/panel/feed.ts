import type * as vscode from 'vscode';
import { actions } from '../../actions';
import { deltaOf, isSame } from '../../view/delta';
import type { Place, ToPanel } from '../../view/messages';
import type { AttemptSummary } from '../../view/unit-detail';
import type { WorkflowView } from '../../view/workflow-view';
import { messageOf } from '../../workflow/errors';
import type { PanelHost } from './panel-host';

/** An agent's output can grow while its latest step, and so the view, stays the same. */
const ACTIVITY_MS = 1000;
/** The history is read by replaying the journal, which may take one part in this many of the extension's time. */
const REPLAY_SHARE = 10;

/** Keeps one loaded page up to date. It remembers what the page has, and sends only what differs. */
export class Feed implements vscode.Disposable {
  private view?: WorkflowView;
  private unit?: ToPanel;
  private time?: { revision: number; busy: boolean; attempts: AttemptSummary[]; entries: number; restsUntil: number };
  private trouble?: string;
  private wanted?: Place;
  private sending = false;
  private timer?: NodeJS.Timeout;
  private disposed = false;

  constructor(
    private readonly host: PanelHost,
    private readonly post: (message: ToPanel) => void,
    /** Asks for another `update`. */
    private readonly wake: () => void,
  ) {}

  /** Calls made while one is at work are merged into one more. */
  async update(place: Place): Promise<void> {
    this.wanted = place;
    if (this.sending) return;
    this.sending = true;
    while (this.wanted) {
      const next = this.wanted;
      this.wanted = undefined;
      clearTimeout(this.timer);
      const trouble = await this.sendPage(next).then(() => undefined, messageOf);
      if (trouble !== this.trouble) this.send({ type: 'trouble', text: trouble });
      this.trouble = trouble;
    }
    this.sending = false;
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
  }

  private send(message: ToPanel): void {
    if (!this.disposed) this.post(message);
  }

  private wakeIn(ms: number): void {
    if (!this.disposed) this.timer = setTimeout(this.wake, ms);
  }

  private async sendPage(place: Place): Promise<void> {
    const view = await this.host.view(place.id);
    if (view?.id !== this.view?.id) this.view = this.unit = this.time = undefined;
    if (!view) return this.send({ type: 'gone' });
    if (view !== this.view) {
      const delta = this.view && deltaOf(this.view, view);
      this.send(delta ? { type: 'delta', delta } : { type: 'workflow', view });
      this.view = view;
    }
    if (place.page === 'unit' && place.unit !== undefined) await this.sendUnit(view, place.unit, place.attempt);
    if (place.page === 'timeline' && view.source === 'baton') await this.sendTime(view);
  }

  private async sendUnit({ id, source }: WorkflowView, unit: string, attempt: number | undefined): Promise<void> {
    const { engine } = this.host;
    const detail = await actions.show(engine, { id, unit });
    const output = source === 'baton' ? await actions.log(engine, { id, unit, attempt }) : undefined;
    const message: ToPanel = { type: 'unit', detail, log: output };
    if (!isSame(message, this.unit)) this.send(message);
    this.unit = message;
    if (detail.status === 'running' && detail.offers.includes('log')) this.wakeIn(ACTIVITY_MS);
  }

  private async sendTime({ id, revision, busy }: WorkflowView): Promise<void> {
    const was = this.time;
    const started = performance.now();
    if (was?.revision === revision && was.busy === busy) return;
    if (was && started < was.restsUntil) return this.wakeIn(was.restsUntil - started);

    const attempts = await actions.timeline(this.host.engine, { id });
    const entries = await actions.history(this.host.engine, { id });
    const from = was?.entries ?? 0;
    const changed = attempts.filter((attempt, index) => !isSame(attempt, was?.attempts[index]));
    this.send({ type: 'time', attempts: changed, from, history: entries.slice(from) });
    const restsUntil = started + (performance.now() - started) * REPLAY_SHARE;
    this.time = { revision, busy, attempts, entries: entries.length, restsUntil };
  }
}
