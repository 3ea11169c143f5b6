import assert from 'node:assert/strict';
import { readPlanFolder } from '../../src/formats/read-plan';
import { lines, read, refusal } from './support';

describe('A step plan', () => {
  const prompt =
    'Objective: fix the clock. Output: a patch. Constraints: only touch src/clock.ts, never src/db.ts. Done when: `npm test` passes.';
  const plan = {
    budget: 'small',
    steps: [
      { id: 'look', agent: 'researcher', prompt: 'Find the clock' },
      { id: 'fix', agent: 'developer', tier: 'opus', prompt, depends_on: ['look'] },
      { id: 'tune', agent: 'optimizer', prompt: 'Make it fast', depends_on: ['fix'] },
      { id: 'review', agent: 'reviewer', prompt: 'Review it', depends_on: ['fix'] },
    ],
  };

  it('has its prompts taken apart', () => {
    const { goal, spec, acceptance, scope, proof, tier } = read(plan).units.fix;
    assert.deepEqual([goal, acceptance, scope], ['fix the clock.', ['`npm test` passes.'], ['src/clock.ts']]);
    assert.deepEqual([proof, tier], [{ positive: 'npm test' }, 'deep']);
    assert.match(spec, /^Output: a patch\.\n\nConstraints: only touch/);
  });

  it('runs developers and reviewers alone, and leaves only writers without a scope to refine', () => {
    const having = (key) => read(plan).draft.units.flatMap((unit) => (unit[key] ? unit.unit : []));
    assert.deepEqual([having('alone'), having('unscoped')], [['fix', 'review'], ['tune']]);
  });

  it('reads the same raw, fenced or among prose', () => {
    const json = JSON.stringify(plan, null, 1);
    for (const text of [
      `Plan {a}:\n\`\`\`json\n${json}\n\`\`\`\nOK?`,
      `I think: ${json} Go?`,
      `${json}\nShall I go on?`,
    ]) {
      assert.deepEqual(read(text, 'answer.md').draft, read(plan).draft);
    }
  });

  it('is refused when cut off, or when the coordinator is a step', () => {
    assert.match(refusal('Here:\n```json\n{"steps": [{"id": "a"},', 'a.md').message, /:3:\d+: .*cut off/);
    assert.match(refusal('Here: {"steps": [{"id": "a"},', 'a.md').message, /cut off/);
    assert.match(refusal({ steps: [{ id: 'a', agent: 'coordinator', prompt: 'x' }] }).message, /:5:.*cannot be a step/);
  });
});

describe('A brief', () => {
  const brief = {
    unit: 'due',
    goal: 'Show: due dates',
    scope: ['src/{a,b}.ts', 'docs'],
    spec: 'In red',
    acceptance: 'Shown',
    skills_required: ['ui', 'dates'],
    fallback: 'Ask',
  };

  it('reads the same alone, in a list or as lines', () => {
    const { draft } = read(brief);
    assert.deepEqual({ ...draft.units[0], ...brief, acceptance: ['Shown'] }, draft.units[0]);
    assert.deepEqual(read([brief]).draft, draft);
    const text = lines(
      'Unit: due',
      'Goal: Show: due dates',
      'Scope: src/{a,b}.ts, docs',
      'Spec: In red',
      'Acceptance: Shown',
      'Skills required: ui, dates',
      'Fallback: Ask',
    );
    assert.deepEqual(read(text, 'brief.md').draft, draft);
  });

  it('needs a scope unless its role only reads, and has unknown keys reported', () => {
    const { units, warnings } = read([
      { unit: 'a', goal: 'x', scop: 'src' },
      { unit: 'b', goal: 'y', role: 'explorer' },
    ]);
    assert.deepEqual([units.a.unscoped, units.b.unscoped], [true, undefined]);
    assert.match(warnings[0], /"scop".*Did you mean "scope"/);
  });

  it('is refused with a scope above the project', () => {
    assert.match(refusal(lines('Unit: a', 'Goal: x', 'Scope: ../b'), 'b.txt').message, /:3:1: .*above the project/);
  });
});

