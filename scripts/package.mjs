// Packs what is in dist/ as a VSIX at the project's root. `npm run package` builds first.
import { createVSIX } from '@vscode/vsce';
import fs from 'node:fs';
import { root, vsixPath } from './lib/project.mjs';

const MAX_BYTES = 3_000_000;

try {
  await createVSIX({
    cwd: root,
    packagePath: vsixPath,
    // Every library is bundled.
    dependencies: false,
    // The manual is packed beside the README, so its links stay relative.
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  const { size } = fs.statSync(vsixPath);
  if (size > MAX_BYTES) throw new Error(`The VSIX has ${size} bytes, and the limit is ${MAX_BYTES}.`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
