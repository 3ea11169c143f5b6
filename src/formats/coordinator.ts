import { applyChange } from '../workflow/fold/workflow';
import { dependentsOf, reachable } from '../workflow/graph';
import { isWriter, type Draft, type Prior, type UnitSpec } from '../workflow/plan';
import { limitsSchema } from '../workflow/plan-schema';
import { roleOf } from '../workflow/roles';
import { isOver, specsOf, type Workflow } from '../workflow/state';
import { planProblems } from '../workflow/validate';
import { oneLine } from '../workflow/words';
import { damaged, readCoordinatorDocument, type CoordinatorDocument } from './coordinator-document';
import { joined, proofHeld, specOf } from './coordinator-node';
import { headline, labelled, prose } from './text';

const STATUSES = {
  planning: 'draft',
  running: 'active',
  blocked: 'stopped',
  completed: 'completed',
  aborted: 'aborted',
} as const;

/** An Agent Coordinator document of schema 6, 7 or 8, as a workflow that Baton's own views and rules can serve. */
export function readCoordinator(text: string, file: string): Workflow {
  const document = readCoordinatorDocument(text, file);
  const draft = draftOf(document);
  const [problem] = planProblems(draft);
  if (problem) throw damaged(file, problem.message);

  const workflow = applyChange(undefined, {
    revision: document.revision,
    at: document.created_at,
    events: [{ type: 'created', id: document.workflow_id, repo: document.repository.path, draft }],
  });
  workflow.source = 'coordinator';
  workflow.elsewhere = { status: STATUSES[document.status] };
  if (document.status === 'completed' || document.status === 'aborted') workflow.phase = document.status;
  workflow.updatedAt = document.updated_at;
  workflow.notes = document.decisions.map(({ at, text, rationale }) => ({ at, text: `${text} ${rationale}` }));

  const reason = blockersOf(document).get(undefined);
  if (reason !== undefined && !isOver(workflow)) {
    workflow.elsewhere = { status: 'stopped', reason };
    for (const unit of workflow.units.values())
      if (!unit.spec.prior) unit.hold = { kind: 'imported', status: 'blocked', text: reason };
  }
  for (const node of document.nodes.values()) {
    const unit = workflow.units.get(node.id);
    if (!unit?.spec.prior || !node.proof || proofHeld(node)) continue;
    unit.proof = { verdict: 'fails' };
  }
  return workflow;
}

function draftOf(document: CoordinatorDocument): Draft {
  const { task, conventions, nodes, requirements, events } = document;
  const blockers = blockersOf(document);
  const waiver = events.findLast(({ kind }) => kind === 'review_waived')?.message;
  return {
    title: headline(task) || document.workflow_id,
    goal: task,
    requirements: [...requirements].flatMap(([id, { text, status }]) => (status === 'superseded' ? [] : { id, text })),
    ...(waiver && { review_waiver: waiver }),
    limits: limitsSchema.parse({
      max_parallel: Math.max(1, conventions.max_parallel - conventions.reserve),
      split_total: conventions.node_complexity_split_threshold,
      split_dimension: conventions.dimension_complexity_split_threshold,
      refine_total: conventions.node_ambiguity_refine_threshold,
      refine_factor: conventions.factor_ambiguity_refine_threshold,
    }),
    units: withJudgesFree(Array.from(nodes.values(), (node) => specOf(node, document, blockers.get(node.id)))),
  };
}

/** There, a judge starts while its target still awaits the verdict. In Baton's terms it does not depend on it. */
function withJudgesFree(units: UnitSpec[]): UnitSpec[] {
  const underJudgement = new Set(units.filter(({ prior }) => prior?.status === 'verifying').map(({ unit }) => unit));
  return units.map((unit) => {
    const target = unit.judges?.unit ?? '';
    return underJudgement.has(target) ? { ...unit, depends_on: unit.depends_on.filter((id) => id !== target) } : unit;
  });
}

/** Why each held node is blocked, and under `undefined` why the whole workflow is. */
function blockersOf({ blockers, nodes, runtime_graph }: CoordinatorDocument): Map<string | undefined, string> {
  const reasons = new Map<string | undefined, string>();
  for (const { node_id: id, reason, needed, status } of blockers) {
    if (status === 'active') reasons.set(id, oneLine(`${reasons.get(id) ?? ''} ${reason} Needed: ${needed}`));
  }
  // A blocker also holds the children that its node generated. The loop visits the entries that it adds.
  for (const [id, reason] of reasons) {
    for (const child of nodes.get(id ?? '')?.lineage.child_ids ?? []) {
      if (runtime_graph.node_metadata.get(child)?.generated_by === id && !reasons.has(child))
        reasons.set(child, reason);
    }
  }
  return reasons;
}

/** The draft that carries a document on as a Baton workflow, and the units whose agents may still be at work. */
export function continueCoordinator(workflow: Workflow): { draft: Draft; openLaunches: string[] } {
  const units = structuredClone(specsOf(workflow));
  const openLaunches: string[] = [];
  for (const unit of units) {
    // That tool lets a validator write tests; in Baton a review only reads.
    if (isWriter(unit) && roleOf(unit) === 'code_reviewer') unit.role = 'implementer';
    // The proof of a judge that rejected its target is meant to fail, so closeout is not to run it.
    if (unit.judges?.verdict === 'fail') delete unit.proof;
    if (unit.prior?.status === 'running' || unit.prior?.status === 'reconciling') {
      openLaunches.push(unit.unit);
      delete unit.prior;
    }
    if (unit.prior?.status === 'verifying') settleGate(unit, unit.prior, units);
  }

  // A requirement that no unit serves would keep a Baton workflow from ever closing.
  const served = new Set(units.flatMap((unit) => unit.requirements));
  const { requirements, goal } = workflow.plan;
  const unserved = requirements.filter(({ id }) => !served.has(id)).map(({ text }) => text);
  const draft = {
    ...workflow.plan,
    goal: prose(goal, labelled('Also required', unserved)),
    requirements: requirements.filter(({ id }) => served.has(id)),
    units,
  };
  return { draft, openLaunches };
}

/** Baton has no judges. Work under judgement counts as done, and what follows it waits for the remaining judges. */
function settleGate(target: UnitSpec, { proof, evidence, attempts }: Prior, units: UnitSpec[]): void {
  const judges = units.filter((unit) => unit.judges?.unit === target.unit);
  for (const judge of judges) judge.depends_on = joined(judge.depends_on, [target.unit]);
  const against = judges.find((judge) => judge.judges?.verdict === 'fail');
  if (against) {
    target.prior = { evidence, attempts, status: 'blocked', reason: `The judge ${against.unit} rejected its work.` };
    return;
  }
  target.prior = { status: 'done', proof, evidence, attempts };
  const followers = units.filter((unit) => unit.depends_on.includes(target.unit) && !judges.includes(unit));
  for (const follower of followers) {
    const dependents = dependentsOf(units);
    const later = reachable([follower.unit], (id) => dependents.get(id));
    const awaited = judges.filter(({ unit, judges }) => !judges?.verdict && !later.has(unit)).map(({ unit }) => unit);
    follower.depends_on = joined(follower.depends_on, awaited);
  }
}
