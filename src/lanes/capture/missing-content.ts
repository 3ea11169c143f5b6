import type { ContentStore } from '../../store/content';
import type { FileState } from '../../workflow/patch';
import { hashBytes } from '../disk/files';

/** It is binary and equal to no real file, so a change that starts from it can only conflict. */
const STAND_IN = '\0Baton does not have this version of the file.\n';
const STAND_IN_HASH = hashBytes(STAND_IN);

/** Stands for a file whose content was lost, or too large to keep. */
export function missingContent(mode: number, content: ContentStore): FileState {
  return { kind: 'file', hash: content.put(STAND_IN), mode };
}

export function isContentMissing(state: FileState | null): boolean {
  return state?.kind === 'file' && state.hash === STAND_IN_HASH;
}
