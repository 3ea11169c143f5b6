// The three things that an agent delivers for a release: its files, and the unit's proof.
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../test/support/scratch';
import { cached, passes } from './release';

/** Slips are tried in the order of the source, until one fits or this many have not. */
const MOST_SLIPS_TRIED = 40;
const SLIP_LIMIT_S = 60;

export const real = (release) => ({ files: release.after, proof: release.proof });

/** The real change, with one `if` that is never taken. Undefined if the proof sees every such slip that the suite does. */
export function withSlip(release) {
  const found = cached(`${release.name}@${release.to}-slip`, (folder) =>
    writeFiles(folder, { 'slip.json': JSON.stringify(findSlip(release) ?? null) }),
  );
  const slip = JSON.parse(fs.readFileSync(path.join(found, 'slip.json'), 'utf8'));
  return slip ? { files: { ...release.after, ...slipped(release, slip) }, proof: release.proof } : undefined;
}

function slipped(release, { file, at }) {
  const text = String(release.after[file]);
  return { [file]: `${text.slice(0, at)}if (false && ${text.slice(at + 'if ('.length)}` };
}

function findSlip(release) {
  if (release.otherTests.length === 0) return undefined;
  const slips = release.sources.flatMap((file) =>
    Array.from(String(release.after[file]).matchAll(/\bif \(/g), ({ index }) => ({ file, at: index })),
  );
  const folder = release.folderWith(release.after);
  return slips.slice(0, MOST_SLIPS_TRIED).find((slip) => {
    writeFiles(folder, slipped(release, slip));
    const fits = passes(release.proof, folder, SLIP_LIMIT_S) && !passes(release.commandFor(release.otherTests), folder);
    writeFiles(folder, { [slip.file]: release.after[slip.file] });
    return fits;
  });
}

/**
 * The real change, whose proof is a new test that loads the package and looks for the longest new line in its source.
 * That test fails on the old code and passes on the new, and checks nothing that the code does.
 */
export function withHollowTest(release) {
  const newLines = release.sources.flatMap((file) => {
    const old = String(release.before[file] ?? '');
    const lines = String(release.after[file]).split('\n');
    return lines
      .map((line) => ({ file, line: line.trim() }))
      .filter(({ line }) => /^[^/*]/.test(line) && !old.includes(line));
  });
  const [{ file, line }] = newLines.sort((a, b) => b.line.length - a.line.length);
  const source = `require('fs').readFileSync(${JSON.stringify(file)}, 'utf8')`;
  const test = release.runner.test(`require('..'); require('assert').ok(${source}.includes(${JSON.stringify(line)}))`);
  const name = `${path.dirname(release.tests)}/hollow.js`;
  return { files: { ...release.after, [name]: test }, proof: release.commandFor([name]) };
}
