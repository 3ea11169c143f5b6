import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { readJsonFile } from '../../src/formats/json-file';
import { playbookFileSchema } from '../../src/playbook/playbook-file';
import { settingsSchema } from '../../src/playbook/settings';
import { read } from '../formats/support';

/** A page's first code block in this language. */
function exampleIn(page, language) {
  const tokens = new MarkdownIt().parse(fs.readFileSync(path.join(__dirname, '../../docs', page), 'utf8'), {});
  return tokens.find(({ type, info }) => type === 'fence' && info === language).content;
}

describe("The manual's examples", () => {
  it('are plans that Baton reads', () => {
    const unitsOf = (page) => Object.keys(read(exampleIn(page, 'yaml'), 'a.baton.yaml').units);
    assert.deepEqual(unitsOf('getting-started.md'), ['greeting']);
    assert.deepEqual(unitsOf('plan-format.md'), ['survey', 'store']);
    assert.deepEqual(Object.keys(read(exampleIn('imports.md', 'text'), 'brief.txt').units), ['due-dates']);

    const refactoring = `title: T\nunits:\n  - unit: a\n    goal: G\n    acceptance: A\n    ${exampleIn('green.md', 'yaml')}`;
    assert.equal(read(refactoring, 'a.baton.yaml').units.a.proof.preserves, true);
  });

  it('are settings that Baton reads', () => {
    assert.equal(readJsonFile(exampleIn('hosts.md', 'jsonc'), 'config.json', settingsSchema).default_host, 'codex');
    assert.equal(
      readJsonFile(exampleIn('playbook.md', 'json'), 'playbook.json', playbookFileSchema).handoffs.length,
      3,
    );
  });
});
