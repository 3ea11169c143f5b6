// npm runs this before it packs the project, and when it installs it from a git URL.
//
// For `npm install --global GIT_URL`, npm passes --global on to its own set-up of the temporary clone. So the clone
// gets no build tools, and the folder that Baton is about to be unpacked into becomes a link to the clone, which npm
// then deletes. Both are put right here.
import fs from 'node:fs';
import path from 'node:path';
import { installDependencies, manifest, root, runNode } from './lib/project.mjs';

function unlinkTemporaryClone() {
  // The second is set only while npm prepares a clone, so `npm link` keeps its link.
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: cloning } = process.env;
  if (!prefix || !cloning) return;
  const target = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', manifest.name);
  if (!fs.existsSync(target) || !fs.lstatSync(target).isSymbolicLink() || fs.realpathSync(target) !== root) return;
  fs.unlinkSync(target);
  fs.mkdirSync(target);
}

if (!installDependencies() || !runNode(['scripts/build.mjs'])) process.exit(1);
unlinkTemporaryClone();
