import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { commitPatches } from '../../src/commits/commit';
import { Repository } from '../../src/commits/repository';
import { ContentStore } from '../../src/store/content';
import { treeOf } from '../support/project';
import { scratch, writeFiles } from '../support/scratch';

const lines = (words) => `${words.replaceAll(' ', '\n')}\n`;
const crlf = (words) => lines(words).replaceAll('\n', '\r\n');

/** A real repository, in which `land` changes files as a unit would and keeps the patch. */
class Work {
  constructor(files, { config = {}, project = '' } = {}) {
    const home = scratch({
      '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
    });
    this.env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
    this.content = new ContentStore(path.join(home, 'content'));
    this.top = scratch(files);
    this.folder = path.join(this.top, project);
    this.patches = [];
    this.git('init', '-q');
    for (const setting of Object.entries(config)) this.git('config', ...setting);
    if (files) this.commitAll();
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.top, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  commitAll() {
    this.git('add', '-A');
    this.git('commit', '-qm', 'Start');
  }

  write(files) {
    writeFiles(this.folder, files);
  }

  hook(name, script) {
    fs.writeFileSync(path.join(this.top, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** Each value is a text, null to delete, or a function that gets the file's full name. */
  land(edits) {
    const stateOf = (file) => {
      const stats = fs.lstatSync(file, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return { kind: 'link', target: fs.readlinkSync(file) };
      if (!stats?.isFile()) return null;
      return { kind: 'file', hash: this.content.put(fs.readFileSync(file)), mode: stats.mode & 0o777 };
    };
    const patch = Object.entries(edits).map(([name, edit]) => {
      const file = path.join(this.folder, name);
      const before = stateOf(file);
      if (edit === null) fs.rmSync(file);
      else if (typeof edit === 'function') edit(file);
      else this.write({ [name]: edit });
      return { path: name, before, after: stateOf(file) };
    });
    this.patches.push(patch);
  }

  async commit({ each = false, branch } = {}) {
    const groups = each ? this.patches.map((patch) => [patch]) : [this.patches];
    const wanted = groups.map((patches, at) => ({ message: `Change ${at + 1}\n\n#1 stays`, patches }));
    return commitPatches(await Repository.holding(this.folder, this), wanted, { content: this.content, branch });
  }

  show = (name) => this.git('show', name);
  status = () => this.git('status', '--porcelain');
  subjects = () => this.git('log', '--format=%s').trim().split('\n');
  files = () => Object.entries(treeOf(this.top)).filter(([name]) => !/^\.git\b/.test(name));
}

describe('Committing', () => {
  it("holds only Baton's lines, and leaves the user's staged, unstaged and new work as it was", async () => {
    const work = new Work({ shared: lines('a b c d e f'), staged: 'one', edited: 'one', gone: 'x' });
    work.write({ shared: lines('STAGED a b c d e f'), staged: 'two' });
    work.git('add', '-A');
    work.write({ shared: lines('STAGED a b BEFORE d e f'), edited: 'two', notes: 'mine' });
    work.land({ shared: lines('STAGED a b BEFORE baton e f'), 'new dir/é:*"x"': 'new', gone: null });
    work.write({ shared: lines('STAGED a b BEFORE baton e f AFTER') });
    const folder = work.files();

    const { commits, branch } = await work.commit();
    assert.deepEqual([branch, commits[0].files], ['main', ['gone', 'new dir/é:*"x"', 'shared']]);
    assert.equal(work.show('HEAD:shared'), lines('a b c baton e f'));
    assert.equal(work.show(':shared'), lines('STAGED a b c baton e f'));
    assert.equal(work.status(), ' M edited\nMM shared\nM  staged\n?? notes\n');
    assert.equal(work.git('log', '-1', '--format=%an %ae %B'), 'Test test@example.com Change 1\n\n#1 stays\n\n');
    assert.deepEqual(work.files(), folder);
  });

  const entangled = {
    'edits a line that the user added': [{ a: lines('a MINE b') }, { a: lines('a MINE2 b') }],
    'adds a line among lines that the user added': [{ a: lines('a ONE TWO b') }, { a: lines('a ONE x TWO b') }],
    "moves a file with the user's lines": [{ a: lines('a b MINE') }, { a: null, moved: lines('a b MINE') }],
    'moves a file that the user has not committed': [{ mine: 'x' }, { mine: null, moved: 'x' }],
    'edits a file that the user has not committed': [{ mine: lines('a b') }, { mine: lines('a b c') }],
  };
  for (const [name, [users, batons]] of Object.entries(entangled)) {
    it(`commits nothing if a later patch ${name}`, async () => {
      const work = new Work({ a: lines('a b') });
      work.write(users);
      work.land({ fine: 'x' });
      work.land(batons);
      const status = work.status();
      await assert.rejects(
        work.commit({ each: true, branch: 'new' }),
        /Nothing was committed.* in (a|mine|moved) build on/,
      );
      assert.deepEqual([work.subjects(), work.git('branch'), work.status()], [['Start'], '* main\n', status]);
    });
  }

  it('makes one commit for each patch on a new branch, without the edits between them', async () => {
    const work = new Work({ a: lines('a b c d') });
    work.land({ a: lines('one b c d') });
    work.write({ a: lines('one b MINE d') });
    work.land({ a: lines('two b MINE d e') });
    assert.equal((await work.commit({ each: true, branch: 'topic/x' })).branch, 'topic/x');
    const versions = ['main:a', 'HEAD~:a', 'HEAD:a'].map(work.show);
    assert.deepEqual(versions, ['a b c d', 'one b c d', 'two b c d e'].map(lines));
    await assert.rejects(work.commit({ branch: 'main' }), /already exists/);
    for (const branch of ['a b', '-f', '@{-1}']) await assert.rejects(work.commit({ branch }), /cannot be the name/);
  });

  it('commits only what is new, however the rest was committed', async () => {
    const work = new Work({ a: lines('a b c d e'), b: lines('a') });
    work.write({ a: lines('a b c d MINE') });
    work.land({ a: lines('one b c d MINE') });
    work.land({ a: lines('two b c d MINE'), b: lines('baton') });
    await work.commit();
    assert.deepEqual((await work.commit({ branch: 'unused' })).commits, []);
    work.write({ b: lines('reworded') });
    work.git('commit', '-qm', 'Reword', 'b');
    work.land({ a: lines('three b c d MINE'), b: lines('reworded more') });
    await work.commit({ each: true });
    assert.deepEqual(work.subjects(), ['Change 3', 'Reword', 'Change 1', 'Start']);
    assert.deepEqual(['main:a', 'main:b'].map(work.show), ['three b c d e', 'reworded more'].map(lines));
  });

  it('keeps a change that a later patch takes back only in part', async () => {
    const work = new Work({ a: lines('a b c d e') });
    work.write({ a: lines('a b c d MINE') });
    work.land({ a: lines('A b C d MINE') });
    work.land({ a: lines('a b C d MINE') });
    await work.commit();
    assert.equal(work.show('HEAD:a'), lines('a b C d e'));
  });

  it("leaves nothing of Baton's staged where the user had staged it", async () => {
    const work = new Work({ a: lines('a b c'), b: lines('a b') });
    work.land({ a: lines('x b c'), b: lines('x b'), announced: 'new' });
    work.write({ b: lines('MINE b') });
    work.git('add', 'a', 'b');
    work.git('add', '-N', 'announced');
    await work.commit();
    assert.deepEqual([work.status(), work.show(':b')], ['M  b\n', lines('MINE b')]);
  });

  it('leaves out what is ignored, thrown away or in another repository, and says so', async () => {
    const work = new Work({ a: 'a', b: 'b' });
    work.git('init', '-q', 'inner');
    writeFiles(work.top, { '.git/info/exclude': 'local\n' });
    work.land({ a: 'x', b: 'x', local: 'x', 'inner/c': 'x' });
    work.git('checkout', 'b');
    const { commits, left_out } = await work.commit();
    assert.deepEqual(commits[0].files, ['a']);
    assert.deepEqual(left_out, [
      { path: 'b', reason: 'discarded' },
      { path: 'local', reason: 'ignored' },
      { path: 'inner/c', reason: 'other_repository' },
    ]);
  });

  it('leaves out a change that was thrown away, although the file was edited afterwards', async () => {
    const work = new Work({ a: lines('a b c d') });
    work.land({ a: lines('UNWANTED a b c d'), b: 'x' });
    work.write({ a: lines('a b c MINE') });
    assert.deepEqual((await work.commit()).left_out, [{ path: 'a', reason: 'discarded' }]);
    assert.equal(work.show('HEAD:a'), lines('a b c d'));
  });

  it('gives each commit a file that a later one moves, and does so once', async () => {
    const work = new Work({ index: 'none' });
    work.land({ first: 'code', index: 'first' });
    work.land({ first: null, second: 'code', index: 'second' });
    await work.commit({ each: true });
    work.land({ third: 'more' });
    await work.commit({ each: true });
    const trees = ['HEAD~2', 'HEAD~', 'HEAD'].map((commit) => work.git('ls-tree', '--name-only', commit));
    assert.deepEqual(trees, ['first index', 'index second', 'index second third'].map(lines));
    assert.deepEqual([work.subjects().length, work.status()], [4, '']);
  });

  const notEntangled = {
    'an uncommitted file is deleted beside another that is added'(work) {
      work.write({ scratch: lines('one two three') });
      work.land({ scratch: null, added: lines('one x y') });
    },
    'the user has committed the deletion of a file that moved'(work) {
      work.land({ a: null, added: lines('a b c') });
      work.git('commit', '-qam', 'Mine');
    },
    async 'a file moves whose line ends Git converts'(work) {
      work.git('config', 'core.autocrlf', 'input');
      work.land({ a: crlf('a b c d') });
      await work.commit();
      work.land({ a: null, added: crlf('a b c d') });
    },
    "the user has moved Baton's lines within their file"(work) {
      work.land({ a: lines('a b c NEW'), added: 'x' });
      work.write({ a: lines('NEW a b c') });
    },
  };
  for (const [name, prepare] of Object.entries(notEntangled)) {
    it(`commits all of it if ${name}`, async () => {
      const work = new Work({ a: lines('a b c') });
      await prepare(work);
      const { commits, left_out } = await work.commit();
      assert.deepEqual([commits[0].files.includes('added'), left_out], [true, []]);
    });
  }

  it('repeats no commit when a file goes back and forth a second time', async () => {
    const work = new Work({ flag: 'off' });
    for (const round of [1, 2]) {
      work.land({ flag: 'on', [`on${round}`]: 'x' });
      work.land({ flag: 'off', [`off${round}`]: 'x' });
      await work.commit({ each: true });
    }
    assert.deepEqual(work.subjects(), ['Change 4', 'Change 3', 'Change 2', 'Change 1', 'Start']);
    assert.equal(work.show('HEAD~:flag'), 'on');
  });

  it('commits later work after a move that is already committed', async () => {
    const work = new Work({ a: 'a' });
    work.land({ a: null, moved: 'a' });
    await work.commit();
    work.land({ later: 'x' });
    assert.deepEqual((await work.commit()).commits[0].files, ['later']);
  });

  it('makes the first commit of a repository', async () => {
    const work = new Work();
    work.write({ mine: 'x' });
    work.git('add', 'mine');
    work.land({ a: 'a' });
    await work.commit({ branch: 'first' });
    assert.deepEqual([work.git('ls-tree', '--name-only', 'first'), work.status()], ['a\n', 'A  mine\n']);
  });

  it('works in a sub-folder of a linked worktree, on a detached HEAD', async () => {
    const work = new Work({ 'apps/web/a': lines('a b'), other: 'x' });
    const linked = path.join(scratch(), 'linked');
    work.git('worktree', 'add', '-q', '--detach', linked);
    Object.assign(work, { top: linked, folder: path.join(linked, 'apps/web') });
    work.write({ '../../other': 'mine' });
    work.land({ a: lines('a x') });
    const { branch, commits } = await work.commit();
    assert.deepEqual([branch, commits[0].files, work.status()], [null, ['apps/web/a'], ' M other\n']);
    assert.equal(work.show('main:apps/web/a'), lines('a b'));
  });

  it('converts line ends as Git does, and keeps a file that was committed with CRLF', async () => {
    const work = new Work({ old: crlf('a b c') });
    work.git('config', 'core.autocrlf', 'true');
    work.write({ usual: crlf('a b c') });
    work.commitAll();
    work.write({ usual: crlf('a b MINE') });
    work.land({ usual: crlf('x b MINE'), old: crlf('x b c'), added: crlf('x') });
    await work.commit();
    assert.deepEqual(['HEAD:usual', 'HEAD:old', 'HEAD:added'].map(work.show), [lines('x b c'), crlf('x b c'), 'x\n']);
    assert.equal(work.status(), ' M usual\n');
  });

  it('stores through a clean filter, and merges what the folder shows', async () => {
    const config = { 'filter.code.clean': 'base64', 'filter.code.smudge': 'base64 -d' };
    const work = new Work({ '.gitattributes': '*.secret filter=code\n', 'a.secret': lines('a b c') }, { config });
    work.write({ 'a.secret': lines('a b MINE') });
    work.land({ 'a.secret': lines('x b MINE') });
    await work.commit();
    assert.equal(work.show('HEAD:a.secret').trim(), btoa(lines('x b c')));
  });

  it("commits modes, links, binaries and a file that became a folder, but not the user's chmod", async () => {
    const work = new Work({ run: 'x', mine: 'x', image: '\0a', place: 'x' });
    fs.chmodSync(path.join(work.top, 'mine'), 0o755);
    work.land({
      run: (file) => fs.chmodSync(file, 0o750),
      mine: 'y',
      link: (file) => fs.symlinkSync('run', file),
      image: '\0b',
      place: null,
    });
    work.land({ 'place/inside': 'x' });
    await work.commit();
    const modes = work.git('ls-tree', '-r', '--format=%(objectmode) %(path)', 'HEAD');
    assert.equal(modes, '100644 image\n120000 link\n100644 mine\n100644 place/inside\n100755 run\n');
    assert.deepEqual([work.show('HEAD:link'), work.show('HEAD:image'), work.status()], ['run', '\0b', ' M mine\n']);
  });

  it('takes no mode from a file system that has none', async () => {
    const work = new Work({ a: 'a' }, { config: { 'core.fileMode': 'false' } });
    work.land({ b: (file) => fs.writeFileSync(file, 'b', { mode: 0o777 }) });
    await work.commit();
    assert.match(work.git('ls-tree', 'HEAD', 'b'), /^100644/);
  });

  it("signs with the user's program, and runs their hooks", async () => {
    const signer = path.join(scratch(), 'sign');
    const script = `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo 'signed by the test'`;
    fs.writeFileSync(signer, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const work = new Work({ a: 'a' });
    work.git('config', 'gpg.program', signer);
    work.git('config', 'commit.gpgSign', 'true');
    work.hook('pre-commit', 'echo formatted > a; git add a');
    work.hook('commit-msg', 'echo "Hooked: yes" >> "$1"');
    work.land({ a: 'x' });
    await work.commit();
    assert.match(work.git('cat-file', 'commit', 'HEAD'), /^gpgsig signed by the test.*Hooked: yes/ms);
    assert.deepEqual([work.show('HEAD:a'), work.status()], ['formatted\n', '']);
  });

  it("asks for one commit if a hook stages a later unit's work, and that one succeeds", async () => {
    const work = new Work({ a: lines('a b c') });
    work.hook('pre-commit', 'git add a');
    work.land({ a: lines('x b c') });
    work.land({ a: lines('x b y') });
    await assert.rejects(work.commit({ each: true }), /Nothing was committed.*hook staged a.*make one commit/);
    await work.commit();
    assert.deepEqual([work.show('HEAD:a'), work.status()], [lines('x b y'), '']);
  });

  const obstacles = {
    'a hook refuses': [(work) => work.hook('pre-commit', 'echo "Lint failed"; exit 1'), /Nothing was.*Lint failed/s],
    "a hook stages the user's work": [(work) => work.hook('pre-commit', 'git add -A'), /hook staged a, notes/],
    'the index is locked': [(work) => work.hook('post-commit', 'touch .git/index.lock'), /Nothing was.*index\.lock/s],
    'a merge is under way': [(work) => work.write({ '.git/MERGE_HEAD': work.git('rev-parse', 'HEAD') }), /A merge/],
  };
  for (const [name, [arrange, cause]] of Object.entries(obstacles)) {
    it(`leaves the repository as it was if ${name}`, async () => {
      const work = new Work({ a: lines('a b c') });
      work.land({ a: lines('x b c') });
      work.write({ a: lines('x b MINE'), notes: 'mine' });
      arrange(work);
      await assert.rejects(work.commit({ branch: 'new' }), cause);
      assert.deepEqual(
        [work.subjects(), work.git('branch'), work.status()],
        [['Start'], '* main\n', ' M a\n?? notes\n'],
      );
    });
  }

  it('keeps what a hook stages after one commit out of the next', async () => {
    const work = new Work({ a: 'a' });
    work.land({ b: 'b' });
    work.land({ c: 'c' });
    work.write({ notes: 'mine' });
    work.hook('post-commit', 'git add notes');
    const { commits } = await work.commit({ each: true });
    assert.deepEqual([commits.map(({ files }) => files), work.status()], [[['b'], ['c']], '?? notes\n']);
  });

  it('says how far it got when a later commit is refused, and goes on from there', async () => {
    const work = new Work({ a: 'a' });
    work.land({ b: 'b' });
    work.land({ c: 'c' });
    work.hook('commit-msg', '! grep -q "Change 2" "$1"');
    await assert.rejects(work.commit({ each: true }), /1 of 2 commits made/);
    work.hook('commit-msg', 'true');
    await work.commit({ each: true });
    assert.deepEqual([work.subjects(), work.status()], [['Change 2', 'Change 1', 'Start'], '']);
  });

  it('names a folder that is in no repository', async () => {
    const env = { PATH: process.env.PATH };
    await assert.rejects(Repository.holding(scratch(), { env }), /no repository to use at .*not a git repository/);
  });
});
