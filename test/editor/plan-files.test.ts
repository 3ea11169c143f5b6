import assert from 'node:assert/strict';
import { lines } from '../formats/support';
import { Project, writer } from '../support/project';
import { shareWindow } from './workbench';

describe('The extension, on a task list', function () {
  this.timeout(180_000);
  const project = new Project({
    files: { 'TODO.md': lines('# Shop', '- [ ] Pay'), 'note.md': lines('# Due dates', 'Readers miss them.') },
    data: { units: [writer('pay')] },
    agent: ({ unit, data, work }) => (unit.startsWith('refine') ? data : void work()),
  });
  const code = shareWindow(project);

  it('goes on with its workflow after an edit, in two approvals, then ticks it off and pays no more', async () => {
    // Only a terminal can name an agent command.
    project.write({ 'TODO.md': lines('# Shop', '- [x] Pay') });
    await project.json('run', 'TODO.md', '--yes', ...project.agentFlags);
    project.write({ 'TODO.md': lines('# Shop', '- [ ] Pay') });

    await code.openFile('TODO.md');
    await code.command('Baton: Run This Plan');
    await code.panel.getByText('a scope and a proof').waitFor();
    await code.picture('approve refining');
    await code.approve();
    await code.panel.getByText('test -f pay.txt').first().waitFor();
    await code.approve();
    await code.toast('is completed').waitFor();
    await code.picture('tick offer');
    await code.toast('is completed').getByRole('button', { name: 'Tick Off Tasks' }).click();
    await code.toast('Ticked 1 task').waitFor();
    assert.equal(project.read('TODO.md'), lines('# Shop', '- [x] Pay'));

    await code.openFile('TODO.md');
    await code.command('Baton: Run This Plan');
    await code.dialog.getByText('is finished').waitFor();
    await code.answer('Cancel');
    assert.deepEqual([project.called, (await project.json('list')).length], [['refine-1', 'pay', 'review'], 1]);
  });

  it('offers the planner for a note', async () => {
    await code.openFile('note.md');
    await code.command('Baton: Run This Plan');
    await code.toast('lists no tasks').getByRole('button', { name: 'Plan from It' }).click();
    await code.pick('Budget', 'Medium');
    await code.dialog.getByText('No agent program or language model can plan this').waitFor();
  });
});
