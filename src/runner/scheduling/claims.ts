import fs from 'node:fs';
import path from 'node:path';
import { isAgentAlive } from '../../agents/run';
import { namesIn } from '../../store/files';
import { isRunnerAlive } from '../../store/lease';
import { lockHolder, tryLock, withLock, type Lock } from '../../store/lock';
import { messageOf } from '../../workflow/errors';
import type { Place, WorkflowEvent } from '../../workflow/events';
import { runsAlone, type UnitSpec } from '../../workflow/plan';
import type { Holder } from '../../workflow/reasons';
import { withLockFiles } from '../../workflow/companions';
import { scopesOverlap } from '../../workflow/scope';
import { isInlineClaim, isOver, unitOf, type Attempt, type Workflow } from '../../workflow/state';
import type { RunContext } from '../run-context';

// Several workflows may share a folder. The project keeps only a list of them: who holds which scope and lane is read
// from their journals, so there is no second record for a crash to leave behind.

interface Occupant {
  workflow: Workflow;
  attempt: Attempt;
  state: Holder['state'];
}

/** The open attempts of every workflow on one folder. */
export class Occupancy {
  private readonly all: Occupant[];
  private readonly working: Occupant[];

  constructor(
    private readonly run: RunContext,
    private readonly own: Workflow,
  ) {
    this.all = [own, ...neighbours(run)].flatMap((workflow) => this.occupantsOf(workflow));
    // An interrupted attempt keeps its lane, which holds work that was paid for, but it holds nobody up. In place it
    // must: whatever changes in the folder would be taken for its work.
    this.working = this.all.filter(
      ({ attempt, state }) => !attempt.isJob && (state !== 'interrupted' || attempt.place.kind === 'in_place'),
    );
  }

  private occupantsOf(workflow: Workflow): Occupant[] {
    const { engine } = this.run;
    // Asked first, since it brings the workflow up to date if its runner has just ended.
    const hasRunner = workflow === this.own || isRunnerAlive(engine, workflow);
    const stateOf = (attempt: Attempt): Holder['state'] => {
      if (isInlineClaim(attempt)) return 'claimed_inline';
      const agent = { host: attempt.route.host, folder: engine.store.attemptFolder(workflow.id, attempt.id) };
      return hasRunner || isAgentAlive(agent) ? 'running' : 'interrupted';
    };
    return Array.from(workflow.open, (attempt) => ({ workflow, attempt, state: stateOf(attempt) }));
  }

  /** An attempt that this unit cannot run beside. */
  obstacle(spec: UnitSpec, inPlace: boolean): Holder | undefined {
    const occupant = this.working.find(({ workflow, attempt }) => {
      const other = unitOf(workflow, attempt.task).spec;
      const exclusive = inPlace || runsAlone(spec) || attempt.place.kind === 'in_place' || runsAlone(other);
      return (
        exclusive || scopesOverlap(withLockFiles(spec.scope), withLockFiles(other.scope), this.run.project.foldsCase)
      );
    });
    return occupant && holderOf(occupant);
  }

  /** The attempt that is working in the real folder, if one is. */
  inPlace(): Holder | undefined {
    const occupant = this.all.find(({ attempt }) => attempt.place.kind === 'in_place');
    return occupant && holderOf(occupant);
  }

  freeLane(): Place & { kind: 'lane' } {
    const ofAttempts = this.all.flatMap(({ attempt: { place } }) => (place.kind === 'lane' ? place.lane : []));
    return { kind: 'lane', lane: lowestUnused([...ofAttempts, ...reservedLanes(this.run)]) };
  }

  freeSlot(): number {
    return lowestUnused(Array.from(this.own.open, ({ slot }) => slot));
  }
}

function lowestUnused(used: number[]): number {
  let number = 0;
  while (used.includes(number)) number++;
  return number;
}

function holderOf({ workflow, attempt, state }: Occupant): Holder {
  return { workflow: workflow.id, unit: attempt.task, state };
}

const roster = (run: RunContext) => path.join(run.project.folder, 'workflows');
const claimsLock = (run: RunContext) => path.join(run.project.folder, 'claims.lock');

const reservations = (run: RunContext) => path.join(run.project.folder, 'reserved');

function reservedLanes(run: RunContext): number[] {
  const isHeld = (name: string) => lockHolder(path.join(reservations(run), name)) !== undefined;
  return namesIn(reservations(run)).filter(isHeld).map(Number);
}

/** Keeps a free lane from every attempt, until the lock is released or this process ends. */
export function reserveLane(run: RunContext): Promise<{ index: number; lock: Lock }> {
  return withLock(claimsLock(run), () => {
    const index = new Occupancy(run, run.workflow).freeLane().lane;
    const lock = tryLock(path.join(reservations(run), String(index)));
    if (!lock) throw new Error(`Lane ${index} was free, and could not be reserved.`);
    return { index, lock };
  });
}

function neighbours(run: RunContext): Workflow[] {
  const { catalog, store } = run.engine;
  return namesIn(roster(run))
    .filter((id) => id !== run.id)
    .map((id) => catalog.read(store.journalFile(id)))
    .flatMap((entry) => ('workflow' in entry ? entry.workflow : []));
}

/** Records what `decide` claims, while no other workflow on the folder can claim anything. */
export function claim(
  run: RunContext,
  decide: (workflow: Workflow, occupancy: Occupancy) => WorkflowEvent[],
): Promise<Workflow> {
  return withLock(claimsLock(run), () => {
    fs.mkdirSync(path.join(roster(run), run.id), { recursive: true });
    return run.journal.change((workflow) => decide(workflow, new Occupancy(run, workflow)));
  });
}

/** Takes a finished workflow off the project's list, and removes the lanes if no unfinished one is left. */
export function leaveProject(run: RunContext): Promise<void> {
  return withLock(claimsLock(run), async () => {
    if (run.workflow.open.size > 0) return;
    fs.rmSync(path.join(roster(run), run.id), { recursive: true, force: true, maxRetries: 3 });
    if (reservedLanes(run).length > 0) return;
    if (!neighbours(run).every((other) => isOver(other) && other.open.size === 0)) return;
    // A stray process can hold a lane on Windows. The work is done all the same, and the next run reuses the lane.
    await run.project
      .removeLanes()
      .catch((error: unknown) => run.engine.notify?.(`A lane was left in place: ${messageOf(error)}`));
  });
}
