import assert from 'node:assert/strict';
import fc from 'fast-check';
import { idOf, MOST_UNFOLDED } from '../../src/view/graph/folds';
import { isOnLineage, lineageOf, linksOf, shapeKey } from '../../src/view/graph/links';
import { filtersOf, search } from '../../src/view/graph/search';
import { reachable } from '../../src/workflow/graph';
import { arrows, drawingOf, many, plans, unit } from './shapes';

const nested = (items) => items.map((item) => (typeof item === 'string' ? item : { [item.label]: nested(item.items) }));
const reach = (edges, start) => reachable([start], (id) => edges.filter(({ from }) => from === id).map(({ to }) => to));

describe('links', () => {
  it('labels a change of role, and gives the reason for a hand-off that the playbook made', () => {
    const origin = { from: ['review'], reason: 'One defect.', fixes: 'a' };
    const links = linksOf([
      unit('a'),
      unit('b', ['a']),
      unit('review', ['b'], { role: 'code_reviewer' }),
      unit('fix', ['review'], { origin }),
    ]);
    assert.deepEqual(links, [
      { from: 'a', to: 'b', kind: 'dependency' },
      { from: 'b', to: 'review', kind: 'dependency', label: 'implementer → reviewer' },
      { from: 'review', to: 'fix', kind: 'handoff', label: 'reviewer → implementer', reason: 'One defect.' },
    ]);
  });

  it('ties a judge, a later iteration and the first parts of a split to their unit, with no dependency on it', () => {
    const links = linksOf([
      unit('work'),
      unit('judge', [], { judges: { unit: 'work', verdict: 'fail' } }),
      unit('again', [], { loop: { id: 'l', iteration: 2, of: 3, after: 'work' } }),
      unit('first', [], { parent: 'again' }),
      unit('second', ['first'], { parent: 'again' }),
    ]);
    assert.deepEqual(
      links.map(({ from, to, kind, label }) => [from, to, label ?? kind]),
      [
        ['work', 'judge', 'judge: fail'],
        ['work', 'again', 'iteration 2 of 3'],
        ['again', 'first', 'split'],
        ['first', 'second', 'dependency'],
      ],
    );
  });

  it('lights the paths through a unit, and not those around it', () => {
    const links = linksOf([
      unit('a'),
      unit('b', ['a']),
      unit('side', ['a']),
      unit('c', ['a', 'b', 'side']),
      unit('d', ['c']),
    ]);
    const lineage = lineageOf(links, 'b');
    assert.deepEqual([[...lineage.before], [...lineage.after]], [['a'], ['c', 'd']]);
    assert.deepEqual(arrows(links.filter((link) => isOnLineage(link, lineage))), ['a>b', 'b>c', 'c>d']);
  });

  it('has the same shape whatever the statuses are', () => {
    const key = shapeKey([unit('a', [], { status: 'ready' })]);
    assert.equal(shapeKey([unit('a', [], { status: 'running', step: 'Reading' })]), key);
    assert.notEqual(shapeKey([unit('a', [], { status: 'ready', group: 'G' })]), key);
  });
});

describe('implied edges', () => {
  it('hides exactly those that a longer path implies', () => {
    const property = fc.property(plans, (units) => {
      const { links, wires, implied, tree } = drawingOf(units, { framed: false });
      fc.pre(tree.folds.size === 0);
      const needed = links.filter(
        (link) =>
          !reach(
            links.filter((other) => other !== link),
            link.from,
          ).has(link.to),
      );
      assert.deepEqual(arrows(wires), arrows(needed));
      assert.equal(implied, links.length - needed.length);
    });
    fc.assert(property, { seed: 1 });
  });

  it('draws every link, in one wire, when asked to', () => {
    const property = fc.property(plans, (units) => {
      const { links, wires } = drawingOf(units, { withImplied: true });
      assert.deepEqual(arrows(wires.flatMap((wire) => wire.links)), arrows(links));
    });
    fc.assert(property, { seed: 2 });
  });

  it("keeps a judge's edge that another path implies", () => {
    const units = [unit('work'), unit('first', ['work']), unit('judge', ['first'], { judges: { unit: 'work' } })];
    assert.deepEqual(arrows(drawingOf(units).wires), ['first>judge', 'work>first', 'work>judge']);
  });
});

