import type { Prior, UnitSpec } from '../workflow/plan';
import { roleName } from '../workflow/roles';
import { clip, clipStart, oneLine } from '../workflow/words';
import type { CoordinatorDocument, CoordinatorNode } from './coordinator-document';
import { labelled, prose } from './text';

export const joined = (own: string[], carried: string[]) => [...new Set([...own, ...carried])];
const isExempt = (node: CoordinatorNode, document: CoordinatorDocument) =>
  document.schema_version < 8 || node.proof_exempt;
export const proofHeld = ({ proof }: CoordinatorNode) =>
  proof?.positive_exit_code === 0 && proof.negative_exit_code !== 0;

/** A node as a unit, with what that tool recorded of it in `prior`. */
export function specOf(node: CoordinatorNode, document: CoordinatorDocument, blocker: string | undefined): UnitSpec {
  const { spec, lineage } = node;
  const carried = lineage.obligations;
  const [positive, negative] = [node.evidence_positive_proof_command, node.evidence_negative_proof_command];
  const prior = priorOf(node, document, blocker);
  return {
    unit: node.id,
    role: roleName(node.role) ?? (node.write_scopes.length > 0 ? 'implementer' : 'explorer'),
    goal: node.title,
    acceptance: joined(node.acceptance, carried.acceptance),
    scope: joined(node.write_scopes, []),
    depends_on: joined(node.dependencies, []),
    spec: prose(
      ...joined([spec.objective], carried.objectives),
      labelled('Inputs', joined(spec.inputs, carried.inputs)),
      labelled('Outputs', joined(spec.outputs, carried.outputs)),
      labelled('Constraints', joined(spec.constraints, carried.constraints)),
      labelled('Not goals', joined(spec.non_goals, carried.non_goals)),
    ),
    complexity: node.assessment.dimensions,
    ambiguity: node.assessment.ambiguity_factors,
    open_questions: spec.open_questions,
    skills_required: [],
    requirements: joined(spec.requirement_ids, carried.requirements).filter(
      (id) => document.requirements.get(id)?.status !== 'superseded',
    ),
    priority: node.priority,
    ...(isExempt(node, document)
      ? { proofWaiver: 'predates_proofs' as const }
      : positive && { proof: { positive, negative } }),
    ...(lineage.parent_id && { parent: lineage.parent_id }),
    ...(prior && { prior }),
    ...gateAndLoopOf(node, document),
  };
}

function gateAndLoopOf({ id }: CoordinatorNode, document: CoordinatorDocument): Pick<UnitSpec, 'judges' | 'loop'> {
  const { node_metadata, gates, loops } = document.runtime_graph;
  const { judge_for: target, loop_id: loopId = '', iteration = 1 } = node_metadata.get(id) ?? {};
  const verdict = gates.get(target ?? '')?.verdicts.get(id);
  const loop = loops.get(loopId);
  const after = loop?.gate_targets[loop.gate_targets.indexOf(id) - 1];
  return {
    ...(target && { judges: { unit: target, ...(verdict && { verdict }) } }),
    ...(loop && { loop: { id: loopId, iteration, of: loop.max_iterations, ...(after && { after }) } }),
  };
}

function priorOf(node: CoordinatorNode, document: CoordinatorDocument, blocker: string | undefined): Prior | undefined {
  const standing = standingOfNode(node, blocker);
  if (!standing) return undefined;
  const finished = standing.status === 'done' || standing.status === 'verifying';
  const exempt = isExempt(node, document);
  const proved = proofHeld(node) && (finished || document.status === 'completed');
  // Until the work is finished, `evidence` is only the claim that was planned.
  const evidence = [finished ? node.evidence : undefined, node.result].flatMap((text) => text?.trim() || []);
  return {
    ...standing,
    ...(exempt ? finished && { proof: 'exempt' } : proved && { proof: 'proved' }),
    ...(evidence.length > 0 && { evidence: evidence.map((text) => clipStart(text, 4000)) }),
    attempts: node.attempts.length,
  };
}

function standingOfNode(node: CoordinatorNode, blocker: string | undefined): Prior | undefined {
  const { state, reconciliation } = node.launch;
  if (state === 'reconcile_required' || (state === 'bound' && node.status === 'cancelled')) {
    return { status: 'reconciling', reason: reconciliation ?? 'It is not known whether its agent is still at work.' };
  }
  if (state !== 'unclaimed' && state !== 'terminal') return { status: 'running' };
  switch (node.status) {
    case 'done':
    case 'running':
    case 'cancelled':
      return { status: node.status };
    case 'judging':
      return { status: 'verifying', reason: 'It waits for the verdicts of its judges.' };
    case 'skipped': {
      const reason = node.superseded_by ? `${node.superseded_by} took its place.` : node.lineage.split_reason;
      return { status: 'replaced', ...(reason && { reason }) };
    }
    case 'failed': {
      const cause = node.result ?? node.attempts.at(-1)?.outcome ?? 'It failed in Agent Coordinator.';
      return { status: 'failed', reason: blocker ?? clip(oneLine(cause), 300) };
    }
    case 'blocked':
      return { status: 'blocked', reason: blocker ?? 'It is blocked in Agent Coordinator.' };
    case 'pending':
    case 'ready':
      return blocker === undefined ? undefined : { status: 'blocked', reason: blocker };
  }
}
