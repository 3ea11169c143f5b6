import fc from 'fast-check';
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { hasPendingLanding, land, recoverLanding } from '../../src/lanes/landing/landing';
import { rebase } from '../../src/lanes/merge/rebase';
import { invertPatch } from '../../src/workflow/patch';
import { scratch, writeFiles } from '../support/scratch';
import { fixture, isPosix, must, read, snapshot } from './fixture';

const landing = { id: 'first', commit: async () => {} };

async function rebaseAndLand({ root, project, content }, patch) {
  const rebased = await rebase(root, patch, content);
  assert.ok(rebased.patch, JSON.stringify(rebased));
  assert.equal(await land(project, rebased.patch, content, landing), true);
  return rebased;
}

/** A patch with every kind of change. */
async function mixedPatch() {
  const made = fixture({ edit: 'old\n', 'gone/a': '1', moved: '2', tool: '3', file: '4', 'folder/a': '5' }, ['.']);
  must(made.root, 'mkdir empty folder/empty; chmod 700 gone; ln -s edit link');
  const { patch } = await made.attempt(`echo new > edit; rm -r gone file folder link; mv moved Moved; chmod +x tool
    mkdir -p file new/deep; printf '\\0\\377' > file/binary; echo > folder; echo > new/deep/a; echo > empty/a; ln -s tool link`);
  return { ...made, patch, original: snapshot(made.root), wanted: snapshot(made.lane.path) };
}

(isPosix ? describe : describe.skip)('landing a patch', () => {
  it('lands and undoes deletions, renames, binaries, modes, links and swaps exactly', async () => {
    const made = await mixedPatch();
    const started = Date.now();
    assert.equal((await rebaseAndLand(made, made.patch)).kind, 'clean');
    assert.deepEqual(snapshot(made.root), made.wanted);
    assert.ok(fs.statSync(`${made.root}/Moved`).mtimeMs >= started - 1);
    assert.deepEqual(await rebase(made.root, made.patch, made.content), { kind: 'merged', patch: [] });
    await rebaseAndLand(made, invertPatch(made.patch));
    assert.deepEqual(snapshot(made.root), made.original);
  });

  it('restores the tree after landing and undoing any patch', async () => {
    const name = fc
      .array(fc.constantFrom('a', 'b', 'é c'), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join('/'));
    const kind = fc.constantFrom('file', 'file', 'tool', 'link', 'folder', 'nothing');
    const edits = fc.array(fc.tuple(name, kind, fc.uint8Array({ maxLength: 4 })), { maxLength: 7 });
    const perform = (root, list) => {
      for (const [name, kind, bytes] of list) {
        let file = root;
        for (const part of name.split('/')) {
          if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isDirectory()) {
            fs.rmSync(file, { force: true });
            fs.mkdirSync(file, bytes.length === 1 ? 0o700 : 0o755);
          }
          file = path.join(file, part);
        }
        fs.rmSync(file, { recursive: true, force: true });
        if (kind === 'folder') fs.mkdirSync(file);
        else if (kind === 'link') fs.symlinkSync(bytes.length % 2 ? '.' : 'nowhere', file);
        else if (kind !== 'nothing') fs.writeFileSync(file, bytes, { mode: kind === 'tool' ? 0o755 : 0o600 });
      }
    };
    const leaves = (root) => Object.entries(snapshot(root)).filter(([, value]) => !/^\d+\/$/.test(value));
    await fc.assert(
      fc.asyncProperty(edits, edits, async (users, agents) => {
        const made = fixture({}, ['.']);
        perform(made.root, users);
        const original = snapshot(made.root);
        await made.start();
        perform(made.lane.path, agents);
        const wanted = leaves(made.lane.path);
        const changes = await made.lane.capture(made.work);
        await made.lane.prepareProof(changes, made.work);
        assert.deepEqual(leaves(made.lane.path), wanted);
        await rebaseAndLand(made, changes.patch);
        assert.deepEqual(leaves(made.root), wanted);
        await rebaseAndLand(made, invertPatch(changes.patch));
        assert.deepEqual(snapshot(made.root), original);
        await made.lane.sync();
        assert.deepEqual(snapshot(made.lane.path), original);
      }),
      { seed: 4, numRuns: 100 },
    );
  });

  it('refuses paths that leave the project or enter .git', async () => {
    const { root, project, content, file } = fixture();
    const outside = scratch();
    fs.symlinkSync(outside, `${root}/out`);
    const adding = (name) => [{ path: name, before: null, after: file('x') }];
    assert.match((await rebase(root, adding('out/a'), content)).reason, /a link that leaves the project/);
    assert.equal(await land(project, adding('out/a'), content, landing), false);
    for (const name of ['../a', '/a', '.GIT/config'])
      assert.equal((await rebase(root, adding(name), content)).kind, 'refused');
    assert.deepEqual(snapshot(outside), {});
  });

  it('does not replace a folder in which the user has put a file', async () => {
    const { root, patch, content } = await mixedPatch();
    writeFiles(root, { 'folder/empty/mine': '' });
    assert.deepEqual(
      (await rebase(root, patch, content)).conflicts.map((conflict) => conflict.path),
      ['folder'],
    );
  });

  it('changes nothing if the user saves while it is being prepared', async () => {
    const { root, project, patch, content, original } = await mixedPatch();
    const watcher = fs.watch(root, () => {
      watcher.close();
      writeFiles(root, { edit: 'typed\n' });
    });
    assert.equal(await land(project, patch, content, { id: 'first', commit: assert.fail }), false);
    assert.deepEqual(snapshot(root), { ...original, edit: '644 typed\n' });
    assert.equal(hasPendingLanding(project), false);
  });

  it('rolls back when a write or the commit fails', async () => {
    const { root, project, patch, content, original } = await mixedPatch();
    const commit = () => Promise.reject(new Error('disk full'));
    await assert.rejects(land(project, patch, content, { id: 'first', commit }), /disk full/);
    assert.deepEqual(snapshot(root), original);
    fs.rmSync(content.pathOf(patch.find((change) => change.path === 'edit').after.hash));
    await assert.rejects(land(project, patch, content, landing), { code: 'ENOENT' });
    assert.deepEqual(snapshot(root), original);
    assert.equal(hasPendingLanding(project), false);
  });

  describe('after SIGKILL', () => {
    async function crashed(rename) {
      const made = await mixedPatch();
      const { root, project, content, patch } = made;
      const script = path.join(__dirname, 'crash-while-landing.ts');
      const args = [root, project.folder, content.folder, content.putPatch(patch).hash, String(rename)];
      const { signal, stderr } = spawnSync(process.execPath, ['-r', require.resolve('tsx/cjs'), script, ...args]);
      assert.equal(signal, 'SIGKILL', String(stderr));
      assert.ok(hasPendingLanding(project));
      return made;
    }

    for (const rename of [0, 3, 6, 'commit']) {
      it(`rolls back from ${rename === 'commit' ? 'just before the commit' : `rename ${rename}`}`, async () => {
        const { root, reopen, original } = await crashed(rename);
        await recoverLanding(reopen(), () => false);
        assert.deepEqual(snapshot(root), original);
        assert.equal(hasPendingLanding(reopen()), false);
      });
    }

    it('keeps a committed landing', async () => {
      const { root, reopen, wanted } = await crashed('commit');
      await recoverLanding(reopen(), (id) => id === 'first');
      assert.deepEqual(snapshot(root), wanted);
    });

    it('keeps what the user typed since, and needs none of its files in the project', async () => {
      const { root, reopen, original } = await crashed('commit');
      must(root, 'echo typed > edit; find . -name ".baton-*" -delete');
      await recoverLanding(reopen(), () => false);
      assert.deepEqual(snapshot(root), { ...original, edit: '644 typed\n' });
    });
  });
});

