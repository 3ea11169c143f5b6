import fs from 'node:fs';
import path from 'node:path';
import { findBubblewrap } from '../../scripts/sandbox/find.mjs';
import { scratch } from './scratch';

/** Undefined off Linux. */
export const bwrap = findBubblewrap();

const folder = scratch();
if (bwrap) fs.symlinkSync(bwrap, path.join(folder, 'bwrap'));

/** A PATH on which Baton finds bubblewrap, and nothing else that was installed with it. */
export const withBubblewrap = (PATH = process.env.PATH) => [folder, PATH].join(path.delimiter);
