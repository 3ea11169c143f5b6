import assert from 'node:assert/strict';
import { statusText } from '../../src/cli/render';
import { User, useStandInHosts } from '../engine/user';
import { writer } from '../support/units';

const lastLine = (user, view) => statusText(view).split('\n').at(-1).replace(user.id, 'ID');

describe("A status's last line", () => {
  useStandInHosts();

  it('says how to go on after one unit, after Retry, and after an edit', async () => {
    const user = await new User({ agent: () => undefined }).add([writer('a'), writer('b')]);
    assert.equal(lastLine(user, await user.do('run', { unit: 'a' })), 'To go on: baton run ID');

    user.agent = ({ work }) => work();
    await user.do('run');
    await user.ask('stop');
    await user.ask('retry');
    assert.equal(lastLine(user, await user.view()), 'To go on: baton resume ID');

    assert.doesNotMatch(lastLine(user, await user.do('resume')), /baton/);
    user.write({ 'a.txt': 'edited\n' });
    assert.match(lastLine(user, await user.view()), /baton prove ID$/);
  });

  it('offers to edit or cancel a unit whose dependency is cancelled', async () => {
    const user = await new User().add([writer('a'), writer('b', { depends_on: ['a'] })]);
    const text = statusText(await user.do('cancel', { unit: 'a' }));
    assert.match(text, /Cannot start \(b\).*\n +baton edit \w+ b KEY=VALUE\n +baton cancel \w+ b$/);
  });

  it('names claim where no agent is approved', async () => {
    const user = await new User().add([writer('a')]);
    assert.equal(lastLine(user, await user.do('approve', { inline: true })), 'To go on: baton claim ID');
  });
});
