import assert from 'node:assert/strict';
import { Project, writer } from '../support/project';
import { shareWindow } from './workbench';

describe("The project's checks, in the editor", function () {
  this.timeout(120_000);
  const project = new Project({
    files: {
      'package.json': '{"scripts":{"test":"node shop.test.js","lint":"false"}}',
      'price.txt': '3',
      'shop.test.js': `const price = require('fs').readFileSync('price.txt', 'utf8');
require('node:test').test('costs <b>3</b>', () => require('assert').equal(price, '3'));
`,
    },
    agent: ({ work, write }) => {
      work();
      write('price.txt', '4');
    },
  });
  const code = shareWindow(project);

  it('are changed in Plan Review, and shown in the tree, the panel and the status bar', async () => {
    await project.add([writer('a', { scope: ['a.txt', 'price.txt'] })], { limits: { max_attempts: 1 } });
    await project.do('approve', '--yes', ...project.agentFlags);
    await code.row(/^Checks, 2 pending/).waitFor();
    await code.command('Baton: Review and Approve');
    await code.panel.getByText('No patch lands that adds a failure to: npm test · npm run lint').waitFor();
    await code.panel.getByRole('button', { name: 'Edit Checks' }).click();
    await code.pick('Checks', 'npm run lint');
    await code.picture('edit checks');
    await code.page.keyboard.press('Enter');
    await code.panel.getByText(/adds a failure to: npm test$/).waitFor();
    await code.picture('checks in review');
    await code.approve();

    await code.row(/^Attempts used up: a/).click();
    await code.panel
      .locator('.check-list pre')
      .getByText(/costs <b>3<\/b> fails[^]*'4' == '3'/)
      .waitFor();
    await code.panel.getByRole('button', { name: /^Checks/ }).click();
    await code.panel.getByRole('group', { name: 'Checks' }).getByText('passes before the work').waitFor();
    await code.expand(/^Checks/);
    await code.row(/^npm test, passes before the work/).waitFor();
    await code.status.hover();
    await code.page.locator('.monaco-hover').getByText('Check npm test: passes before the work').waitFor();
    await code.picture('checks');
    assert.equal(project.read('price.txt'), '3');
  });
});
