// `npm test` sets up, checks and tests everything. `npm test -- test/lanes` builds, then runs only that part.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { hasDisplay, installDependencies, readJson, root, runNode, vsixPath } from './lib/project.mjs';

const EDITOR_SUITES = ['test/editor/', 'test/platforms/electron'].map((start) => path.join(root, start));

let passed = 0;
let failed = 0;
let skipped = 0;
const failedSteps = [];

function step(title, action) {
  console.log(`\n== ${title}`);
  const succeeded = action();
  if (!succeeded) {
    failed++;
    failedSteps.push(title);
  }
  return succeeded;
}

/** Runs a package's program without the shell that its launcher in node_modules/.bin needs on Windows. */
function tool(name, program, args, options) {
  const { bin } = readJson(`node_modules/${name}/package.json`);
  return runNode([path.join('node_modules', name, bin[program] ?? bin), ...args], options);
}

function mocha(files, args) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-tally-'));
  const tally = path.join(folder, 'tally.json');
  try {
    const options = ['--reporter=./scripts/lib/tally-reporter.cjs', '--forbid-only', '--exit', ...args];
    const relative = files.map((file) => path.relative(root, file));
    const succeeded = tool('mocha', 'mocha', [...options, ...relative], {
      env: { ...process.env, BATON_TEST_TALLY: tally },
    });
    if (!fs.existsSync(tally)) return false;
    const { passes, failures, pending } = readJson(tally);
    passed += passes;
    failed += failures;
    skipped += pending;
    // Failed tests are counted above. The step itself fails only if Mocha broke in some other way.
    return succeeded || failures > 0;
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function testFilesIn(part) {
  const target = path.resolve(root, part);
  if (!fs.existsSync(target)) return [];
  if (!fs.statSync(target).isDirectory()) return [target];
  const inside = fs.readdirSync(target, { recursive: true, encoding: 'utf8' }).sort();
  return inside.map((name) => path.join(target, name)).filter((file) => file.endsWith('.test.ts'));
}

const usesToolchains = (file) => fs.readFileSync(file, 'utf8').includes('support/toolchains');

function runAll(parts) {
  const empty = parts.find((part) => testFilesIn(part).length === 0);
  if (empty) return step(`Find tests in ${empty}`, () => false);
  if (!step('Dependencies', installDependencies)) return;

  if (parts.length === 0) {
    step('Lint', () => tool('oxlint', 'oxlint', ['--type-aware', '--deny-warnings']));
    step('Types', () => tool('typescript', 'tsc', []));
    step('Webview types', () => tool('typescript', 'tsc', ['--project', 'src/webview']));
    step('Format', () => tool('prettier', 'prettier', ['--check', '--log-level=warn', '.']));
  }
  step('Build', () => runNode(['scripts/build.mjs']));

  const files = [...new Set((parts.length > 0 ? parts : ['test']).flatMap(testFilesIn))];
  const inEditor = files.filter((file) => EDITOR_SUITES.some((start) => file.startsWith(start)));
  const others = files.filter((file) => !inEditor.includes(file));
  if (parts.length === 0 || inEditor.length > 0) {
    // A package from an earlier run must not stand in for one that fails to build.
    fs.rmSync(vsixPath, { force: true });
    step('Package', () => runNode(['scripts/package.mjs']));
    // Done here so that no test spends its time limit on a download, and no two install at once.
    step('Editor and browser', () => runNode(['scripts/editor/fetch.mjs']));
  }

  step('Bubblewrap', () => runNode(['scripts/sandbox/fetch.mjs']));
  if (others.some(usesToolchains)) step('Python, Go and Rust', () => runNode(['scripts/toolchains/fetch.mjs']));

  const sideBySide = ['--parallel', `--jobs=${Math.min(os.availableParallelism(), 4)}`];
  // The longest start first, so that no core is idle at the end.
  const largestFirst = (some) => some.toSorted((a, b) => fs.statSync(b).size - fs.statSync(a).size);
  // Windows on one display would take the focus and the clipboard from each other.
  const [alone, together] = hasDisplay()
    ? [inEditor, others]
    : [[], [...largestFirst(inEditor), ...largestFirst(others)]];
  if (together.length > 0) step('Tests', () => mocha(together, sideBySide));
  if (alone.length > 0) step('Editor tests', () => mocha(alone, []));
}

runAll(process.argv.slice(2));
if (failedSteps.length > 0) console.log(`\nFailed steps: ${failedSteps.join(', ')}`);
console.log(`\n${passed} passed, ${failed} failed, ${skipped} skipped`);
process.exitCode = failed > 0 ? 1 : 0;
