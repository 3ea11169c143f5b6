import fs from 'node:fs';
import path from 'node:path';
import { compareRuns } from '../../src/checks/comparing/compare';
import { runCheck } from '../../src/checks/run-check';
import { runCommand } from '../../src/process/command';
import { scratch, writeFiles } from '../support/scratch';

/** A folder in which checks run for real. The folder of reports has a space in its name, as a user's may. */
export function siteAt(root, variables = {}) {
  const env = { PATH: process.env.PATH, HOME: scratch(), ...variables };
  return {
    path: root,
    seenAt: root,
    fileOf: (file) => path.join(root, file),
    env,
    reports: path.join(scratch(), 'the reports'),
    execute: (command, execution) => runCommand(command, { ...execution, cwd: root, timeoutMs: 50_000, tag: 'checks' }),
  };
}

/** Runs a check as the project is. The function that it gives tries a change, where `null` removes a file. */
export async function checking(command, site) {
  const before = await runCheck(command, site);
  const read = (file) => {
    const full = path.join(site.path, file);
    return fs.existsSync(full) ? fs.readFileSync(full, 'utf8') : undefined;
  };
  const put = (file, text) =>
    typeof text === 'string' ? writeFiles(site.path, { [file]: text }) : fs.rmSync(path.join(site.path, file));
  return async (files) => {
    const paths = Object.keys(files);
    const originals = paths.map(read);
    for (const file of paths) put(file, Array.isArray(files[file]) ? read(file).replace(...files[file]) : files[file]);
    const comparison = compareRuns(before, await runCheck(command, site), { paths, read });
    paths.forEach((file, index) => put(file, originals[index]));
    return comparison;
  };
}

/** A comparison in a few words: its failures, its doubt, or `no_worse`. */
export function gist(comparison) {
  if (comparison.verdict !== 'worse') return comparison.doubt ?? comparison.verdict;
  return comparison.failures.map(({ kind, name, line }) => `${kind} ${name}${line ? ` @${line}` : ''}`).join('; ');
}
