import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { planFile, scriptFor, shopFolder } from '../../example/script.mjs';
import { jsonObjectsIn } from '../../src/playbook/json-objects';
import { isWriter } from '../../src/workflow/plan';
import { planSchema } from '../../src/workflow/plan-schema';
import { ROLES } from '../../src/workflow/roles';
import { planProblems } from '../../src/workflow/validate';
import { scratch, writeFiles } from '../support/scratch';

const written = JSON.parse(fs.readFileSync(planFile, 'utf8'));
const plan = planSchema.parse(written);

const exitCode = (command, cwd) => spawnSync(command, { cwd, shell: true }).status;

/** A copy of the shop with the work of these units, and of everything that they depend on. */
function shopAfter(ids) {
  const folder = scratch();
  fs.cpSync(shopFolder, folder, { recursive: true });
  const apply = (id) => {
    plan.units.find(({ unit }) => unit === id).depends_on.forEach(apply);
    writeFiles(folder, scriptFor(id).files);
  };
  ids.forEach(apply);
  return folder;
}

function runAgent(cwd, unit, role) {
  const env = { ...process.env, BATON_UNIT: unit, BATON_ROLE: role, BATON_EXAMPLE_PACE: '0' };
  const agent = path.join(shopFolder, '../scripted-agent.mjs');
  const { status, stdout, stderr } = spawnSync(process.execPath, [agent], {
    cwd,
    env,
    input: 'A brief',
    encoding: 'utf8',
  });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^Scripted agent/);
  const [result] = jsonObjectsIn(stdout);
  return result;
}

describe('the example', () => {
  it('has a valid plan that uses every role and serves every requirement', () => {
    assert.deepEqual(planProblems(plan), []);
    assert.deepEqual(new Set(plan.units.map(({ role }) => role)), new Set(ROLES));
    const served = new Set(plan.units.flatMap(({ requirements }) => requirements));
    assert.deepEqual(served, new Set(plan.requirements.map(({ id }) => id)));
  });

  it("passes the shop's own tests before and after the whole plan", () => {
    assert.equal(exitCode('node --test', shopAfter([])), 0);
    assert.equal(exitCode('node --test', shopAfter(plan.units.map(({ unit }) => unit))), 0);
  });

  it("has a first try that its unit's proof accepts, and that the shop's own tests refuse", () => {
    const folder = writeFiles(shopAfter(['commands']), scriptFor('commands', { isFirstTry: true }).files);
    assert.equal(exitCode(plan.units.find(({ unit }) => unit === 'commands').proof.positive, folder), 0);
    assert.equal(exitCode('node --test', folder), 1);
  });

  it('has a checkout guard that notices a changed price', () => {
    const folder = shopAfter(['commands']);
    const file = path.join(folder, 'src/checkout.js');
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('5000', '6000'));
    assert.equal(exitCode(plan.units.find(({ unit }) => unit === 'commands').proof.positive, folder), 1);
  });

  for (const { unit, role, scope, proof, depends_on } of plan.units.filter(isWriter)) {
    it(`has a proof for "${unit}" that fails before the work and holds after it`, () => {
      const folder = shopAfter(depends_on);
      assert.equal(exitCode(proof.positive, folder), 1);

      const tests = Object.entries(scriptFor(unit).files).filter(([file]) => file.startsWith('test/'));
      if (tests.length < scope.length) {
        const testsAlone = writeFiles(shopAfter(depends_on), Object.fromEntries(tests));
        assert.equal(exitCode(proof.positive, testsAlone), 1, 'The tests pass without the source.');
      }

      assert.deepEqual(runAgent(folder, unit, role).files_changed, scope);
      assert.equal(exitCode(proof.positive, folder), 0);
      if (proof.negative) assert.equal(exitCode(proof.negative, folder), 1);
    });
  }

  for (const { unit, role, depends_on } of plan.units.filter((unit) => !isWriter(unit))) {
    it(`cites, in "${unit}", lines that hold the code it quotes`, () => {
      const folder = shopAfter(depends_on);
      const { evidence = [], findings = [] } = runAgent(folder, unit, role);
      const citations = [...evidence, ...findings.map(({ path, line, text }) => `${path}:${line} ${text}`)];
      assert.ok(citations.length > 0);
      for (const citation of citations) {
        const [, file, line, quoted] = /^(\S+):(\d+) [^`]*`([^`]+)`/.exec(citation);
        assert.ok(fs.readFileSync(path.join(folder, file), 'utf8').split('\n')[line - 1].includes(quoted), citation);
      }
    });
  }

  it('answers a planning request with its plan', () => {
    assert.deepEqual(runAgent(scratch(), 'plan', 'planner'), written);
  });

  it('reports a unit that is not in the script as blocked', () => {
    assert.equal(runAgent(scratch(), 'wish-lists', 'implementer').status, 'blocked');
  });
});
