// Jest and Vitest are too large to install for this. Their stand-ins print the arguments that they get, and write the
// reports that Jest 30.5 and Vitest 4.1 wrote when they got those arguments.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { runCheck } from '../../src/checks/run-check';
import { scratch } from '../support/scratch';
import { siteAt } from './site';

const STAND_IN = `const fs = require('node:fs');
const args = process.argv.slice(2);
const file = args.find((arg) => arg.startsWith('--outputFile'))?.replace(/^[^=]*=/, '');
if (file) fs.copyFileSync('report.json', file);
console.log(args.map((arg) => arg.replace(/(?<=^--outputFile.*?=).*/, 'FILE')).join(' '), process.env.NODE_OPTIONS ?? '');
process.exitCode = 1;`;

async function check(tool, flags) {
  const script = `node_modules/${tool}/bin.js`;
  const root = fs.realpathSync(scratch({ [script]: STAND_IN }));
  const report = fs.readFileSync(path.join(__dirname, 'outputs', `${tool}-report.txt`), 'utf8');
  fs.writeFileSync(path.join(root, 'report.json'), report.replaceAll('/project', root.replaceAll('\\', '/')));
  return runCheck(`node ${script} ${flags}`, siteAt(root));
}

describe('Asking a test runner for its report', () => {
  const ASKED = [
    ['jest', '--bail 2 -- cart', '--bail=0 --json --outputFile=FILE -- cart'],
    ['vitest', 'run --bail=1', 'run --bail=0 --reporter=default --reporter=json --outputFile.json=FILE'],
    ['vitest', '--reporter=dot', '--reporter=dot --bail=0 --reporter=json --outputFile.json=FILE'],
  ];
  for (const [tool, typed, given] of ASKED) {
    it(`names each test of \`${tool} ${typed}\`, and each file that does not load`, async () => {
      const { output, report } = await check(tool, typed);
      assert.equal(output.trim(), given);
      assert.deepEqual(
        report.tests.map(({ file, name, outcome }) => `${file}: ${name} ${outcome}`),
        ['is long broken failed', 'totals passed', 'ships skipped'].map((test) => `test/cart.test.js: cart > ${test}`),
      );
      assert.deepEqual(
        report.unloaded.map(({ name }) => name),
        ['test/broken.test.js'],
      );
    });
  }

  it('leaves a project its own report', async () => {
    assert.equal((await check('jest', '--json --bail')).output.trim(), '--json --bail');
  });
});
