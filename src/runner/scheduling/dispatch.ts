import { HOSTS, type HostName } from '../../agents/catalog';
import { parallelism, reachedCap } from '../../playbook/budget';
import { areSlowChecksDue } from '../../playbook/checks';
import { PLANNING_CALLS, planningCallsLeft } from '../../playbook/planning';
import { isReviewer, writersUnder } from '../../playbook/review';
import { routeUnit, type Routing } from '../../playbook/routing';
import { conversationToContinue } from '../../workflow/conversations';
import type { Place, WorkflowEvent } from '../../workflow/events';
import { commandsOf, isWriter } from '../../workflow/plan';
import { readyUnits } from '../../workflow/readiness';
import type { Reason } from '../../workflow/reasons';
import { isInlineOnly, roleOf } from '../../workflow/roles';
import { asksFor, dispatchedHost, type RunRequest } from '../../workflow/run-request';
import { openAttempt, openJobs, wantsRunner } from '../../workflow/state';
import type { Attempt, JobState, UnitState, Workflow } from '../../workflow/state';
import { networkQuestion } from '../project/network';
import { missingSkills } from '../project/playbook';
import type { RunContext } from '../run-context';
import type { Occupancy } from './claims';

/** Why work that is ready did not start. The runner waits for a delay that ends by itself. */
export interface Delay {
  reason: Reason;
  ends: 'by_itself' | 'by_user';
}

export const pendingJobs = (workflow: Workflow) => openJobs(workflow).filter((job) => !openAttempt(job));

/** The ready units that the runner is to take, in dispatch order. */
export function* wantedUnits(workflow: Workflow): Generator<UnitState> {
  const request = workflow.approval?.request;
  if (!request) return;
  for (const unit of readyUnits(workflow)) {
    // A review of code that is about to be sent back would be paid for twice.
    const isTooEarly = isReviewer(unit) && areSlowChecksDue(workflow);
    if (isWanted(workflow, request, unit) && !isTooEarly) yield unit;
  }
}

function isWanted({ phase }: Workflow, request: RunRequest, { spec, next }: UnitState): boolean {
  if (next === 'judge_accepted') return true;
  if (phase !== 'running' || !asksFor(request, spec.unit)) return false;
  if (next !== 'new_attempt') return true;
  const hasHost = request.agent.hosts.length > 0 || dispatchedHost(request, spec.unit) !== undefined;
  return hasHost && !isInlineOnly(spec);
}

export function hasRoom(run: RunContext, workflow: Workflow): boolean {
  return wantsRunner(workflow) && workflow.open.size < parallelism(workflow, run.settings);
}

/** Chooses the next thing to start, and notes what held up all that it passed over. */
export class Dispatcher {
  readonly delays: Delay[] = [];
  private readonly cap: Reason | undefined;

  constructor(
    private readonly run: RunContext,
    private readonly workflow: Workflow,
    private readonly occupancy: Occupancy,
    /** Set while the real folder is on another branch. */
    private readonly switched?: Reason,
  ) {
    this.cap = reachedCap(workflow);
  }

  /** The event that starts an attempt, or that settles a task which cannot have one. */
  next(): WorkflowEvent | undefined {
    const { workflow } = this;
    if (!hasRoom(this.run, workflow)) return undefined;
    for (const job of pendingJobs(workflow)) {
      const event = this.startJob(job);
      if (event) return event;
    }
    const request = workflow.approval?.request;
    if (!request) return undefined;
    const question = this.switched ?? networkQuestion(this.run, request);
    for (const unit of wantedUnits(workflow)) {
      if (question) return this.passOver({ reason: question, ends: 'by_user' });
      const kept = unit.next === 'new_attempt' ? undefined : unit.attempts.at(-1);
      const event = kept ? this.reopen(unit, kept) : this.startUnit(unit, request);
      if (event) return event;
    }
    return undefined;
  }

