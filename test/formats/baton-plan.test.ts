import assert from 'node:assert/strict';
import fc from 'fast-check';
import * as yaml from 'yaml';
import * as z from 'zod';
import { parsePlanValue, parseUnitsValue } from '../../src/formats/baton-plan';
import { readJsonFile } from '../../src/formats/json-file';
import { planJsonSchema } from '../../src/formats/plan-json-schema';
import { lines, read, refusal } from './support';

const unit = (id, more = {}) => ({ unit: id, goal: 'Do it', acceptance: 'Done', ...more });
const plan = (...units) => ({ title: 'Plan', units });
const yamlUnit = (...more) =>
  lines('title: Plan', 'units:', '  - unit: a', '    goal: g', '    acceptance: a', ...more);

describe('A Baton plan', () => {
  it('reads the same with a BOM, CRLF, comments, trailing commas, backslashes and numbers as ids', () => {
    const clean = read(plan(unit('1.10', { scope: ['src/a'] }), unit('2', { depends_on: ['1.10'] })));
    const typed = String.raw`// The plan
      { "title": "Plan", "units": [ /* first */
        { "unit": 1.10, "goal": "Do it", "acceptance": "Done", "scope": ".\\src\\a\\", "proof": null },
        { "unit": 2, "goal": "Do it", "acceptance": ["Done",], "depends_on": 1.10, },
      ], }`;
    assert.deepEqual(read(`\uFEFF${typed.replaceAll('\n', '\r\n')}`, 'notes.txt').draft, clean.draft);
    assert.deepEqual(read(yaml.stringify(clean.draft), 'no-extension').draft, clean.draft);
    assert.deepEqual(read(`\`\`\`yaml\n${yaml.stringify(clean.draft)}\`\`\`\n`, 'pasted.yaml').draft, clean.draft);
  });

  it('keeps YAML scalars as typed, and amounts as numbers', () => {
    const text = yamlUnit(
      '    depends_on: [007, 1.10]',
      '    proof: { positive: true, negative: false }',
      '    ambiguity: { acceptance: 1 }',
      '  - &base { unit: 007, goal: 42, acceptance: no, priority: 1.50 }',
      '  - { <<: *base, unit: 1.10 }',
    );
    const { units } = read(text, 'a.baton.yaml');
    assert.deepEqual(units.a.depends_on, ['007', '1.10']);
    assert.deepEqual(units.a.proof, { positive: 'true', negative: 'false' });
    assert.equal(units.a.ambiguity.acceptance, 1);
    assert.deepEqual([units['1.10'].goal, units['1.10'].priority], ['42', 1.5]);
  });

  it('reads preserves as true or false, in YAML too', () => {
    const preserves = (typed) =>
      read(yamlUnit(`    proof: { positive: npm test, preserves: ${typed} }`), 'a.baton.yaml').units.a.proof.preserves;
    assert.deepEqual(['true', 'True', 'yes', 'false'].map(preserves), [true, true, true, false]);
    assert.throws(() => preserves('mostly'), /proof\.preserves must be true or false, not "mostly"/);
  });

  it('takes constructor, 10 and __proto__ as ordinary ids, in plan order', () => {
    const ids = ['constructor', '10', '__proto__', '2'];
    const { draft } = read(plan(...ids.map((id, at) => unit(id, { depends_on: ids.slice(0, at) }))));
    assert.deepEqual(
      draft.units.map(({ unit: id }) => id),
      ids,
    );
  });

  it('places a problem by line and column', () => {
    const error = refusal(yamlUnit('    scop: src').replaceAll('\n', '\r\n'), 'a.yml');
    const message = 'Unit "a": "scop" is an unknown key. Did you mean "scope"?';
    assert.deepEqual(error.diagnostics, [{ file: 'a.yml', line: 6, column: 5, endLine: 6, endColumn: 9, message }]);
    assert.equal(error.message, `a.yml:6:5: ${message}`);
  });

  const mistakes = {
    'a cycle': [plan(unit('a', { depends_on: 'b' }), unit('b', { depends_on: 'a' })), /:8:21: .*cycle: a → b → a/],
    'an unknown id': [plan(unit('store', { depends_on: ['stor'] })), /:9:9: .*unknown unit "stor". Did you mean/],
    'a repeated id': [plan(unit('a'), unit('a')), /:10:15: The unit id "a" is repeated/],
    'a bad id': [plan(unit('a b')), /unit "a b" may hold only letters/],
    'a missing key': [plan({ unit: 'a', acceptance: 'x' }), /:4:5: Unit "a": goal is missing\.$/],
    'a mistyped required key, once': [plan({ unit: 'a', gaol: 'x', acceptance: 'x' }), /^[^\n]*mean "goal"\?$/],
    'a mistyped nested key': [plan(unit('a', { proof: { postive: 'x' } })), /key in proof. Did you mean "positive"/],
    'a misplaced key': [{ ...plan(unit('a')), max_parallel: 2 }, /It belongs under limits/],
    'another name for a key': [plan(unit('a', { needs: [] })), /Did you mean "depends_on"/],
    'a __proto__ key': [plan(unit('a', { ['__proto__']: { scope: 'src' } })), /"__proto__" is an unknown key/],
    'units typed as untis': [{ title: 'Plan', untis: [unit('a')] }, /:3:3: "untis" .* Did you mean "units"\?$/],
    'units typed as unit': [{ title: 'Plan', unit: [unit('a')] }, /"unit" .* Did you mean "units"\?$/],
    'units typed as tasks': [{ title: 'Plan', tasks: [unit('a')] }, /"tasks" .* Did you mean "units"\?$/],
    'a scope above the project': [plan(unit('a', { scope: '..\\b' })), /:8:16: .*leads above the project/],
    'a score out of range': [plan(unit('a', { complexity: { breadth: 5 } })), /breadth must be at most 4, not 5/],
    'a wrong type': [plan(unit('a', { proof: 'npm test' })), /proof must be a set of keys and values, not "npm/],
    'no units': [plan(), /at least one unit/],
    'a repeated key': ['{"title": "a",\n "title": "b"}', /:2:2: The key "title" is repeated/],
    'a repeated YAML key': [yamlUnit('    goal: again'), /:6:5: The key "goal" is repeated/],
    'a missing comma': ['{"title": "a"\n "units": []}', /:2:2: A comma/],
    'a single backslash': ['{"title": "src\\app"}', /backslash/],
    'a command that YAML would invert': [yamlUnit('    proof:', '      positive: ! grep x y'), /:7:.*leading "!"/],
    'a second YAML document': [yamlUnit('---', 'title: Other'), /:7:1: A second/],
    'an empty file': [' \n', /is empty/],
    'some other JSON': [{ name: 'app', version: '1.0.0' }, /not a plan that Baton can read/],
    'deep JSON': [`{"units": ${'['.repeat(1e5)}`, /nested more than 64/],
    'deep YAML': [`units: ${'['.repeat(1e5)}`, /nested more than 64/],
    'too many units in JSON': [`{"units": [${'{},'.repeat(20_001)} never read`, /at most 20,000 units/],
    'too many units in YAML': [`units:\n${'- a\n'.repeat(20_010)}]`, /at most 20,000 units/],
  };
  for (const [name, [input, expected]] of Object.entries(mistakes)) {
    it(`is refused for ${name}`, () => assert.match(refusal(input).message, expected));
  }

  it('is refused when its aliases multiply', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [*l${n}, *l${n}, *l${n}]`);
    assert.match(refusal(lines('l0: &l0 x', ...levels), 'a.yaml').message, /aliases expand/);
  });

  it('is refused as cut off wherever its JSON is cut after a value', () => {
    const text = JSON.stringify(plan(unit('a', { scope: ['src'] })), null, 2);
    for (let end = 1; end < text.length; end++) assert.match(refusal(text.slice(0, end)).message, /cut off/);
  });

  it('gives a plan or a placed error, whatever value a key holds', () => {
    const keys = fc.constantFrom('unit', 'goal', 'scope', 'proof', 'role', 'tier', 'complexity', 'depends_on');
    const property = fc.property(keys, fc.jsonValue({ maxDepth: 2 }), fc.boolean(), (key, value, asYaml) => {
      const input = plan(unit('a', { [key]: value }));
      try {
        read(asYaml ? yaml.stringify(input) : input);
      } catch (error) {
        assert.match(error.message, /^plan\.json:\d+:\d+: /);
        assert.doesNotMatch(error.message, /Invalid input|Too small|Too big/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('may have 20,000 units in one chain', () => {
    const units = Array.from({ length: 20_000 }, (_, n) => unit(n, { depends_on: n > 0 ? [n - 1] : [] }));
    assert.equal(read({ title: 'Plan', units }).edges[19_999], '19998');
  });
});

describe("A planner's plan", () => {
  it('may say null for what is absent', () => {
    const nulls = { role: null, scope: null, tier: null, proof: { positive: 'make', negative: null } };
    assert.deepEqual(
      parsePlanValue({ ...plan(unit('a', nulls)), budget: null }),
      parsePlanValue(plan(unit('a', { proof: { positive: 'make' } }))),
    );
    assert.equal(parseUnitsValue([unit('a', nulls)]).units[0].role, 'explorer');
  });

  it('gets problems that name the unit and key', () => {
    assert.deepEqual(parsePlanValue(plan(unit('a', { goal: null }))), { problems: ['Unit "a": goal is missing.'] });
    assert.match(parsePlanValue(plan(unit('a', { depends_on: 'zzz' }))).problems[0], /Unit "a" depends on the unknown/);
    assert.ok('units' in parseUnitsValue([unit('a', { depends_on: 'elsewhere' })]));
  });
});

describe("The editor's schema", () => {
  it('accepts what the reader accepts, and refuses a mistyped key', () => {
    const schema = z.fromJSONSchema(planJsonSchema());
    const loose = plan(unit(1, { scope: 'src', tier: null, proof: null }), unit('b', { depends_on: 1 }));
    assert.equal(read(loose).edges.b, '1');
    assert.ok(schema.safeParse(loose).success);
    assert.ok(!schema.safeParse(plan(unit('a', { scop: 'src' }))).success);
  });

  it('describes every key of a unit and offers the roles', () => {
    const { properties } = planJsonSchema().properties.units.items;
    assert.deepEqual(
      Object.keys(properties).filter((key) => !properties[key].description),
      [],
    );
    assert.ok(properties.role.examples.includes('implementer'));
  });
});

describe('A settings file', () => {
  const schema = z.strictObject({ share: z.number().default(1) });

  it('may have comments, or be empty', () => {
    assert.deepEqual(readJsonFile('\uFEFF{ "share": 0.50, } // half', 'c.json', schema), { share: 0.5 });
    assert.deepEqual(readJsonFile('\n', 'c.json', schema), { share: 1 });
  });

  it('has its mistakes placed', () => {
    assert.throws(() => readJsonFile('{\n"share": "x"}', 'c.json', schema), /c\.json:2:10: share must be a number/);
  });
});
