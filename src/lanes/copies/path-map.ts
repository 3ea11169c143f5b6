import { depthOf } from '../disk/paths';
import type { IgnoredAt } from '../ignore/rules';
import type { PathRewriter } from './path-rewriter';

/** Carries contents and link targets from the project into a lane. */
export interface PathMap {
  contentToLane(bytes: Buffer, path: string, ignored: IgnoredAt): Buffer;
  linkToLane(target: string): string;
}

/** For a folder that programs see at the project's own path. */
export const SAME_PATHS: PathMap = {
  contentToLane: (bytes) => bytes,
  linkToLane: (target) => target,
};

/** For a copy: nothing in it may lead to the real folder. */
export function rewrittenPaths(toLane: PathRewriter, toProject: PathRewriter): PathMap {
  return {
    contentToLane(bytes, path, ignored) {
      if (ignored) return toLane.bytesThroughLinks(bytes, ignored === depthOf(path));
      // A source file can be part of a patch, so it is rewritten only if that can be undone exactly.
      const rewritten = toLane.urls(bytes);
      return rewritten === bytes || toProject.bytes(rewritten).equals(bytes) ? rewritten : bytes;
    },
    linkToLane: (target) => toLane.file(target),
  };
}
