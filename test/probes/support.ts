import { analysePatch } from '../../src/probes/analysis';
import { ContentStore } from '../../src/store/content';
import { dist } from '../support/project';
import { scratch } from '../support/scratch';

export const content = new ContentStore(scratch());

const stateOf = (text) => (text === null ? null : { kind: 'file', hash: content.put(text), mode: 0o644 });

/** Analyses `{ path: [before, after] }`, where null is an absent file. */
export function analyse(files, intent) {
  const patch = Object.entries(files).map(([path, [before, after]]) => ({
    path,
    before: stateOf(before),
    after: stateOf(after),
  }));
  return analysePatch(patch, { content, wasmFolder: dist, intent });
}

/** The files as a patch leaves them. */
export const textsAfter = (patch) =>
  Object.fromEntries(patch.map(({ path, after }) => [path, after && content.getText(after.hash)]));
