// Lands a stored patch, and kills itself at the given rename in the project, or else when asked to commit.
import fs from 'node:fs';
import { land } from '../../src/lanes/landing/landing';
import { Project } from '../../src/lanes/project';
import { ContentStore } from '../../src/store/content';

const [root, folder, contentFolder, hash, fatal] = process.argv.slice(2);
const die = async () => void process.kill(process.pid, 'SIGKILL');
const { renameSync } = fs;
let renames = 0;
fs.renameSync = (from, to) => {
  if (String(to).startsWith(`${root}/`) && renames++ === Number(fatal)) void die();
  renameSync(from, to);
};
const content = new ContentStore(contentFolder);
void land(new Project(root, folder), content.getPatch({ hash, files: [] }), content, { id: 'first', commit: die });
