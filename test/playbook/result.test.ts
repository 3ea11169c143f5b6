import assert from 'node:assert/strict';
import fc from 'fast-check';
import { outputSchema } from '../../src/playbook/output-schemas';
import { readResult } from '../../src/playbook/result';
import { Project, writer } from '../support/project';

const RESULT = '{"confidence": 0.8, "findings": [{"kind": "note", "text": "a } and a \\" and a {"}]}';

describe('The result', () => {
  const messages = {
    bare: RESULT,
    fenced: `\`\`\`json\n${RESULT}\n\`\`\`\nThanks!`,
    'after prose with stray braces and quotes': `I changed if (x) { to "y, and {"z": } too.\n${RESULT}`,
    'after an earlier one': `{"confidence": 0.1}\nOn reflection: ${RESULT}`,
    'before one that is cut off': `${RESULT}\n{"confidence": 0.2, "findings": [{"text": "x"}, {"te`,
    'on the line of one that is cut off': `{"confidence": 0.2, "uncertainty": "cut ${RESULT}`,
    'before an object that is no result': `${RESULT}\n{"exit": 0}`,
  };
  for (const [how, message] of Object.entries(messages)) {
    it(`is found ${how}`, () => {
      const { confidence, status, tests_run, findings } = readResult(message).result;
      assert.deepEqual([confidence, status, tests_run, findings[0].text], [0.8, 'done', [], 'a } and a " and a {']);
    });
  }

  it('is found after any text, and any text is read without an error', () => {
    const noise = fc.string({ unit: fc.constantFrom(...Array.from('{}[]":,\\ \nab1')) });
    fc.assert(
      fc.property(
        noise,
        (text) => readResult(text).result === undefined && readResult(`${text}\n${RESULT}`).result?.confidence === 0.8,
      ),
      { seed: 1, numRuns: 2000 },
    );
  });

  it('is missing for a reason that is given', () => {
    const reasons = {
      '': /no final message/,
      'All done!': /no JSON result/,
      '{"files_changed": []}': /"confidence"/,
      '{"confidence": 0.9, "evi': /cut off/,
      '{"confidence": 90}': /confidence: Too big/,
    };
    for (const [message, reason] of Object.entries(reasons)) assert.match(readResult(message).resultProblem, reason);
  });

  it('has schemas that strict structured output accepts', () => {
    const allowed = new Set(['type', 'properties', 'required', 'additionalProperties', 'items', 'anyOf', 'enum']);
    const check = (schema) => {
      assert.deepEqual(
        Object.keys(schema).filter((key) => !allowed.has(key)),
        [],
      );
      if (schema.type === 'object')
        assert.deepEqual([schema.additionalProperties, schema.required], [false, Object.keys(schema.properties)]);
      [
        ...Object.values(schema.properties ?? {}),
        ...(schema.anyOf ?? []),
        ...(schema.items ? [schema.items] : []),
      ].forEach(check);
    };
    for (const kind of ['result', 'revision', 'units', 'plan']) {
      assert.equal(outputSchema(kind).type, 'object');
      check(outputSchema(kind));
    }
  });
});

describe('The brief', () => {
  it('has its fields in order, leaves absent ones out, and arrives intact', async () => {
    const spec = `"quoted" 'too' 100% a&b $(touch pwned) \`x\` 検索を保存 `.repeat(900).trim();
    const project = new Project({ name: 'a folder & more' });
    await project.addAndRun([
      writer('a', { role: 'optimizer', spec, acceptance: ['One', 'Two'], scope: ['a.txt', 'lib\\x'] }),
    ]);
    const [{ brief, role }] = project.calls;
    assert.match(brief, /^You are the implementer.*act as the optimizer: measure/s);
    assert.ok(
      brief.includes(
        `\n\nUnit: a\nGoal: Write a\nScope: a.txt, lib/x\nSpec: ${spec}\nAcceptance: One, Two\n\nObjective: `,
      ),
    );
    assert.match(brief, /\nOutput: .*\nConstraints: .*\nDone when: .*`test -f a\.txt` exits 0/);
    assert.match(brief, /It is all the work for "Test".*## Acceptance criteria\n\n- One\n- Two\n/s);
    assert.equal(role, 'implementer');
    // An agent that only echoes its brief has given no result.
    assert.equal(readResult(brief).result, undefined);
  });
});
