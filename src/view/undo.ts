import { listed } from '../workflow/words';

/** For an Undo that found nothing to take out. */
export const alreadyGoneText = (units: string[]) =>
  `Marked ${listed(units)} as undone. Your folder no longer had that work, so no file changed. ` +
  'If you committed it on another branch, it is still there.';