describe('folds', () => {
  it("nests a split in its group, and keeps a fix with its review rather than its owner's group", () => {
    const { tree } = drawingOf([
      unit('big', [], { group: 'Store' }),
      unit('small', [], { group: 'Store' }),
      unit('review', ['small'], { role: 'code_reviewer' }),
      unit('one', [], { parent: 'big', group: 'Store' }),
      unit('two', [], { parent: 'big', group: 'Store' }),
      unit('fix', ['review'], { group: 'Store', origin: { from: ['review'], fixes: 'small', round: 1 } }),
    ]);
    assert.deepEqual(nested(tree.items), [
      { Store: [{ 'big, split': ['big', 'one', 'two'] }, 'small'] },
      { 'Review round 1': ['review', 'fix'] },
    ]);
  });

  it('frames neither a single unit nor the whole plan', () => {
    assert.deepEqual(drawingOf([unit('a', [], { group: 'A' }), unit('b')]).tree.items, ['a', 'b']);
    assert.deepEqual(drawingOf(many(2, (n) => unit(`u${n}`, [], { group: 'All' }))).tree.items, ['u0', 'u1']);
  });

  it('draws a closed fold as one card, with one wire for all the links to it', () => {
    const units = [unit('root'), unit('a', ['root'], { group: 'G' }), unit('b', ['root', 'a'], { group: 'G' })];
    const { top, wires } = drawingOf(units, { isOpen: () => false });
    assert.deepEqual(top.items, ['root', 'group:G']);
    assert.deepEqual(
      wires.map(({ links }) => arrows(links)),
      [['root>a', 'root>b']],
    );
  });

  it('draws both wires between groups that depend on each other, and lays out by one', () => {
    const [front, back] = [{ group: 'Front' }, { group: 'Back' }];
    const { top, wires } = drawingOf([
      unit('a', [], front),
      unit('b', ['a'], back),
      unit('c', ['b'], back),
      unit('d', ['c'], front),
    ]);
    assert.deepEqual([wires.filter(({ from }) => from.includes(':')).length, top.edges.length], [2, 1]);
  });

  it('loses no unit when parents are named in a circle', () => {
    const { tree } = drawingOf([unit('a', [], { parent: 'b' }), unit('b', [], { parent: 'a' }), unit('c')]);
    assert.deepEqual(new Set(tree.items.flatMap((item) => item.units ?? item)), new Set(['a', 'b', 'c']));
  });

  it('gathers a wide fan into one block', () => {
    const fan = many(40, (n) => unit(`u${n}`, ['root']));
    const { tree, wires } = drawingOf([
      unit('root'),
      ...fan,
      unit(
        'end',
        fan.map((each) => each.unit),
      ),
    ]);
    assert.deepEqual(tree.items.map(idOf), ['root', 'parallel:u0', 'end']);
    assert.equal(wires.length, 2);
  });

  it('cuts a huge plan with no groups into parts that follow one another, in whatever order it is written', () => {
    const chain = many(20_000, (n) => unit(`u${n}`, n > 0 ? [`u${n - 1}`] : [])).reverse();
    const { tree, top } = drawingOf(chain, { isOpen: () => false });
    assert.ok(top.items.length <= MOST_UNFOLDED);
    assert.equal(tree.items[0].label, 'u0 … u99');
    assert.equal(top.edges.length, top.items.length - 1);
    assert.equal(new Set(tree.items.flatMap(({ units }) => units)).size, chain.length);
  });
});

describe('finding units', () => {
  const units = [
    unit('store-test', [], { goal: 'Test the Résumé store', scope: ['test/a.js'], status: 'ready', proof: 'pending' }),
    unit('store', [], { goal: 'Keep (all) searches', scope: [], status: 'done', proof: 'weak', host: 'Codex' }),
  ];

  it('needs every word, in any case, without accents, and takes no character as a pattern', () => {
    assert.deepEqual(search(units, ' RESUME  a.js'), ['store-test']);
    assert.deepEqual(search(units, '(all codex'), ['store']);
    assert.deepEqual(search(units, '.*'), []);
  });

  it('puts the unit with that very id first', () => {
    assert.deepEqual(search(units, 'store'), ['store', 'store-test']);
  });

  it('filters by status, proof, need and critical path', () => {
    const filters = filtersOf({ units, critical_path: ['store-test'], needs: [{ unit: 'store' }, {}] });
    assert.deepEqual(
      Object.fromEntries(
        filters.filter((each) => each.units.size > 0).map((each) => [each.label, [...each.units].join()]),
      ),
      {
        'Needs you': 'store',
        'Critical path': 'store-test',
        Ready: 'store-test',
        Done: 'store',
        'Weak proof': 'store',
      },
    );
  });
});
