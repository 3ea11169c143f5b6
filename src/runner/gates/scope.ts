import { isWriter } from '../../workflow/plan';
import { PASS, hold, type Gate } from './gate';

/** Did the work keep to the unit's scope? Accept settles this by widening the scope or by leaving files out. */
export const staysInScope: Gate = ({ spec, attempt, changes: { patch, outside, strays } }) => {
  // What an evidence-only unit does in a lane goes nowhere.
  if (!isWriter(spec) && attempt.place.kind !== 'in_place') return PASS;
  const paths = [...outside, ...strays].map((change) => change.path);
  if (outside.length > 0) return hold({ kind: 'out_of_scope', paths });
  if (isWriter(spec) && patch.length === 0 && strays.length > 0) return hold({ kind: 'only_new_files_outside', paths });
  return PASS;
};
