import { isCallerDriven } from '../../agents/catalog';
import type { Workspace } from '../../lanes/workspace';
import { briefFor } from '../../playbook/briefs/brief';
import { isReviewer, writersUnder } from '../../playbook/review';
import { splitAncestors } from '../../workflow/edits';
import type { ProofRun, WorkflowEvent } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import { commandsOf, type UnitSpec } from '../../workflow/plan';
import { unitOf, type Attempt, type UnitState } from '../../workflow/state';
import { landedInOrder } from '../../workflow/changes';
import { loadChanges } from './capture';
import { fileDiffs, projectFacts } from '../project/brief-facts';
import { recoverProject } from '../project/landing';
import { executor, prove } from '../commands/proofs';
import type { RunContext } from '../run-context';

export interface Prepared {
  brief: string;
  /** Paths that the lane was made without. */
  skipped: string[];
  /** The stamp of the real scope, from just before the lane was made. */
  copied: string;
}

/** Makes a claimed attempt's workspace ready for whoever does the work, and writes their brief. */
export async function prepare(run: RunContext, attempt: Attempt): Promise<Prepared> {
  const unit = unitOf(run.workflow, attempt.task);
  const { place } = attempt;
  const lane = place.kind === 'lane' ? run.project.lane(place.lane) : undefined;
  await recoverProject(run);
  const copied = await run.observer().stamp(unit.spec.scope);
  const skipped = (await lane?.sync(run.signal))?.skipped ?? [];

  const earlier = earlierWork(run, unit, attempt);
  if (place.kind !== 'read_only') {
    // What a proof writes is not the agent's work.
    if (await takeBaselines(run, unit, attempt)) await lane?.reset(run.signal);
    await run.workspace(place).begin({ scope: unit.spec.scope, content: run.content, signal: run.signal }, earlier);
  }

  const { workflow } = run;
  const reviewed = isReviewer(unit) ? landedInOrder(writersUnder(workflow, unit)) : [];
  const brief = briefFor(workflow, unit, {
    ...(await projectFacts(run)),
    inPlace: place.kind !== 'lane',
    inline: isCallerDriven(attempt.route.host),
    reviewed: fileDiffs(run, reviewed),
    carried: earlier.map((change) => change.path),
    outputOf: run.outputOf,
  });
  return { brief, skipped, copied };
}

/** A lane goes on from an interrupted attempt. In place, whatever the last attempt did is still there. */
function earlierWork(run: RunContext, unit: UnitState, { place }: Attempt): Patch {
  const last = unit.attempts.findLast((attempt) => attempt.capture);
  if (!last?.capture || last.end?.outcome === 'done' || last.place.kind !== place.kind) return [];
  if (place.kind === 'in_place') return loadChanges(run, last);
  return last.end?.outcome === 'interrupted' ? run.content.getPatch(last.capture.patch) : [];
}

/** Runs the proof before the work: the unit's, and that of each unit it was split from. Says whether any ran. */
async function takeBaselines(run: RunContext, unit: UnitState, attempt: Attempt): Promise<boolean> {
  const { workflow } = run;
  const mended = workflow.units.get(unit.spec.origin?.fixes ?? '');
  const events: WorkflowEvent[] = [];
  for (const { spec, baseline } of [unit, ...splitAncestors(workflow, unit.spec)]) {
    if (
      baseline ||
      !spec.proof?.positive ||
      !commandsOf(spec).every((command) => workflow.approval?.commands.has(command))
    )
      continue;
    // A fix shares its owner's baseline, since the owner's work has already made the proof hold.
    const inherited =
      mended && JSON.stringify(mended.spec.proof) === JSON.stringify(spec.proof) ? mended.baseline : undefined;
    events.push({
      type: 'baseline_taken',
      unit: spec.unit,
      run: inherited ?? (await baselineOf(run, spec, run.workspace(attempt.place))),
    });
  }
  await run.journal.record(...events);
  return events.length > 0;
}

/** A proof that fails only for want of its setup, or of a warm cache, would make any patch look proved. */
async function baselineOf(run: RunContext, { setup, proof }: UnitSpec, workspace: Workspace): Promise<ProofRun> {
  // The setup may itself fail before the work, and then so does the proof.
  if (setup !== undefined) await executor(run, workspace)(setup);
  const first = await prove(run, proof, workspace);
  const timedOut = ((first.negative ?? first.positive)?.ms ?? 0) >= run.workflow.plan.limits.proof_s * 1000;
  return timedOut ? prove(run, proof, workspace) : first;
}
