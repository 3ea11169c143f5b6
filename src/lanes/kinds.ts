// Everything in which a sealed lane differs from a copy.
import nodePath from 'node:path';
import type { Sandbox, Seal } from '../workflow/sandbox';
import { laneEnvironment } from './copies/environment';
import { rewrittenPaths, SAME_PATHS, type PathMap } from './copies/path-map';
import { PathRewriter } from './copies/path-rewriter';
import { isAtOrUnder } from './disk/paths';
import type { Repository } from './git/repository';
import type { Access } from './sandbox/access';
import { bubblewrap } from './sandbox/bubblewrap';
import { sealedEnvironment } from './sandbox/environment';
import type { Layers } from './sandbox/layers';
import { homeFolders } from './sandbox/outside';
import { seatbelt } from './sandbox/seatbelt';
import type { Mount, Mounts } from './snapshot/inventory';
import type { Site } from './sync/scan';

export interface LaneKind {
  name: 'sealed' | 'copy';
  /** The lane's path, as programs see it. */
  seenAt: string;
  paths: PathMap;
  /** How ignored folders can be had without a copy: large ones copy-on-write, and those too large to copy read-only. */
  mounts: readonly Mount[];
  /** Build outputs name the project's path, so they are as good here as in the real folder, and sources keep their age. */
  trustsOutputs: boolean;
  env(base: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  wrapper(access: Access, env: NodeJS.ProcessEnv, state: { mounts: Mounts; repository?: Repository }): string[];
}

export interface LanePlaces {
  real: Site;
  /** The folder that holds the lane and what belongs to it. */
  home: string;
  path: string;
  layers: Layers;
  store: string;
}

export function laneKind(sandbox: Sandbox, places: LanePlaces): LaneKind {
  return sandbox.kind === 'sealed' ? sealedKind(sandbox, places) : copyKind(sandbox.kind === 'confined', places);
}

function sealedKind(seal: Seal, { real: { root }, path, layers, store }: LanePlaces): LaneKind {
  return {
    name: 'sealed',
    seenAt: root,
    paths: SAME_PATHS,
    mounts: seal.overlays ? ['overlay', 'read_only'] : ['read_only'],
    trustsOutputs: true,
    env: (base) => sealedEnvironment(base, root),
    wrapper(access, env, { mounts, repository }) {
      const enclosing = enclosingFolders(root, repository, env);
      const own = access.for === 'command' && access.alongside ? layers.separate() : layers;
      const wrapper = bubblewrap(seal, { root, lane: path, layers: own, mounts, enclosing, store }, access, env);
      // Git must not find a repository further up that the seal does not cover.
      const ceiling = ['--setenv', 'GIT_CEILING_DIRECTORIES', nodePath.dirname(root)];
      return enclosing.length > 0 ? wrapper : wrapper.toSpliced(1, 0, ...ceiling);
    },
  };
}

/** A repository that holds the home folder is left out: an agent's sign-in lies there. */
export function enclosingFolders(root: string, repository: Repository | undefined, env: NodeJS.ProcessEnv): string[] {
  if (!repository || repository.top === root) return [];
  const { top, commonFolder } = repository;
  if (top === '/' || homeFolders(env).some((home) => isAtOrUnder(home, top))) return [];
  return isAtOrUnder(commonFolder, top) ? [top] : [top, commonFolder];
}

function copyKind(isConfined: boolean, { real, home, path }: LanePlaces): LaneKind {
  const toLane = new PathRewriter(real.root, path, real.excluded && nodePath.join(real.root, real.excluded));
  return {
    name: 'copy',
    seenAt: path,
    paths: rewrittenPaths(toLane, new PathRewriter(path, real.root)),
    mounts: [],
    trustsOutputs: false,
    env: (base) => laneEnvironment(base, path, toLane, `${path}.cargo`),
    wrapper: (access, env) => (isConfined && access.for === 'command' ? seatbelt(real.root, home, access, env) : []),
  };
}