describe('Task Master tasks', () => {
  const tasks = [
    { id: 1, title: 'Base', status: 'completed', subtasks: ['Make the folder'] },
    {
      id: '2',
      title: 'API',
      dependencies: [1, 77],
      subtasks: [
        { id: 1, title: 'Routes', testStrategy: null },
        { id: 2, title: 'Errors', dependencies: [1], testStrategy: 'A 404 is JSON' },
      ],
    },
    { id: 3, title: 'UI', dependencies: ['2'], status: 'deferred' },
    { id: 4, title: 'Docs', dependencies: ['2.1'], status: 'cancelled' },
  ];

  it("pass a parent's dependencies to its subtasks, where a bare id is a sibling", () => {
    const { units, edges, warnings } = read({ tasks });
    assert.deepEqual(edges, { 1: '', 2.1: '1', 2.2: '2.1 1', 3: '2.1 2.2', 4: '2.1' });
    assert.deepEqual(
      [1, 3, 4].map((id) => units[id].prior.status),
      ['done', 'blocked', 'cancelled'],
    );
    assert.deepEqual([units['2.2'].acceptance, units['2.2'].group], [['A 404 is JSON'], '2 API']);
    assert.match(units[1].spec, /Make the folder/);
    assert.match(warnings.join(), /"2" depends on "77"/);
  });

  it('mean a task by a bare id that is no sibling', () => {
    const subtasks = [{ id: 1 }, { id: 2, dependencies: [1, 7, 2] }];
    assert.equal(read({ tasks: [{ id: 2 }, { id: 7 }, { id: 8, subtasks }] }).edges['8.2'], '8.1 7 2');
  });

  it('keep their ids where a script has written 4 as 4.0', () => {
    const withPoints = JSON.stringify({ tasks }).replace(/(?<=[:,[])\d+/g, '$&.0');
    assert.deepEqual(read(withPoints).draft, read({ tasks }).draft);
  });

  it("are never read from a file that is named as Baton's", () => {
    const written = lines('title: Prices', 'tasks:', '  - id: label', '    goal: Show cents');
    assert.match(refusal(written, 'plan.baton.yaml').message, /:2:1: .*Did you mean "units"/);
    assert.match(refusal({ steps: [] }, 'plan.baton.json').message, /Did you mean "units"/);
  });

  it('come from master, or from the tag asked for', () => {
    const tagged = { search: { tasks: [{ id: 9, title: 'Index' }] }, master: { tasks } };
    assert.deepEqual(read(tagged).edges, read({ tasks }).edges);
    assert.match(read(tagged).warnings[0], /not search/);
    assert.deepEqual(read(tagged, 'tasks.json', { tag: 'search' }).edges, { 9: '' });
    assert.match(refusal(tagged, 'tasks.json', { tag: 'serch' }).message, /Did you mean "search"/);
    assert.match(refusal({ a: { tasks }, b: { tasks } }).message, /Choose one .* a, b/);
  });
});

describe('Beads issues', () => {
  const issue = (id, more = {}, ...links) =>
    JSON.stringify({
      id,
      title: id,
      ...more,
      dependencies: links.map(([type, depends_on_id]) => ({ type, depends_on_id })),
    });

  it('are grouped by epic, and ordered only by what blocks', () => {
    const text = lines(
      issue('b-2', { acceptance_criteria: '- One\n- Two' }, ['parent-child', 'b-1'], ['discovered-from', 'b-4']),
      issue('b-1', {}, ['blocks', 'b-3'], ['blocks', 'b-2']),
      issue('b-1.1'),
      issue('b-3', { status: 'closed' }),
      issue('b-4', { priority: 0 }, ['blocks', 'b-1']),
      issue('b-5', { status: 'tombstone' }),
    );
    const { units, edges } = read(text, 'export.txt');
    assert.deepEqual(edges, { 'b-2': 'b-3', 'b-1.1': 'b-3', 'b-3': '', 'b-4': 'b-2 b-1.1' });
    assert.deepEqual([units['b-2'].acceptance, units['b-3'].prior.proof], [['One', 'Two'], 'claimed']);
    assert.ok(units['b-4'].priority > units['b-2'].priority);
  });

  it('keep the later of two versions', () => {
    const text = lines(
      issue('a', { status: 'closed', updated_at: '2026-02-01' }),
      issue('a', { updated_at: '2026-01-01' }),
    );
    assert.equal(read(text, 'issues.jsonl').units.a.prior.status, 'done');
  });

  it('skip a record of another type, wherever it is', () => {
    const { edges, warnings } = read(
      lines('{"_type":"memory","key":"prices"}', '', issue('a', { _type: 'issue' })),
      'export',
    );
    assert.deepEqual([edges, warnings], [{ a: '' }, ['Left out 1 record of another type than an issue, on line 1.']]);
  });

  it("are read when they are each other's parent", () => {
    const { edges, warnings } = read(
      lines(issue('a', {}, ['parent-child', 'b']), issue('b', {}, ['parent-child', 'a'])),
    );
    assert.deepEqual([edges, warnings], [{ b: '' }, ['The parents of "a" form a cycle, so it has none here.']]);
  });

  it('are refused as one JSON list, which may lack some', () => {
    for (const file of ['issues.jsonl', 'ready.json']) {
      assert.match(refusal(`[${issue('a', { issue_type: 'task' })}]`, file).message, /bd export/);
    }
  });

  it('are refused at a torn line', () => {
    assert.match(refusal(lines(issue('a'), '{"id": "b", "ti'), 'issues.jsonl').message, /:2:1: .*cut off/);
  });
});

describe('A VibeFlow workflow', () => {
  it('keeps finished work as claimed, and reopens what was under way', () => {
    const work_units = [
      { name: 'Café menu', status: 'done', evidence: ['build.log'] },
      { name: 'cart', status: 'verifying', scope: ['src/cart/'], depends_on: ['Café menu'] },
    ];
    const { draft, units, edges } = read({ goal: 'Sell coffee', success_criteria: ['Orders arrive'], work_units });
    assert.deepEqual(edges, { 'Cafe-menu': '', cart: 'Cafe-menu' });
    assert.deepEqual(units['Cafe-menu'].prior, { status: 'done', proof: 'claimed', evidence: ['build.log'] });
    assert.deepEqual([units.cart.scope, units.cart.prior], [['src/cart'], undefined]);
    assert.match(draft.goal, /Orders arrive/);
  });

  it('is refused when it has no units', () => {
    assert.match(refusal({ goal: 'x', work_units: [] }).message, /no tasks to import/);
  });
});

describe('Ralph stories', () => {
  it('run in the order of their priority, with their criteria as acceptance', () => {
    const userStories = [
      {
        id: 'US-2',
        title: 'Show it',
        acceptanceCriteria: [{ text: 'A date is in src/list.js' }],
        priority: 2,
        passes: false,
      },
      { id: 'US-1', title: 'Store it', acceptanceCriteria: ['It survives'], priority: 1, passes: true },
    ];
    const { draft, units, edges } = read({ project: 'Library', userStories }, 'prd.json');
    assert.deepEqual([draft.title, edges], ['Library', { 'US-1': '', 'US-2': 'US-1' }]);
    assert.deepEqual(units['US-1'].prior, { status: 'done', proof: 'claimed' });
    assert.deepEqual([units['US-2'].acceptance, units['US-2'].scope], [['A date is in src/list.js'], ['src/list.js']]);
  });

  it('may be a bare list without ids', () => {
    const { units } = read([{ description: 'A new chat opens', steps: ['Click New'], passes: false }], 'prd.json');
    assert.deepEqual(units['new-chat-opens'].acceptance, ['Click New']);
  });
});

describe('A Cursor plan', () => {
  it('has a unit for each to-do, which gets the text below', () => {
    const todo = (id, content, status) => [`  - id: ${id}`, `    content: ${content}`, `    status: ${status}`];
    const todos = [
      ...todo('keep', 'Keep it', 'completed'),
      ...todo('mail', 'Mail it', 'cancelled'),
      ...todo('show', 'Show it in list.js', 'in_progress'),
    ];
    const { units, edges } = read(
      lines('---', 'name: Due', 'todos:', ...todos, '---', '- [ ] See `src/list.js`'),
      'a.plan.md',
    );
    assert.deepEqual(edges, { keep: '', mail: 'keep', show: 'keep' });
    assert.deepEqual(
      [units.keep.prior.status, units.mail.prior.status, units.show.prior],
      ['done', 'cancelled', undefined],
    );
    assert.deepEqual([units.show.scope, units.show.spec], [['src/list.js'], '- [ ] See `src/list.js`']);
  });

  it('is refused where a colour code hides a key', () => {
    const written = lines('---', '\u001B[32moverview: Due\u001B[0m', 'todos: [Keep it]', '---');
    assert.match(refusal(written, 'a.plan.md').message, /:2:1: .*colour code/);
  });
});

describe("A task's status", () => {
  const files = {
    'tasks.json': (status) => ({ tasks: [{ id: 'a', status }] }),
    'issues.jsonl': (status) => JSON.stringify({ id: 'a', title: 'A', status }),
    'prd.json': (status) => ({ userStories: [{ id: 'a', status }] }),
    'a.plan.md': (status) => lines('---', 'todos:', `  - { id: a, content: A, status: ${status} }`, '---'),
    'task-1 - A.md': (status) => lines('---', 'id: a', 'title: A', `status: ${status}`, '---'),
  };
  for (const [file, withStatus] of Object.entries(files)) {
    it(`in ${file} may be in full-width letters, and is named if it is unknown`, () => {
      const [done, unknown] = ['ｄｏｎｅ', 'Erledigt'].map((status) => read(withStatus(status), file));
      assert.deepEqual([done.units.a.prior.status, done.warnings], ['done', []]);
      assert.equal(unknown.units.a.prior, undefined);
      assert.deepEqual(unknown.warnings, ['Read 1 task with the status "Erledigt" as open: a.']);
    });
  }

  it('is named if it is unknown in a Markdown heading or table, but not if it is blank', () => {
    const headings = lines('## Task 1: A', 'Status: Erledigt', '## Task 2: B', 'Status: To do');
    const table = lines('| # | Task | Status |', '|-|-|-|', '| 1 | A | Erledigt |', '| 2 | B | - |', '| 3 | C | [ ] |');
    for (const written of [headings, table]) {
      assert.deepEqual(read(written, 'plan.md').warnings, ['Read 1 task with the status "Erledigt" as open: 1.']);
    }
  });
});

describe('Backlog.md tasks', () => {
  const task = (id, ...header) => ({
    file: `shop/backlog/tasks/${id} - Work.md`,
    text: lines(
      '---',
      `id: ${id}`,
      'title: Work',
      ...header,
      '---',
      '## Acceptance Criteria',
      '- [ ] #1 It works',
      '## Definition of Done',
      '- [ ] #1 Tidy',
    ),
  });

  it('are one unit to a file', () => {
    const { file, text } = task('task-2', 'status: To Do', 'assignee: @kim');
    assert.deepEqual(read(text, file).units['task-2'].acceptance, ['It works']);
  });

  it('are one plan to a folder, where a broken file costs a warning', () => {
    const files = [
      task('task-1', 'status: Done'),
      task('task-2', 'status: To Do', 'dependencies: [OLD-1]'),
      task('task-3', 'status: ['),
    ];
    const { draft, warnings } = readPlanFolder(files, 'shop/backlog/tasks');
    assert.equal(draft.title, 'Backlog of shop');
    assert.deepEqual(
      draft.units.map(({ unit, depends_on, prior }) => [unit, depends_on, prior?.status]),
      [
        ['task-1', [], 'done'],
        ['task-2', ['task-1'], undefined],
      ],
    );
    assert.match(warnings.join(), /^Left out task-3 - Work\.md\. On line \d/);
  });
});
