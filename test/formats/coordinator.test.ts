import assert from 'node:assert/strict';
import { continueCoordinator, readCoordinator } from '../../src/formats/coordinator';
import { InputError } from '../../src/workflow/errors';
import { proofStatusOf } from '../../src/workflow/proof-status';
import { readyUnits, standingOf } from '../../src/workflow/readiness';
import { read, refusal } from './support';

const HELD = { positive_exit_code: 0, negative_exit_code: 1 };

const node = (id, status = 'pending', launch = 'unclaimed', more = {}) => ({
  id,
  title: `Do ${id}`,
  role: 'implementer',
  status,
  launch: { state: launch, reconciliation: null },
  write_scopes: [`src/${id}`],
  acceptance: ['It works'],
  spec: { objective: `Make ${id}` },
  assessment: { dimensions: { change_surface: 1 }, ambiguity_factors: {} },
  lineage: { parent_id: null },
  evidence: 'The test passes',
  evidence_positive_proof_command: 'make test',
  evidence_negative_proof_command: 'false',
  proof: null,
  ...more,
});

const document = (nodes, more = {}) => ({
  schema_version: 8,
  workflow_id: 'wf-1',
  task: 'Lend books. Readers can borrow.',
  repository: { path: '/library' },
  status: 'running',
  revision: 12,
  created_at: '2026-01-01T00:00:00Z',
  updated_at: '2026-01-02T00:00:00Z',
  conventions: {
    max_parallel: 4,
    reserve: 1,
    node_complexity_split_threshold: 6,
    dimension_complexity_split_threshold: 3,
    node_ambiguity_refine_threshold: 4,
    factor_ambiguity_refine_threshold: 2,
  },
  nodes: Object.fromEntries(nodes.map((one) => [one.id, one])),
  requirements: {},
  ...more,
});

const open = (value) => readCoordinator(JSON.stringify(value), 'wf-1.json');
const shown = (workflow) =>
  Array.from(
    workflow.units,
    ([id, unit]) => `${id} ${standingOf(workflow, unit).status} ${proofStatusOf(unit, false)}`,
  );
const ready = (workflow) => Array.from(readyUnits(workflow), ({ spec }) => spec.unit);

describe('An Agent Coordinator document', () => {
  const midRun = document(
    [
      node('done', 'done', 'terminal', { proof: HELD, result: '3 passed' }),
      node('live', 'running', 'running', { role: 'validator' }),
      node('lost', 'ready', 'reconcile_required'),
      node('broke', 'failed', 'terminal', { proof: { positive_exit_code: 1, negative_exit_code: 0 } }),
      node('held'),
      node('split', 'skipped'),
      node('big', 'pending', 'unclaimed', { assessment: { dimensions: { breadth: 3 }, ambiguity_factors: {} } }),
      node('constructor', 'pending', 'unclaimed', { dependencies: ['done'], lineage: { parent_id: 'split' } }),
    ],
    { blockers: [{ node_id: 'held', reason: 'No name yet.', needed: 'A name', status: 'active' }] },
  );

  it("is shown under its own id and thresholds, by Baton's rules", () => {
    const workflow = open(midRun);
    const { id, source, revision, updatedAt, plan, units } = workflow;
    const { status } = workflow.elsewhere;
    assert.deepEqual([id, source, status, revision, plan.title], ['wf-1', 'coordinator', 'active', 12, 'Lend books']);
    assert.equal(updatedAt, Date.UTC(2026, 0, 2));
    assert.deepEqual(shown(workflow), [
      'done done proved',
      'live running pending',
      'lost reconciling pending',
      'broke failed failed',
      'held blocked pending',
      'split replaced pending',
      'big needs_split pending',
      'constructor ready pending',
    ]);
    assert.equal(units.get('held').spec.prior.reason, 'No name yet. Needed: A name');
    assert.deepEqual(units.get('split').children, ['constructor']);
  });

  it('has nothing ready while the whole workflow is blocked', () => {
    const blockers = [{ node_id: null, reason: 'Frozen.', needed: 'A thaw', status: 'active' }];
    const workflow = open(document([node('a')], { blockers }));
    assert.deepEqual(
      [workflow.elsewhere, ready(workflow)],
      [{ status: 'stopped', reason: 'Frozen. Needed: A thaw' }, []],
    );
  });

  it('is exempt from proofs in schemas 6 and 7', () => {
    for (const schema_version of [6, 7]) {
      const workflow = open(document([node('a', 'done', 'terminal'), node('b')], { schema_version }));
      assert.deepEqual(shown(workflow), ['a done exempt', 'b ready exempt']);
    }
  });

  it('continues with its finished work, and its open launches pending and listed', () => {
    const { units, coordinator } = read(midRun);
    assert.deepEqual(coordinator, { id: 'wf-1', repo: '/library', openLaunches: ['live', 'lost'] });
    assert.deepEqual(units.done.prior.evidence, ['The test passes', '3 passed']);
    assert.deepEqual([units.live.prior, units.lost.prior, units.live.role], [undefined, undefined, 'implementer']);
  });

  const judged = (verdict) =>
    open(
      document(
        [
          node('old', 'skipped'),
          node('work', 'judging', 'terminal', { proof: HELD }),
          node('first', 'done', 'terminal', { dependencies: ['work'] }),
          node('second', 'pending', 'unclaimed', { dependencies: ['work'] }),
          node('next', 'pending', 'unclaimed', { dependencies: ['work'] }),
        ],
        {
          runtime_graph: {
            node_metadata: {
              work: { loop_id: 'l', iteration: 2 },
              first: { judge_for: 'work' },
              second: { judge_for: 'work' },
            },
            gates: { work: { verdicts: { first: verdict } } },
            loops: { l: { max_iterations: 3, gate_targets: ['old', 'work'] } },
          },
        },
      ),
    );

  it('shows judges and loops', () => {
    const workflow = judged('pass');
    assert.deepEqual(ready(workflow), ['second']);
    assert.deepEqual(workflow.units.get('first').spec.judges, { unit: 'work', verdict: 'pass' });
    assert.deepEqual(workflow.units.get('work').spec.loop, { id: 'l', iteration: 2, of: 3, after: 'old' });
  });

  it('continues judged work behind its remaining judges, or blocked if one rejected it', () => {
    const workflow = judged('pass');
    const [, work, , , next] = continueCoordinator(workflow).draft.units;
    assert.deepEqual([work.prior.status, next.depends_on], ['done', ['work', 'second']]);
    assert.equal(workflow.units.get('work').spec.prior.status, 'verifying');
    assert.equal(continueCoordinator(judged('fail')).draft.units[1].prior.status, 'blocked');
  });

  it('is refused with the cause when it is unsupported or damaged', () => {
    const refuses = (text, cause) =>
      assert.throws(
        () => readCoordinator(text, 'wf.json'),
        (error) => error instanceof InputError && cause.test(error.message),
      );
    refuses('{"schema_version": 9}', /version 9/);
    refuses(JSON.stringify(midRun).slice(0, 300), /not complete JSON/);
    refuses(JSON.stringify(document([node('a', 'lost')])), /nodes\.a\.status must be one of/);
    refuses(JSON.stringify(document([node('a', 'pending', 'unclaimed', { dependencies: ['a'] })])), /cycle/);
    assert.match(refusal({ ...midRun, schema_version: 3 }).message, /^plan\.json:1:1: This file has the unsupported/);
  });
});
