// What a unit's agent needs before it starts: a workspace, the proof's verdict on the old code, and a brief.
import { isCallerDriven } from '../../agents/catalog';
import { briefFor } from '../../playbook/briefs/brief';
import { isReviewer, writersUnder } from '../../playbook/review';
import { isAskedToReply } from '../../playbook/threads';
import { landedInOrder } from '../../workflow/changes';
import { attemptsToBuildOn } from '../../workflow/kept-work';
import type { Patch } from '../../workflow/patch';
import { commandsOf, isWriter, type UnitSpec } from '../../workflow/plan';
import { unitOf, type Attempt, type UnitState, type Workflow } from '../../workflow/state';
import { takeCheckBaselines } from '../checks/first-run';
import { fileDiffs, projectFacts } from '../project/brief-facts';
import { noteBranch } from '../project/branch';
import { refuseCommandsUnfitForCopy, refuseProofUnfitForCopy } from './copy-fitness';
import { recoverProject } from '../project/landing';
import type { RunContext } from '../run-context';
import type { Call, Prepared } from './agent-call';
import { takeBaselines } from './baseline';
import { refuseUnrunnableProof } from './preflight';
import { loadChanges } from './stored-changes';

const MOST_SKIPPED = 20;
const MOST_RELATED_UNITS = 50;

export async function prepareUnit(run: RunContext, attempt: Attempt): Promise<Prepared> {
  const { place } = attempt;
  const { scope } = run.unit(attempt.task).spec;
  const lane = place.kind === 'lane' ? run.project.lane(place.lane) : undefined;
  await recoverProject(run);
  await noteBranch(run);
  const scopeStamp = await run.observer().stamp(scope);
  const landings = run.workflow.landings.size;
  const skipped = (await lane?.sync(run.signal))?.skipped ?? [];
  if (lane) await refuseCommandsUnfitForCopy(run, lane, run.unit(attempt.task).spec, skipped);

  const earlier = earlierWork(run, run.unit(attempt.task), attempt);
  if (place.kind !== 'read_only') {
    // What a check writes must not count for the proof, nor as the agent's work.
    if (scope.length > 0 && (await takeCheckBaselines(run, attempt))) await lane?.reset(run.signal);
    const ranCommands = await takeBaselines(run, attempt);
    if (lane && ranCommands) refuseProofUnfitForCopy(run, lane, run.unit(attempt.task));
    refuseUnrunnableProof(run, attempt);
    // What a proof writes is not the agent's work.
    if (ranCommands) await lane?.reset(run.signal);
    await run.workspace(place).begin({ scope, content: run.content, signal: run.signal }, earlier);
  }
  const followUpsSeen = run.workflow.followUps.length;
  return {
    call: callFor(run, attempt, await briefOf(run, attempt, earlier)),
    start: {
      scopeStamp,
      landings,
      followUpsSeen,
      skipped: skipped.length > 0 ? skipped.slice(0, MOST_SKIPPED) : undefined,
    },
  };
}

/** A lane goes on from the last patch that did not land. In place, whatever the last attempt did is still there. */
function earlierWork(run: RunContext, unit: UnitState, { place }: Attempt): Patch {
  const attempts = place.kind === 'in_place' ? unit.attempts : attemptsToBuildOn(unit);
  const last = attempts.findLast((attempt) => attempt.capture);
  if (!last?.capture || last.end?.outcome === 'done' || last.place.kind !== place.kind) return [];
  if (place.kind === 'in_place') return loadChanges(run, last);
  return last.landed ? [] : run.content.getPatch(last.capture.patch);
}

async function briefOf(run: RunContext, attempt: Attempt, earlier: Patch): Promise<string> {
  const facts = await projectFacts(run);
  const { workflow } = run;
  const unit = unitOf(workflow, attempt.task);
  const reviewed = isReviewer(unit) ? landedInOrder(writersUnder(workflow, unit)) : [];
  return briefFor(workflow, unit, {
    ...facts,
    inPlace: attempt.place.kind !== 'lane',
    inline: isCallerDriven(attempt.route.host),
    reviewed: fileDiffs(run, reviewed),
    carried: earlier.map((change) => change.path),
    outputOf: run.outputOf,
  });
}

function callFor({ workflow }: RunContext, attempt: Attempt, brief: string): Call {
  const { approval } = workflow;
  if (!approval) throw new Error('An attempt was claimed with no approval.');
  const { spec } = unitOf(workflow, attempt.task);
  // Those who check others' work may run the proofs of the units before them.
  const checked = isWriter(spec) ? [] : spec.depends_on.slice(0, MOST_RELATED_UNITS);
  const commands = [spec, ...checked.map((id) => unitOf(workflow, id).spec)].flatMap(commandsOf);
  return {
    brief,
    agent: approval.request.agent,
    output: outputKindOf(workflow, spec),
    access: isWriter(spec) ? 'write' : 'read',
    commands: [...new Set([...commands, ...workflow.checks.map(({ command }) => command)])].filter((command) =>
      approval.commands.has(command),
    ),
    network: approval.request.options.network,
    webSearch: spec.role === 'researcher',
  };
}

function outputKindOf(workflow: Workflow, spec: UnitSpec): Call['output'] {
  if (spec.origin?.revises !== undefined) return 'revision';
  return isAskedToReply(workflow, spec.unit) ? 'replies' : 'result';
}
