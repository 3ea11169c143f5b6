import { PASS, hold, type Gate } from './gate';

/** Does the patch fit the real folder as it is now? */
export const merges: Gate = ({ rebased }) => {
  if (rebased.kind === 'conflict') return hold({ kind: 'conflict', conflicts: rebased.conflicts });
  if (rebased.kind === 'refused') return hold({ kind: 'cannot_land', problem: rebased.reason });
  return PASS;
};
