import assert from 'node:assert/strict';
import path from 'node:path';
import { ScopeObserver } from '../../src/lanes/capture/fingerprint';
import { currentBranch, DETACHED } from '../../src/lanes/git/repository';
import { scratch, writeFiles } from '../support/scratch';
import { COMMIT, fixture, GIT, installed, isPosix, listing, must, SANDBOXES, SEAL, snapshot } from './fixture';

const START_OVER = ['git checkout -q -- .; git clean -fdxq', `${GIT} stash -q`, 'git reset -q --hard'];

(isPosix ? describe : describe.skip)('lanes and Git', () => {
  for (const [kind, sandbox] of Object.entries(SANDBOXES)) {
    it(`an agent that starts over in ${kind} removes only its own work`, async () => {
      const files = { 'src/edited': '', 'src/deleted': '', 'src/n': '1' };
      const { root, attempt, run } = fixture(files, ['src', '.env'], { sandbox });
      must(
        root,
        `echo .env | tee .env .gitignore; ${COMMIT}; echo mine > src/edited; echo new > src/draft; rm src/deleted`,
      );
      writeFiles(root, installed('node_modules'));
      const before = snapshot(root);
      for (const command of START_OVER) {
        const changes = await attempt(
          `echo bad > src/edited; git ls-files | grep node_modules && exit 1; ${command} || :; echo 2 > src/n`,
        );
        assert.deepEqual(listing(changes).patch, ['src/n'], command);
      }
      assert.equal((await run('git log --format=%s')).output, 'start\n');
      assert.deepEqual(snapshot(root), before);
    });

    it(`Git works in ${kind} of a linked worktree, and leaves the repository alone`, async () => {
      const main = scratch({ 'src/a': 'old\n' });
      const { root, attempt, run } = fixture({}, ['src'], { sandbox, folder: 'tree' });
      must(main, `${COMMIT}; git tag v1; git worktree add -q -b feature ${root}; echo mine > ${root}/src/draft`);
      const before = snapshot(main);
      const changes = await attempt(`git clean -fdq; echo new > src/a; ${GIT} commit -qam agent; git branch other`);
      assert.deepEqual(listing(changes), { patch: ['src/a'] });
      const { output } = await run('git grep -q new; git branch --show-current; git describe --tags; git status -s');
      assert.equal(output, 'feature\nv1\n M src/a\n?? src/draft\n');
      assert.deepEqual(snapshot(main), before);
    });
  }

  (SEAL.bwrap ? it : it.skip)(
    'a sealed package of a monorepo has Git and hoisted packages, and harms no sibling',
    async () => {
      const files = { 'api/src/a': '', 'web/b': '', 'node_modules/dep': 'hoisted', '.gitignore': 'node_modules' };
      const { root, attempt, run } = fixture(files, ['src'], { sandbox: SEAL, folder: 'api' });
      const top = path.dirname(root);
      must(top, `${COMMIT}; echo mine | tee api/src/a web/b`);
      const before = snapshot(top);
      assert.deepEqual(listing(await attempt('git reset -q --hard; echo > src/new')), { patch: ['src/new'] });
      assert.equal((await run('git grep -l mine; cat ../node_modules/dep')).output, 'src/a\nhoisted');
      assert.deepEqual(snapshot(top), before);
    },
  );

  it('ignores what Git ignores from outside the project, and names a new file that is dropped', async () => {
    const files = { '.gitignore': '/api/src/above\n', global: '*.swp\n', 'api/src/a': '' };
    const { root, attempt } = fixture(files, ['src'], { folder: 'api' });
    must(path.dirname(root), `${COMMIT}; echo out/ >> .git/info/exclude; git config core.excludesFile "$PWD/global"`);
    const changes = await attempt('mkdir src/out src/node_modules; cd src; touch above a.swp out/a node_modules/a new');
    assert.deepEqual(listing(changes), { patch: ['src/new'], ignored: ['src/a.swp', 'src/above', 'src/out/a'] });
  });

  it('never ignores a tracked file', async () => {
    const { root, attempt } = fixture({ 'src/lib/k': '1', 'src/node_modules/vendored': '1' });
    must(root, `${COMMIT}; echo lib/ > .gitignore`);
    const changes = await attempt('echo 2 | tee src/lib/k src/lib/helper src/node_modules/vendored');
    assert.deepEqual(listing(changes), {
      patch: ['src/lib/k', 'src/node_modules/vendored'],
      ignored: ['src/lib/helper'],
    });
    const proved = await new ScopeObserver(root).fingerprint(['src']);
    writeFiles(root, { 'src/lib/k': '3' });
    assert.ok(await new ScopeObserver(root).hasChanged(['src'], proved));
  });

  it('takes a project that an outer repository ignores whole for one without Git', async () => {
    const { root, attempt } = fixture({ '.gitignore': '*\n', 'app/src/a': '' }, ['src'], { folder: 'app' });
    must(path.dirname(root), 'git init -q');
    assert.deepEqual(listing(await attempt('echo > src/a')), { patch: ['src/a'] });
    assert.equal(await currentBranch(root), undefined);
  });

  it('knows the branch', async () => {
    const root = scratch({ a: '' });
    must(root, COMMIT);
    assert.equal(await currentBranch(root), 'main');
    must(root, 'git checkout -q --detach');
    assert.equal(await currentBranch(root), DETACHED);
  });
});
