import { InputError } from '../../workflow/errors';
import { scopeMatcher } from '../../workflow/scope';
import { listed } from '../../workflow/words';

/** For paths that are to be left out of some work. With a typo, the very file would land that was to stay out. */
export function refuseUnchangedPaths(deed: 'accepted' | 'finished', entries: string[], changes: { path: string }[]) {
  const changed = changes.map(({ path }) => path);
  const unmatched = entries.filter((entry) => !changed.some(scopeMatcher([entry])));
  if (unmatched.length === 0) return;
  throw new InputError(
    `Nothing was ${deed}: the work does not change ${listed(unmatched)}. ` +
      `Give paths from the project's top folder. It changes ${listed(changed, 10) || 'no file'}.`,
  );
}
