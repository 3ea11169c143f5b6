import { HOSTS, isCallerDriven, type HostName } from '../../agents/catalog';
import { parallelism, reachedCap } from '../../playbook/budget';
import { isReviewer, writersUnder } from '../../playbook/review';
import { routeUnit, type Routing } from '../../playbook/routing';
import type { Place, WorkflowEvent } from '../../workflow/events';
import { commandsOf, isWriter } from '../../workflow/plan';
import { readyUnits } from '../../workflow/readiness';
import { isInlineOnly, roleOf } from '../../workflow/roles';
import { openAttempt, type JobState, type UnitState, type Workflow } from '../../workflow/state';
import { describeOccupant, type Occupancy } from './claims';
import { missingSkills } from '../project/playbook';
import type { RunContext } from '../run-context';

/** Why work that is ready did not start. */
export interface Delay {
  reason: string;
  /** It ends without the user, so the runner waits for it. */
  passes: boolean;
}

export const pendingJobs = (workflow: Workflow) =>
  [...workflow.jobs.values()].filter((job) => !job.end && !openAttempt(job));

/** The ready units that the runner has been asked to take, in dispatch order. */
export function* wantedUnits(workflow: Workflow): Generator<UnitState> {
  if (!workflow.approval) return;
  for (const unit of readyUnits(workflow)) {
    const asked = workflow.runsAll || unit.dispatch !== undefined;
    if (unit.unjudged ? asked || unit.attempts.at(-1)?.accepted : asked && !isInlineOnly(unit.spec)) yield unit;
  }
}

export function hasRoom(run: RunContext, workflow: Workflow): boolean {
  return !workflow.halted && workflow.open.size < parallelism(workflow, run.settings);
}

/** Chooses the next thing to start, and notes what held up all that it passed over. */
export class Dispatcher {
  readonly delays: Delay[] = [];
  private readonly cap: string | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly workflow: Workflow,
    private readonly occupancy: Occupancy,
  ) {
    this.cap = reachedCap(workflow)?.reason;
  }

  /** The event that starts an attempt, or that settles a task which cannot have one. */
  next(): WorkflowEvent | undefined {
    if (!hasRoom(this.run, this.workflow)) return undefined;
    for (const job of pendingJobs(this.workflow)) {
      const event = this.startJob(job);
      if (event) return event;
    }
    for (const unit of wantedUnits(this.workflow)) {
      const event = this.startUnit(unit);
      if (event) return event;
    }
    return undefined;
  }

  private startJob(job: JobState): WorkflowEvent | undefined {
    const { run, workflow } = this;
    const giveUp = (error: string) => ({ type: 'job_ended', job: job.id, error }) as const;
    if (this.cap) return giveUp(this.cap);
    if (job.settleWithin !== undefined && workflow.attempts.length >= job.settleWithin)
      return giveUp(`Planning has used its ${job.settleWithin} calls.`);
    const role = job.kind === 'plan' ? 'planner' : 'technical_analyst';
    const routing = routeUnit({ role: 'technical_analyst' }, run.hosts.facts(workflow, job.agent));
    if (!('route' in routing))
      return this.isTemporary(routing) ? this.delay(routing.reason, true) : giveUp(routing.reason);
    const route = { ...routing.route, why: ['Work on the plan is analysis.', ...routing.route.why.slice(1)] };
    return { ...this.claimed(job.id, role, this.readingPlace(route.host)), job: true, route };
  }

  private startUnit(unit: UnitState): WorkflowEvent | undefined {
    const { run, workflow, occupancy } = this;
    const { spec } = unit;
    const { approval } = workflow;
    const kept = unit.unjudged ? unit.attempts.at(-1) : undefined;
    if (!approval) return undefined;
    if (this.cap && !kept) return this.delay(this.cap, false);

    const inPlace = kept ? kept.place.kind === 'in_place' : approval.inPlace;
    const obstacle = occupancy.obstacle(spec, inPlace);
    if (obstacle) {
      const inline = isCallerDriven(obstacle.attempt.route.host);
      if (obstacle.workflow === workflow && !inline) return undefined;
      return this.delay(`Unit ${spec.unit} waits for ${describeOccupant(obstacle)}.`, !inline);
    }
    const place = inPlace ? ({ kind: 'in_place' } as const) : occupancy.freeLane();
    if (kept)
      return {
        type: 'attempt_reopened',
        attempt: kept.id,
        place: kept.place.kind === 'read_only' ? kept.place : place,
        slot: occupancy.freeSlot(),
      };

    const lacking = missingSkills(spec.skills_required, run.playbook);
    if (lacking) return { type: 'unit_held', unit: spec.unit, hold: { kind: 'skill', reason: lacking } };

    const authors = isReviewer(unit)
      ? writersUnder(workflow, unit).flatMap((writer) => writer.attempts.at(-1)?.route.host ?? [])
      : [];
    const routing = routeUnit(spec, {
      ...run.hosts.facts(workflow, approval),
      requested: unit.dispatch?.host,
      authors,
    });
    if (!('route' in routing)) return this.delay(routing.reason, this.isTemporary(routing));

    // Reviewers and analysts run tests to check their conclusions, which takes a lane.
    const onlyReads =
      !isWriter(spec) && commandsOf(spec).length === 0 && ['explorer', 'test_writer'].includes(roleOf(spec));
    const where = onlyReads && !inPlace ? this.readingPlace(routing.route.host) : place;
    return { ...this.claimed(spec.unit, roleOf(spec), where), route: routing.route };
  }

  /** A host that cannot be held to reading gets a copy. */
  private readingPlace(host: HostName): Place {
    return HOSTS[host].heldToReading ? { kind: 'read_only' } : this.occupancy.freeLane();
  }

  private claimed(task: string, role: string, place: Place) {
    return {
      type: 'claimed',
      attempt: this.workflow.attempts.length + 1,
      task,
      role,
      place,
      slot: this.occupancy.freeSlot(),
    } as const;
  }

  private isTemporary({ unavailable }: Extract<Routing, { reason: string }>): boolean {
    return unavailable.some((host) => this.workflow.pausedHosts.get(host)?.until !== undefined);
  }

  private delay(reason: string, passes: boolean): undefined {
    this.delays.push({ reason, passes });
  }
}