describe('merging with the user’s edits', () => {
  async function merge(base, yours, agents) {
    const { root, content, file } = fixture({ a: yours });
    const rebased = await rebase(root, [{ path: 'a', before: file(base), after: file(agents) }], content);
    if (rebased.kind !== 'conflict') return content.get(rebased.patch[0].after.hash);
    const [conflict] = rebased.conflicts;
    assert.deepEqual(
      [content.get(conflict.yours.hash), content.get(conflict.agents.hash)],
      [Buffer.from(yours), Buffer.from(agents)],
    );
    return 'conflict';
  }

  const encodings = {
    'LF text': (text) => Buffer.from(text),
    'CRLF text with a BOM': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
    'Latin-1': (text) => Buffer.from(text, 'latin1'),
  };
  for (const [name, encode] of Object.entries(encodings)) {
    it(`merges other lines of ${name}, byte for byte`, async () => {
      assert.deepEqual(await merge(...['é\nb\nc', 'é\nB\nc', 'é\nb\nÇ'].map(encode)), encode('é\nB\nÇ'));
    });
  }

  it('keeps line ends that the user converted', async () => {
    assert.equal(String(await merge('a\nb\n', 'a\r\nb\r\n', 'a\nB\n')), 'a\r\nB\r\n');
  });

  it('takes an edit that both made once', async () => {
    assert.equal(String(await merge('a\nb\nc\n', 'a\nx\nb\nc\n', 'a\nx\nb\nC\n')), 'a\nx\nb\nC\n');
  });

  it('reports a conflict, with both versions, where the result is in doubt', async () => {
    assert.equal(await merge('a\nb\n', 'a\nB\n', 'a\nβ\n'), 'conflict');
    assert.equal(await merge('a\n', 'a\nx\n', 'a\ny\n'), 'conflict');
    assert.equal(await merge('a\nb\n', 'a\nB', 'a\nb\nc\n'), 'conflict');
    assert.equal(await merge('\0\na\nb\nc\n', '\0\nA\nb\nc\n', '\0\na\nb\nC\n'), 'conflict');
  });

  it('merges a long file of repeated lines', async () => {
    const middle = '  },\n  {\n'.repeat(100_000);
    assert.ok(String(await merge(`a\n${middle}b\n`, `A\n${middle}b\n`, `a\n${middle}B\n`)) === `A\n${middle}B\n`);
  });

  (isPosix ? it : it.skip)('merges a mode with an edit, but not a deletion with one', async () => {
    const made = fixture({ a: 'typed' });
    const { root, content, file } = made;
    assert.equal((await rebase(root, [{ path: 'a', before: file('old'), after: null }], content)).kind, 'conflict');
    const { kind } = await rebaseAndLand(made, [{ path: 'a', before: file('old'), after: file('old', 0o755) }]);
    assert.deepEqual([kind, read(root, 'a'), fs.statSync(`${root}/a`).mode & 0o777], ['merged', 'typed', 0o755]);
  });
});
