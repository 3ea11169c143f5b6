import { reasonText } from '../../view/reasons';
import { Refusal } from '../../workflow/errors';
import type { Reason } from '../../workflow/reasons';

/** Found while an attempt is prepared: its agent could not succeed, so it is not called. */
export class Obstructed extends Refusal {
  constructor(readonly reason: Reason) {
    super(reasonText(reason));
  }
}
