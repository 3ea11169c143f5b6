import assert from 'node:assert/strict';
import { edited } from '../../src/formats/imports/ticks';
import { read } from './support';

/** In each file, `«old→new»` marks all that ticking its units may change. */
const FILES = {
  'boxes, and a parent with its last member': [
    'a.md',
    '1.2 3',
    '- [«→x»] 1. A\n  - [x] 1.1 B\n  - [« →x»]* 1.2 C\n- [ ] 2. D  \n*\t[«~→x»] 3. É',
  ],
  'a parent with an open member': ['a.md', '1.1', '- [ ] 1. A\n  - [« →x»] 1.1 B\n  - [ ] 1.2 C'],
  'pasted boxes': ['a.md', 'pay ship', '```md\n-\u00A0[«\u00A0→x»]\u00A0Pay 🛒\n  - [ ] Soon\n«☐→☑» Ship\n```'],
  'a repeated id': ['a.md', 'T1-2', '- [ ] T1 A\n- [« →x»] T1 B'],
  headings: [
    'a.md',
    '1 2',
    '## Task 1: A\n- [« →x»] One\n- [X] Two\n## Task 2: B\n**Status**: «TODO→DONE» | Kim\n- [ ] One',
  ],
  'a table': ['a.md', 'T1 T2', '| ID | Task | Status |\n|-|-|-|\n| T1 | a \\| b | «To do→Done» |\n| T2 | B | «→✅» |'],
  Cursor: [
    'a.plan.md',
    'a b',
    '---\ntodos:\n  - id: a\n    content: A\n    status: "«pending→completed»" # note\n  - «→status: completed\n    »id: b\n    content: B\n---\nText',
  ],
  'Backlog.md': ['task-1 - A.md', 'task-1', '---\nid: task-1\ntitle: A\nstatus: «To Do→Done»\n---\n- [ ] #1 One'],
  Ralph: [
    'prd.json',
    'a',
    '{"userStories": [\n {"id": "b", "passes": false}, // later\n {"id": "a", "passes":«false→true»}]}',
  ],
  'Task Master': [
    'tasks.json',
    '1.1',
    '{"tasks": [{«→"status": "done",»"id": 1,\n "subtasks": [{"id": 1, "status": "«pending→done»"}]}]}',
  ],
  Beads: [
    'issues.jsonl',
    'b',
    '{"id":"a","title":"A","status":"open"}\n{"id":"b","title":"\\u003c","status":"«open→closed»"}\n',
  ],
  VibeFlow: ['state.json', 'a', '{"work_units": [{"name": "a",\n "status": "«running→done»"}]}'],
};

describe('Ticking tasks off changes no other byte of', () => {
  for (const [name, [file, units, marked]] of Object.entries(FILES)) {
    it(name, () => {
      const finished = new Set(units.split(' '));
      const ticked = (text) =>
        edited(
          text,
          read(text, file)
            .ticksFor(finished)
            .flatMap(({ edits }) => edits),
        );
      for (const saved of [marked, `\uFEFF${marked.replaceAll('\n', '\r\n')}`]) {
        const [before, after] = ['$1', '$2'].map((side) => saved.replace(/«([^→]*)→([^»]*)»/g, side));
        assert.equal(ticked(before), after);
        assert.equal(ticked(after), after);
        for (const id of finished) assert.equal(read(after, file).units[id].prior.status, 'done');
      }
    });
  }
});
