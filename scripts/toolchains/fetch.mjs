// Finds or installs the toolchains that the tests drive.
import { run } from '../lib/project.mjs';
import { findSandboxTools, findToolchains } from './find.mjs';

try {
  findSandboxTools();
  const env = { ...process.env, ...findToolchains() };
  // Building any package's tests fills Go's cache with what all tests need.
  if (!run('go', ['test', '-run=^$', 'container/ring'], { env })) process.exitCode = 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
