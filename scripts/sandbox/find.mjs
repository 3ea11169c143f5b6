// Finds or fetches a bubblewrap that can mount overlays, for the tests of sealed lanes.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import which from 'which';
import { cache, installFromConda } from '../lib/conda.mjs';

const VERSION = '0.11';

const hasOverlays = (program) => spawnSync(program, ['--help'], { encoding: 'utf8' }).stdout?.includes('--overlay');

/** Undefined where lanes cannot be sealed. */
export function findBubblewrap() {
  if (process.platform !== 'linux') return undefined;
  const installed = which.sync('bwrap', { nothrow: true });
  if (installed && hasOverlays(installed)) return installed;
  const prefix = path.join(cache, `bubblewrap-${VERSION}`);
  if (installFromConda(prefix, [`bubblewrap=${VERSION}`])) return path.join(prefix, 'bin', 'bwrap');
  throw new Error(`The tests need bubblewrap ${VERSION}. Put it on PATH, or put micromamba there to have it fetched.`);
}
