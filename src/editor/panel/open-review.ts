import type { Reply } from '../../runner/engine';
import type { ApprovalView } from '../../view/approval-view';
import type { Review, RunOptions } from '../../view/messages';
import { messageOf } from '../../workflow/errors';

export type Revise = (options: RunOptions) => Promise<ApprovalView>;

// Counted across reviews, so that a late yes to one cannot approve the next.
let editions = 0;

/** A plan on the screen, until the user says yes or no. */
export class OpenReview {
  shown: Review;
  private requests = 0;

  constructor(
    view: ApprovalView,
    private readonly preview: Revise,
    readonly settle: (reply: Reply) => void,
  ) {
    this.shown = { view, edition: ++editions };
  }

  /** Of several changes in flight, the last one asked for stands. */
  async revise(options: RunOptions): Promise<void> {
    const request = ++this.requests;
    const outcome = await this.preview(options).then(
      (view) => ({ view }),
      (error: unknown) => ({ view: this.shown.view, error: messageOf(error) }),
    );
    if (request === this.requests) this.shown = { ...outcome, edition: ++editions };
  }

  accepts(edition: number): boolean {
    return edition === this.shown.edition && this.shown.view.problems.length === 0;
  }
}