  private startJob(job: JobState): WorkflowEvent | undefined {
    const { run, workflow } = this;
    const giveUp = (reason: Reason) => ({ type: 'job_ended', job: job.id, reason }) as const;
    if (this.cap) return giveUp(this.cap);
    if (planningCallsLeft(workflow, job) === 0) return giveUp({ kind: 'planning_calls_used', calls: PLANNING_CALLS });

    const routing = routeUnit({ role: 'technical_analyst' }, run.hosts.facts(workflow, job.agent));
    if (!('route' in routing)) {
      const delay = this.delayFor(routing);
      return delay.ends === 'by_itself' ? this.passOver(delay) : giveUp(delay.reason);
    }
    const role = job.kind === 'plan' ? 'planner' : 'technical_analyst';
    const route = { ...routing.route, why: ['Work on the plan is analysis.', ...routing.route.why.slice(1)] };
    return { ...this.claimed(job.id, role, this.readingPlace(route.host)), job: true, route };
  }

  private reopen(unit: UnitState, kept: Attempt): WorkflowEvent | undefined {
    const { occupancy } = this;
    if (this.isHeldUp(unit, kept.place.kind === 'in_place')) return undefined;
    const place = kept.place.kind === 'lane' ? occupancy.freeLane() : kept.place;
    return { type: 'attempt_reopened', attempt: kept.id, place, slot: occupancy.freeSlot() };
  }

  private startUnit(unit: UnitState, request: RunRequest): WorkflowEvent | undefined {
    const { spec } = unit;
    const { inPlace } = request.options;
    if (this.cap) return this.passOver({ reason: this.cap, ends: 'by_user' });
    if (this.isHeldUp(unit, inPlace)) return undefined;
    const lacking = missingSkills(spec.skills_required, this.run.playbook);
    if (lacking) return { type: 'unit_held', unit: spec.unit, hold: lacking };

    const routing = this.route(unit, request);
    if (!('route' in routing)) return this.passOver(this.delayFor(routing));
    const { route } = routing;
    // Reviewers and analysts run tests to check their conclusions, which takes a lane.
    const onlyReads =
      !isWriter(spec) && commandsOf(spec).length === 0 && ['explorer', 'test_writer'].includes(roleOf(spec));
    let place: Place = { kind: 'in_place' };
    if (!inPlace) place = onlyReads ? this.readingPlace(route.host) : this.occupancy.freeLane();
    return { ...this.claimed(spec.unit, roleOf(spec), place), route };
  }

  private route(unit: UnitState, request: RunRequest): Routing {
    const { run, workflow } = this;
    const requested = dispatchedHost(request, unit.spec.unit);
    const writers = isReviewer(unit) ? writersUnder(workflow, unit) : [];
    const authors = writers.flatMap((writer) => writer.attempts.at(-1)?.route.host ?? []);
    const conversation = conversationToContinue(workflow, unit);
    return routeUnit(unit.spec, { ...run.hosts.facts(workflow, request.agent), requested, authors, conversation });
  }

  /** Whether another attempt has the unit's scope, or the folder. */
  private isHeldUp({ spec }: UnitState, inPlace: boolean): boolean {
    const holder = this.occupancy.obstacle(spec, inPlace);
    if (!holder) return false;
    const isRunning = holder.state === 'running';
    // The end of this runner's own attempt wakes it, so that is no delay.
    if (holder.workflow === this.workflow.id && isRunning) return true;
    const reason: Reason = { kind: 'folder_in_use', unit: spec.unit, holder };
    this.passOver({ reason, ends: isRunning ? 'by_itself' : 'by_user' });
    return true;
  }

  /** A host that cannot be held to reading gets a copy. */
  private readingPlace(host: HostName): Place {
    return HOSTS[host].heldToReading ? { kind: 'read_only' } : this.occupancy.freeLane();
  }

  private claimed(task: string, role: string, place: Place) {
    const attempt = this.workflow.attempts.length + 1;
    return { type: 'claimed', attempt, task, role, place, slot: this.occupancy.freeSlot() } as const;
  }

  private delayFor({ reason }: Extract<Routing, { reason: Reason }>): Delay {
    const hosts = reason.kind === 'hosts_unusable' ? reason.hosts : [];
    const isPausedForAWhile = hosts.some((host) => this.workflow.pausedHosts.get(host)?.until !== undefined);
    return { reason, ends: isPausedForAWhile ? 'by_itself' : 'by_user' };
  }

  /** Notes why a task does not start now. */
  private passOver(delay: Delay): undefined {
    this.delays.push(delay);
  }
}
