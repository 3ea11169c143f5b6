import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'baton-test-')));
process.once('exit', () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** Writes `{ 'a/b.txt': 'content' }` under a folder. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

/** A new folder holding these files, removed when the tests end. */
export function scratch(files = {}) {
  return writeFiles(fs.mkdtempSync(path.join(root, 'x')), files);
}
