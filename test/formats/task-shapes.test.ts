import assert from 'node:assert/strict';
import { MAX_MARKDOWN_LINES } from '../../src/formats/limits';
import { lines, read, refusal } from './support';

const list = (...all) => read(lines(...all), 'plan.md');
/** `a b✓` for an open unit and a done one. */
const summary = ({ draft }) =>
  draft.units.map(({ unit, prior }) => unit + (prior?.status === 'done' ? '✓' : '')).join(' ');

describe('A Markdown task list', () => {
  it('does not call the boxes under the second writing of a task left out', () => {
    const { units, warnings } = list('- [ ] Task 1: A', '## Task 1: A', '- [ ] It is shown');
    assert.deepEqual([units[1].acceptance, warnings], [['It is shown'], []]);
  });

  it('takes a heading that is only an id as the goal', () => {
    assert.equal(list('# Plan', '## Step 1', 'Keep it.', '## Step 2', 'Show it.').units[2].goal, 'Step 2');
  });

  const shapes = {
    'ids with suffixes': ['T1✓ T1A T2-LITE', '- [x] T1 A', '- [ ] T1A B', '- [ ] T2-LITE C'],
    'ids of its own': ['WEB-1✓ WEB-2', '- [x] WEB-1: A', '- [ ] WEB-2: B'],
    'boxes without ids': [
      'show-total✓ add-button',
      '- [x] Show the total',
      '- [ ] Add a button',
      '  - [ ] It asks first',
    ],
    'an amount at the start of a box': ['fix-login 99-9-uptime', '- [ ] Fix login', '- [ ] 99.9 uptime'],
    'one id among plain boxes': ['one two T3', '- [ ] One', '- [ ] Two', '## Later', '- [ ] T3 Three'],
    'a plain box among ids': ['T1 fix-typo T2', '- [ ] T1 A', '- [ ] Fix a typo', '- [ ] T2 B'],
    'headings with boxes': [
      'TASK-1✓ TASK-2 T3',
      '### TASK-1: A',
      '- [x] One',
      '### TASK-2: B',
      '- [x] Two',
      '- [ ] 99.9 percent',
      '#### T3: C',
    ],
    'headings with a status': [
      '1✓ 2✓ 3',
      '## Task 1: A ✅',
      '## Task 2: B',
      '**Status**: Done',
      '## Task 3: C',
      'Status: not done',
    ],
    'bold lines as headings': ['1 2', '**Task 1: A**', '', 'Words.', '', '**Task 2: B**', '1. One'],
    'headings over numbered boxes': ['1.1✓ 1.2', '## Task 1: A', '- [x] 1.1 B', '- [ ] 1.2 C'],
    'an overview and then headings': ['1✓ 2', '- [x] Task 1: A', '- [ ] Task 2: B', '## Task 1: A', '## Task 2: B'],
    'numbered headings with files': [
      '1✓ 2',
      '### 1. A',
      '**Files:**',
      '- `a.go`',
      '- [x] One',
      '### 2. B',
      '- [ ] Two',
    ],
    'steps that a later section tracks': [
      '1✓ 2✓',
      '## Step 1: A',
      '## Step 2: B',
      '## Status Tracking',
      '- [x] Step 1 done',
      '- [x] Tidied',
      '### Step 2: B',
      'Status: done',
    ],
    'numbered headings as groups': ['one✓ two', '## 1. A', '- [x] One', '- [ ] Two'],
    'numbered steps': ['1 2', '### Steps', '1. A', '1. B', '### Further Considerations', '1. Which zone?'],
    'steps in phases': [
      '1 2',
      '# Due',
      '**Steps**',
      '',
      '**Phase 1**',
      '1. A',
      '',
      '**Phase 2**',
      '1. B',
      '',
      '**Verification**',
      '- [ ] It works',
    ],
    'phases alone': ['1✓ 2', '## Phase 1: A', '### Success Criteria', '- [x] One', '## Phase 2: B'],
    'a table': ['T1✓ T2', '| ID | Task | Done |', '| - | - | - |', '| T1 | A | ✅ |', '| T2 | B | |'],
    'rows without a header': ['T1 T2', '| T1 | Add the cart |', '| T2 | Pay for it |'],
    'a table without ids': [
      'add-cart✓ pay',
      '| Task | Status |',
      '| - | - |',
      '| Add the cart | Done |',
      '| Pay | To do |',
    ],
    'a table that sums up the boxes': ['T1', '- [ ] T1 A', '', '| ID | Task |', '| - | - |', '| T1 | Add it |'],
    'bullets under "To do"': ['pay ship', '# Shop', '- Is fast', '## To do', '- Pay', '- Ship'],
    "an ExecPlan's progress": [
      'kept-it✓ show-it',
      '## Purpose / Big Picture',
      '## Progress',
      '- [x] (2026-05-01 10:00Z) Kept it.',
      '- [ ] Show it.',
      '## Step 1: Other',
    ],
    'a fence inside a Markdown example': [
      '1 2',
      '## Task 1: A',
      '```markdown',
      '```sh',
      'ls',
      '```',
      'Status: done',
      '```',
      '## Task 2: B',
    ],
    'code that is not indented with its task': ['T1 T2', '- [ ] T1 A', '  ```', 'code', '  ```', '- [ ] T2 B'],
  };
  for (const [name, [expected, ...written]] of Object.entries(shapes)) {
    it(`may have ${name}`, () => assert.equal(summary(list(...written)), expected));
  }

  it('reads the same however it is typed or saved', () => {
    const clean = lines('# Shop', '', '- [x] T1 Add the cart in src/cart.js', '- [ ] T2 Pay in src/pay.js');
    const ways = [
      (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      (text) => text.replaceAll(' ', '\u00A0'),
      (text) => text.replaceAll('- [', '-['),
      (text) => text.replaceAll('- [', '['),
      (text) => text.replaceAll('- [', '•\t['),
      (text) => text.replaceAll('- [', '1) ['),
      (text) => text.replaceAll('- [', '> * ['),
      (text) => text.replace(/^/gm, '        '),
      (text) => text.replace(/\[(.)\]/g, '\\[$1\\]'),
      (text) => text.replace('[x]', '[ X ]').replace('[ ]', '[]'),
      (text) => text.replace('[x]', '[✓]').replace('[ ]', '[TODO]'),
      (text) => text.replace('- [x]', '☑').replace('- [ ]', '☐'),
      (text) => text.replace('[x]', '✅').replace('[ ]', '⬜'),
      (text) => text.replace(/T\d/g, '**$&**:'),
      (text) => text.replace(/T\d/g, '[$&] —'),
      (text) => text.replaceAll(' in ', '\n  in '),
      (text) => text.replace('# Shop', 'Shop\n===='),
      (text) => text.replace('\n\n', '\n<details>\n'),
      (text) => `${text}---\n`,
      (text) => `---\nowner: kim\n---\n${text}`,
      (text) => `\`\`\`markdown\n${text}\`\`\`\n`,
    ];
    for (const way of ways) assert.deepEqual(read(way(clean), 'a.md').draft, read(clean, 'a.md').draft, way(clean));
  });

  it('reads a box with any other mark as open, and says so', () => {
    const plan = list('- [x] T1 A', '- [~] T2 B', '- [>] T3 C', '- [o] T4 D', '- [1] A footnote', '- [x](a.md) A link');
    assert.equal(summary(plan), 'T1✓ T2 T3 T4');
    assert.match(plan.warnings.at(-1), /^Read 3 tasks marked \[~\], \[>\], \[o\] as open, on lines 2-4/);
  });

  it('names whatever looks like a task and is left out, with its line', () => {
    const { warnings } = list(
      '- [x] T1 A',
      '  - [ ] Forgotten',
      '- T2 No box',
      '## Criteria',
      '- [ ] Fast',
      '## Notes',
      '- T1-T2 go first',
      '```',
      '- [ ] T3 Fenced',
    );
    assert.deepEqual(
      warnings.map((warning) => /on line .*/.exec(warning)[0]),
      ['on line 5: "Fast".', 'on line 3: "T2 No box".', 'on line 9: "T3 Fenced".', 'on line 2: "Forgotten".'],
    );
  });

  it('runs the rows that are marked as parallel together', () => {
    const rows = ['| T1 | A | [P] | |', '| T2 | B | [P] | |', '| T3 | C | | T1 |'];
    const { edges, units } = list('| ID | Description | Parallel | Depends on |', '|-|-|-|-|', ...rows);
    assert.deepEqual([edges, units.T3.inferred], [{ T1: '', T2: '', T3: 'T1 T2' }, ['T2']]);
  });

  it('takes a scope from Files, and a proof from each Run that is expected to pass', () => {
    const run = (command, expected) => ['', `Run: \`${command}\``, `Expected: ${expected}`, ''];
    const { units } = list(
      '### Task 1: Slugs\n**Files:**\n- Create: `slug.js`\n- Modify: `bin/run:10-24` - call `a.b`',
      '- [ ] **Step 1: Test it like src/old.js**',
      ...run('node --test a', 'FAIL'),
      ...run('node --test b', 'PASS'),
      'Run:\n```sh\ncd web\nnpm test\n```\nExpected: 3 pass, 0 fail',
      '### Task 2: Elsewhere',
      ...run('cd /home/kim/shop && npm test', 'PASS'),
    );
    assert.deepEqual(units[1].scope, ['slug.js', 'bin/run']);
    assert.deepEqual(
      [units[1].proof.positive, units[1].acceptance],
      ['node --test b && (cd web && npm test)', ['Slugs']],
    );
    assert.equal(units[2].proof, undefined);
  });

  it('takes as scope the places that a task names, and no example', () => {
    const scopes = {
      'Create `vitest.config.ts`, with coverage of `app/lib/**`': 'vitest.config.ts',
      'Wire `app/routes/week.$id.tsx` and app/(shop)/[id]/page.tsx.':
        'app/routes/week.$id.tsx app/(shop)/[id]/page.tsx',
      'Test it in tests/test_state.py::test_reset (tests/conftest.py)': 'tests/test_state.py tests/conftest.py',
      'src/main.cpp에 로그 추가': 'src/main.cpp',
      'Match wildcards (**/*.md)': '',
      'Fix the imports in src/**/*.ts': 'src/**/*.ts',
      'Change [`loan.js`](src/loan.js#L4) and **pkg/\\_\\_init\\_\\_.py**': 'src/loan.js pkg/__init__.py',
      'Add src/a.js like src/b.js, and do not touch src/c.js': 'src/a.js',
      'Check the postcode in src/address.js': 'src/address.js',
      'Check src/address.js': '',
      'Use React/Next.js and/or @scope/pkg/a.js': '',
      'Add it\n  - Create `src/store.ts`\n  - Leverage: src/old.ts\n  - _Requirements: 1.1_': 'src/store.ts',
      'Add it to cart.js and other.js\n- [ ] T2 Create lib/cart.js': 'lib/cart.js',
    };
    for (const [words, scope] of Object.entries(scopes))
      assert.equal(list(`- [ ] T1 ${words}`).units.T1.scope.join(' '), scope);
  });

  it('is not found in a note or an issue, whose refusal offers the planner', () => {
    const issue = lines(
      'title:\tDue dates',
      'state:\tOPEN',
      '--',
      '1. Open a loan',
      '## Acceptance criteria',
      '- [ ] It has a date',
    );
    assert.match(refusal(issue, '-').message, /baton plan --from.* on line 6: "It has a date"/);
    assert.match(refusal(lines('# Design', '## 1. Context', '- ✅ Is fast'), 'design.md').message, /baton plan --from/);
  });

  it('gives way to a plan or a brief in the same text', () => {
    const steps = JSON.stringify({ steps: [{ id: 'a', agent: 'developer', prompt: 'Do it' }] });
    assert.equal(list('## Steps', '1. Do it', '```json', steps, '```').format, 'Step plan');
    assert.equal(list('Unit: a', 'Goal: Do it', 'Spec:', '- [ ] Soon').format, 'Brief');
    assert.equal(list('## Task 1: A', 'Unit: the parser', '```json', '{"steps": [1]}', '```').format, 'Markdown tasks');
  });

  it('is refused past its limits', () => {
    assert.match(refusal('- [ ] A\n'.repeat(MAX_MARKDOWN_LINES), 'a.md').message, /at most 200,000 lines/);
    const stairs = Array.from({ length: 70 }, (_, depth) => `${' '.repeat(depth)}- [ ] A`);
    assert.match(refusal(lines(...stairs), 'a.md').message, /nested more than 64/);
  });
});
