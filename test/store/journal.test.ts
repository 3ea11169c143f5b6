import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { JOURNAL_FORMAT } from '../../src/store/journal-line';
import { lockHolder, tryLock } from '../../src/store/lock';
import { Project, dist, standings, writer } from '../support/project';
import { scratch, writeFiles } from '../support/scratch';

async function withNotes(...texts) {
  const project = new Project();
  await project.add([writer('a')]);
  for (const text of texts) await project.do('note', text);
  return project;
}

const notesOf = async (project) => (await project.do('status')).notes.map(({ text }) => text);

describe('The journal', () => {
  it('drops a torn last line, and writes on from the last whole one', async () => {
    const project = await withNotes('kept', 'torn');
    fs.truncateSync(project.journal, fs.statSync(project.journal).size - 9);
    assert.deepEqual(await notesOf(project), ['kept']);
    await project.do('note', 'new');
    assert.deepEqual(await notesOf(project), ['kept', 'new']);
  });

  const damages = {
    'a changed letter': (text) => text.replace('first', 'fiRst'),
    'a missing line': (text) => text.replace(/.*first.*\n/, ''),
    'a line of rubbish': (text) => text.replace(/.*first.*\n/, '\0\0\0\n'),
  };
  for (const [damage, inflict] of Object.entries(damages)) {
    it(`reports ${damage}, and leaves the file as it is`, async () => {
      const project = await withNotes('first', 'second');
      const damaged = inflict(fs.readFileSync(project.journal, 'utf8'));
      fs.writeFileSync(project.journal, damaged);
      assert.match((await project.do('note', 'third')).error, /damaged at line 2/);
      assert.deepEqual(Object.keys((await project.json('list'))[0]), ['file', 'error']);
      assert.equal(fs.readFileSync(project.journal, 'utf8'), damaged);
    });
  }

  it('does not acknowledge a change that the disk has no room for, and stays whole', async function () {
    if (process.platform === 'win32') this.skip();
    const project = await withNotes('kept');
    const before = fs.readFileSync(project.journal);
    // A limit on file size cuts a write short as a full disk does.
    const command = [process.execPath, path.join(dist, 'baton.js'), 'note', project.id, 'x'.repeat(20_000)];
    const child = spawn('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...command], { env: project.env });
    const [said, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
    assert.match(said.join(''), /^The change was not saved.*EFBIG[^\n]*\n$/);
    assert.deepEqual([code, fs.readFileSync(project.journal)], [1, before]);
  });

  it('refuses a newer format with a message', async () => {
    const project = await withNotes('first');
    fs.appendFileSync(project.journal, `{"format":${JOURNAL_FORMAT + 1},"anything":"else"}\n`);
    assert.match((await project.do('status')).error, /journal format 3; this Baton reads up to 2\. Update Baton/);
  });

  it('is private to the user', async function () {
    if (process.platform === 'win32') this.skip();
    assert.equal(fs.statSync((await withNotes()).home).mode & 0o077, 0);
  });

  for (let format = 1; format <= JOURNAL_FORMAT; format++) {
    it(`opens the stored example of format ${format} whole, and goes on with it`, async () => {
      const example = path.join(__dirname, `format-${format}`);
      const expected = JSON.parse(fs.readFileSync(path.join(example, 'expected.json'), 'utf8'));
      const project = new Project();
      fs.cpSync(path.join(example, 'store'), project.home, { recursive: true });
      project.id = expected.id;
      writeFiles(project.repo, expected.files);
      const moved = await project.do('move', project.repo);
      assert.deepEqual(
        [standings(moved), moved.cost.calls, moved.notes[0].text],
        [expected.units, expected.calls, expected.note],
      );
      assert.equal((await project.do('history')).length > expected.events, true);
      assert.match((await project.do('diff', 'a')).diff, /\+a\n/);
      assert.match((await project.do('show', 'a')).before.positive.output, /a\.txt/);
      await project.do('undo', 'a');
      assert.equal(project.has('a.txt'), false);
    });
  }
});

describe('A lock', () => {
  it('keeps others out while its holder lives, and is taken at once when the holder is dead', async () => {
    const lock = path.join(scratch(), 'lock');
    const script = `require(${JSON.stringify(path.resolve('src/store/lock.ts'))}).tryLock(process.argv[1]); console.log(); setInterval(() => {}, 1000)`;
    const holder = spawn(process.execPath, ['-r', path.resolve('test/support/register.cjs'), '-e', script, lock]);
    await once(holder.stdout, 'data');
    assert.deepEqual([tryLock(lock), lockHolder(lock).pid], [undefined, holder.pid]);
    holder.kill('SIGKILL');
    await once(holder, 'exit');
    tryLock(lock).release();
    assert.deepEqual(fs.readdirSync(path.dirname(lock)), []);
  });
});
