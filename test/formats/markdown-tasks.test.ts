import assert from 'node:assert/strict';
import fc from 'fast-check';
import { lines, read, refusal } from './support';

const tasks = (...all) => read(lines(...all), 'specs/001-loans/tasks.md');

describe('Spec Kit tasks', () => {
  it('follow phases and [P] marks, with written dependencies told from inferred ones', () => {
    const { format, draft, units, edges, warnings } = tasks(
      '# Tasks: Loans',
      '- [P] marks tasks that may run together',
      '## Phase 1: Setup',
      '- [X] T001 Create the module in src/loans/index.ts',
      '- [ ] **T002** [P] [US1, US2] Add the model',
      '- [ ] T003 [P] Add the clock',
      '## Phase 2: Lending',
      '- [ ] T004 [P] Lend a book *(depends on T001 and T099)*',
      '- [ ] T004a [P1] Renew a loan',
      '```',
      '- [ ] T900 An example',
      '```',
      '<!--',
      '- [ ] T901 Put off',
      '-->',
      '- [ ] 100 readers can borrow at once',
    );
    assert.deepEqual([format, draft.title], ['Spec Kit tasks', 'Loans']);
    assert.deepEqual(edges, { T001: '', T002: 'T001', T003: 'T001', T004: 'T001 T002 T003', T004a: 'T004' });
    assert.deepEqual(units.T004.inferred, ['T002', 'T003']);
    assert.deepEqual(units.T001.prior, { status: 'done', proof: 'claimed' });
    assert.deepEqual(
      [units.T002.goal, units.T002.group, units.T002.unscoped],
      ['Add the model', 'Phase 1: Setup', true],
    );
    assert.match(warnings.join('\n'), /1 checkbox without[^]*"T004" depends on "T099", which is not in the file/);
  });

  it('take a scope and a proof only from plain statements', () => {
    const { units } = tasks(
      '- [ ] T001 Add `Loan.due` to `src\\loan.ts:10-20` and README.md, using github.com/x/y.go as in plan.md',
      '  - **Verify**: `npm test -- loan` passes',
      '- [ ] T002 Run scripts/lint.sh',
      '  - **Verify**: `npm test` fails before the fix',
    );
    assert.deepEqual(
      [units.T001.scope, units.T001.proof],
      [['src/loan.ts', 'README.md'], { positive: 'npm test -- loan' }],
    );
    assert.deepEqual([units.T002.scope, units.T002.proof, units.T002.unscoped], [[], undefined, true]);
  });

  it('run a wave together, and read a range of dependencies', () => {
    const { edges } = tasks(
      '**Wave 1**',
      '- [ ] T1 A',
      '- [ ] T2 B',
      '**Wave 2**',
      '- [ ] T3 C',
      '**Wave 3**',
      '- [ ] T4 D [depends on T1–T3]',
    );
    assert.deepEqual(edges, { T1: '', T2: '', T3: 'T1 T2', T4: 'T1 T2 T3' });
  });

  it('read the same with trailing spaces', () => {
    const written = ['- [ ] T1 A', '  - One', '  - Two'];
    assert.deepEqual(tasks(...written.map((line) => `${line}  `)).draft, tasks(...written).draft);
  });

  it('wait for an open task behind a ticked one', () => {
    assert.equal(tasks('- [ ] T1 A', '- [x] T2 B', '- [ ] T3 C').edges.T3, 'T2 T1');
  });

  it('move behind a later task that they depend on', () => {
    const { edges } = tasks('- [ ] T1 A', '- [ ] T2 B (depends on T3)', '- [ ] T3 C', '- [ ] T4 D');
    assert.deepEqual(edges, { T1: '', T2: 'T3', T3: 'T1', T4: 'T2' });
  });

  it('never gain a cycle, nor lose a written dependency', () => {
    const task = fc.record({
      rank: fc.nat(20),
      on: fc.nat(11),
      mark: fc.constantFrom('', '[P]'),
      box: fc.constantFrom(' ', 'x'),
    });
    const property = fc.property(fc.array(task, { minLength: 1, maxLength: 12 }), (all) => {
      const written = all.map(({ rank, on }) => (all[on]?.rank < rank ? `T${on}` : undefined));
      const { units } = tasks(
        ...all.map(
          ({ mark, box }, n) => `- [${box}] T${n} ${mark} Work ${written[n] ? `(depends on ${written[n]})` : ''}`,
        ),
      );
      for (const [n, id] of written.entries()) {
        const { depends_on, inferred = [] } = units[`T${n}`];
        assert.deepEqual(
          depends_on.filter((other) => !inferred.includes(other)),
          id ? [id] : [],
        );
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('need few edges between two wide phases', () => {
    const phase = (n) => [`## Phase ${n}`, ...Array.from({ length: 1000 }, (_, at) => `- [ ] T${n}.${at} [P] Work`)];
    const { units, draft } = tasks(...phase(1), ...phase(2));
    assert.equal(draft.units.flatMap((unit) => unit.depends_on).length, 1999);
    assert.deepEqual([units['T2.0'].depends_on.length, units['T2.999'].depends_on], [1000, ['T2.0']]);
  });

  it('give a repeated id one of its own, and mean the nearest by it', () => {
    const { units, warnings } = tasks('- [x] T1 A', '- [ ] T1 B', '- [ ] T1-2 C', '- [ ] T2 D (depends on T1)');
    assert.deepEqual(Object.keys(units), ['T1', 'T1-3', 'T1-2', 'T2']);
    assert.deepEqual([units.T2.depends_on, units.T2.inferred], [['T1-3', 'T1-2'], ['T1-2']]);
    assert.deepEqual(warnings, ['The id "T1" is repeated on line 2. That task is now "T1-3".']);
  });

  it('lose a cycle through a finished task, and keep the edges around it', () => {
    const { edges, warnings } = tasks('- [x] T1 depends on T2', '- [x] T2 depends on T1', '- [x] T3 depends on T1');
    assert.deepEqual(edges, { T1: '', T2: 'T1', T3: 'T1 T2' });
    assert.match(warnings[0], /cycle .* finished tasks: T1, T2\./);
  });

  it('do not wait for a task that is struck out', () => {
    const { units, edges } = tasks('- [ ] T1 A', '- [ ] ~~T2 B~~', '- [ ] T3 C');
    assert.deepEqual([units.T2.prior.status, edges.T3], ['cancelled', 'T1']);
  });

  it('are refused at a cycle of open tasks, a merge conflict or a colour code', () => {
    assert.match(refusal(lines('- [ ] T1 A', '\u001B[32m- [ ] T2 B'), 'tasks.md').message, /:2:1: .*colour code/);
    assert.match(
      refusal(lines('- [ ] T1 depends on T2', '- [ ] T2 depends on T1'), 'tasks.md').message,
      /:1:1: .*cycle/,
    );
    assert.match(refusal(lines('- [ ] T1 A', '<<<<<<< HEAD', '- [x] T2 B'), 'tasks.md').message, /:2:1: .*conflict/);
  });
});

describe('Kiro tasks', () => {
  const written = [
    '# Implementation Plan',
    '- [x] 1. Storage',
    '  - Keep loans on disk',
    '  - [x] 1.1 Schema',
    '    - _Requirements: 2.1, 2.2_',
    '  - [ ]* 1.2 Property test',
    '- [ ] 2. Checkpoint',
    '## 3. Screens',
    '- [ ] **3.1** (P) List',
    '- [ ] 3.2 (P) Form',
    '  - _Depends: 1_',
  ];

  it('become units in order, grouped by number, where an optional task holds nothing back', () => {
    const { format, draft, units, edges, warnings } = tasks(...written);
    assert.deepEqual([format, draft.title], ['Kiro tasks', '001-loans']);
    assert.deepEqual(edges, { 1.1: '', 1.2: '1.1', 2: '1.1', 3.1: '2', 3.2: '1.1 1.2 2' });
    assert.deepEqual(
      [units['1.2'].group, units['1.2'].prior, units['3.1'].group],
      ['1 Storage', undefined, '3 Screens'],
    );
    assert.match(units['1.2'].spec, /optional[^]*Keep loans on disk/);
    assert.deepEqual(warnings, ['"1" is done, but these stay open: 1.2.']);
  });

  it('follow the wave graph, with checkpoints after the tasks above them', () => {
    const graph =
      '{"waves": [{"id": 0, "tasks": ["1.1", "3.1"]}, {"id": 1, "tasks": ["1.2"]}, {"tasks": ["3.2", "9"]}]}';
    const { edges, warnings } = tasks(...written, '```json', graph, '```');
    assert.deepEqual(edges, { 1.1: '', 1.2: '1.1 3.1', 2: '1.1 3.1', 3.1: '', 3.2: '1.1 1.2 2' });
    assert.match(warnings[0], /A wave names "9"/);
  });
});
