import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { COMMIT, must } from '../lanes/fixture';
import { bwrap } from '../support/bubblewrap';
import { Project, writer } from '../support/project';
import { until } from '../support/until';
import { Workbench } from './workbench';

(bwrap ? describe : describe.skip)('Sealed lanes in the editor', function () {
  this.timeout(120_000);
  const code = new Workbench();
  const database = net.createServer((socket) => socket.end());
  after(async () => {
    database.close();
    await code.end();
  });

  it('settles the question about the network, and then a switch of branch', async () => {
    await once(database.listen(0, '127.0.0.1'), 'listening');
    const project = new Project({ agent: async ({ work, gate }) => void (await gate('agent'), work()) });
    must(project.repo, COMMIT);
    const positive = `node -e "net.connect(${database.address().port}, '127.0.0.1').resume()" && test -f a.txt`;
    await project.addAndRun([writer('a', { proof: { positive } })]);
    await code.open({ workspace: project.repo, env: project.env });

    await code.row(/^Network/).click({ timeout: 60_000 });
    await code.panel.getByText(/^Sealed\./).waitFor();
    assert.ok(await code.panel.getByLabel('Use the sandbox').isChecked());
    assert.doesNotMatch(await code.panel.getByText('needs the network').innerText(), /--network/);
    await code.picture('network-question');
    await code.panel.getByLabel('Allow network access').check();
    await code.panel.getByText('Open to proofs, checks and setup.').waitFor();
    await code.approve();

    await project.reached('agent');
    must(project.repo, 'git switch -qc other');
    project.open('agent');
    await code.row(/^Another branch/).click();
    await code.picture('another-branch');
    await code.answer('Go On Here');
    await until(() => project.has('a.txt'));
    assert.deepEqual(project.called, ['a']);
  });
});
