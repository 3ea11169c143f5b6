// What an edit of the plan file does to its workflow. Finished work stays.
import { distinctIds } from '../../../formats/imports/task';
import { putUnits } from '../../../workflow/edits';
import { Refusal } from '../../../workflow/errors';
import type { WorkflowEvent } from '../../../workflow/events';
import type { Draft, UnitSpec } from '../../../workflow/plan';
import type { PlanSource, Rereading } from '../../../workflow/plan-source';
import { openAttempt, unitOf, type UnitState, type Workflow } from '../../../workflow/state';
import { listed } from '../../../workflow/words';
import { isSame } from '../../same';
import { mayBeMendedByEdit, retried, startedAfresh } from '../../settle/retry';
import { asksForOther, isReworded, mergedPlan, mergedUnit } from './merge';
import { pairTasks, writtenUnits, type WrittenUnit } from './pairing';

/** The units that an edit touched, by what happened to them. */
export type Edits = Record<'added' | 'changed' | 'changedWhenDone' | 'ticked' | 'unticked' | 'removed', string[]>;

export interface NewReading {
  draft: Draft;
  source: PlanSource;
  digest: string;
}

/** The events that bring a workflow up to date with its plan file, and what they do to which units. */
export function reread(
  workflow: Workflow,
  { draft, source: readFrom, digest }: NewReading,
): { events: WorkflowEvent[]; edits: Edits } {
  const { units: tasks, ...writtenPlan } = draft;
  // The same plan, piped in, still has its file.
  const source = { ...readFrom, path: readFrom.path ?? workflow.planSource?.path };
  const isEdited = workflow.digest !== digest;
  const changes = new Changes(workflow);
  if (isEdited) changes.take(tasks);
  const { edits, written } = changes;
  if (!isEdited && isSame(workflow.planSource, source)) return { events: [], edits };

  const plan = mergedPlan(workflow.writtenPlan ?? workflow.plan, workflow.plan, writtenPlan);
  const reading = { type: 'plan_reread' as const, source, digest, writtenPlan, plan };
  // A draft that nothing has been done with keeps no trace of what the file no longer has.
  if (!isUntouched(workflow)) return { events: changes.events({ ...reading, units: written }), edits };
  const units = tasks.map((spec) => ({ unit: spec.unit, spec }));
  return {
    events: [
      { type: 'redrafted', draft, digest },
      { ...reading, units },
    ],
    edits,
  };
}

export const isUntouched = ({ approval, jobs, units }: Workflow) =>
  !approval && jobs.size === 0 && [...units.values()].every(isAsWritten);

const isAsWritten = ({ spec, written, hold, resolution }: UnitState) =>
  isSame(spec, written?.spec) && (spec.prior !== undefined || (!hold && !resolution));

const isFinished = ({ resolution }: UnitState) => resolution === 'done' || resolution === 'replaced';

/** Collects what the edited tasks mean for the workflow's units. */
class Changes {
  readonly edits: Edits = { added: [], changed: [], changedWhenDone: [], ticked: [], unticked: [], removed: [] };
  readonly written: Rereading['units'] = [];
  private readonly specs: UnitSpec[] = [];
  private readonly statusEvents: WorkflowEvent[] = [];

  constructor(private readonly workflow: Workflow) {}

  take(tasks: UnitSpec[]): void {
    const pairs = pairTasks(this.workflow, tasks);
    const { units } = this.workflow;
    const distinct = distinctIds([...units.keys(), ...tasks.map(({ unit }) => unit)]);
    const newId = (id: string) => (units.has(id) ? distinct(id) : id);
    const ids = new Map(tasks.map((task) => [task.unit, pairs.get(task)?.spec.unit ?? newId(task.unit)]));
    const unitId = (id: string) => ids.get(id) ?? id;

    const kept = new Set(pairs.values());
    for (const unit of writtenUnits(this.workflow)) if (!kept.has(unit)) this.remove(unit);
    for (const task of tasks) {
      const now = { ...task, depends_on: task.depends_on.map(unitId), inferred: task.inferred?.map(unitId) };
      const unit = pairs.get(task);
      if (unit) this.update(unit, now);
      else this.add(unitId(task.unit), now);
    }
  }

  /** A completed workflow stays so if its tasks were only ticked or moved. */
  events(reading: WorkflowEvent & Rereading): WorkflowEvent[] {
    const { added, changed, changedWhenDone, unticked } = this.edits;
    const hasOpenUnits = [...this.workflow.units.values()].some(({ resolution }) => !resolution);
    const isOnlyOrder = !hasOpenUnits && [...added, ...changedWhenDone, ...unticked].length === 0;
    if (this.specs.length === 0 || isOnlyOrder) return [reading, ...this.statusEvents];
    const why = { kind: 'reread' as const, units: [...added, ...changed, ...changedWhenDone] };
    // A unit is reopened after it is rewritten, so that its kept work is judged by its new proof.
    return [putUnits({ ...this.workflow, plan: reading.plan }, this.specs, why), reading, ...this.statusEvents];
  }

  private add(unit: string, now: UnitSpec): void {
    this.written.push({ unit, spec: now });
    this.specs.push({ ...now, unit });
    this.edits.added.push(unit);
  }

  private remove(unit: WrittenUnit): void {
    const open = this.workersOf(unit).filter(({ resolution }) => !resolution);
    if (open.length === 0) return;
    this.written.push({ unit: unit.spec.unit, spec: unit.written.spec, edit: 'removed' });
    for (const each of open) {
      this.refuseIfRunning(each);
      this.statusEvents.push({ type: 'unit_cancelled', unit: each.spec.unit });
      this.edits.removed.push(each.spec.unit);
    }
  }

  /** The units that do a task's work: its own, or the parts that it was split into. */
  private workersOf(unit: UnitState): UnitState[] {
    if (unit.resolution !== 'replaced' || unit.children.length === 0) return [unit];
    return unit.children.flatMap((id) => this.workersOf(unitOf(this.workflow, id)));
  }

  private update(unit: WrittenUnit, now: UnitSpec): void {
    const { spec: was, edit } = unit.written;
    if (isSame(was, now) && edit !== 'removed') return;
    const id = unit.spec.unit;
    const reopens = this.followStatus(unit, now);
    const staysDone = isFinished(unit) && !reopens;
    // An analyst's scope and proof were for the old words, so a task that now says something else is refined anew.
    const startsOver = !staysDone && !now.proof && !was.proof && isReworded(was, now);
    const spec = startsOver ? { ...now, unit: id, prior: unit.spec.prior } : mergedUnit(was, unit.spec, now);
    if (!isSame(spec, unit.spec)) this.specs.push(spec);

    const isChanged = !now.prior && (asksForOther(was, now) || (!staysDone && !isSame(spec.scope, unit.spec.scope)));
    this.written.push({
      unit: id,
      spec: now,
      edit: isChanged || (edit === 'changed' && !now.prior) ? 'changed' : undefined,
    });
    if (!isChanged) return;
    this.refuseIfRunning(unit);
    this.edits[staysDone ? 'changedWhenDone' : 'changed'].push(id);
    // New words in the file may also answer an agent that gave the unit back.
    if (unit.hold?.kind !== 'given_back' && !mayBeMendedByEdit(this.workflow, unit)) return;
    this.statusEvents.push(isReworded(was, now) ? startedAfresh(unit) : retried(unit));
  }

  /** Follows a box that was ticked or unticked by hand. Says whether that opens the unit again. */
  private followStatus(unit: WrittenUnit, now: UnitSpec): boolean {
    const was = unit.written.edit === 'removed' ? 'cancelled' : unit.written.spec.prior?.status;
    if (was === now.prior?.status) return false;
    // A part that the user cancelled in Baton stays so.
    const follows = (each: UnitState) => each === unit || each.resolution !== 'cancelled' || was === 'cancelled';
    const reopened = this.workersOf(unit).filter((each) => follows(each) && this.takeStatus(each, now));
    return reopened.includes(unit);
  }

  private takeStatus(unit: UnitState, now: UnitSpec): boolean {
    const status = now.prior?.status;
    const id = unit.spec.unit;
    const isBatonsWork = isFinished(unit) && unit.inheritedProof !== 'claimed';
    // An agent that works in place ticks its box before Baton has judged its work.
    const isUnjudged =
      openAttempt(unit) !== undefined || (status === 'done' && unit.attempts.at(-1)?.place.kind === 'in_place');
    if (isBatonsWork || isUnjudged) return false;
    if (status === 'done') {
      if (unit.resolution === 'done') return false;
      this.statusEvents.push({ type: 'unit_marked_done', unit: id });
      this.edits.ticked.push(id);
    } else if (status === 'cancelled') {
      this.statusEvents.push({ type: 'unit_cancelled', unit: id });
      this.edits.removed.push(id);
    } else if (status === 'blocked') {
      this.statusEvents.push({
        type: 'unit_held',
        unit: id,
        hold: { kind: 'imported', status, text: now.prior?.reason },
      });
    } else {
      this.statusEvents.push({ type: 'unit_reopened', unit: id, next: 'new_attempt' });
      this.edits.unticked.push(id);
      return true;
    }
    return false;
  }

  private refuseIfRunning(unit: UnitState): void {
    if (!openAttempt(unit)) return;
    const { id } = this.workflow;
    throw new Refusal(
      `The file changes "${unit.spec.unit}", which is running. Wait for it, or stop it: baton stop ${id}`,
    );
  }
}

/** What an edit did, a sentence for each kind. */
export function editsText({ added, changed, changedWhenDone, ticked, unticked, removed }: Edits): string[] {
  const about = (what: string, units: string[]) => (units.length > 0 ? `${what}: ${listed(units, 10)}.` : []);
  return [
    about('Added', added),
    about('Changed', changed),
    about('Changed since they were done or split, and left as they are', changedWhenDone),
    about('Ticked in the file, and now done', ticked),
    about('Open again', unticked),
    about('No longer in the file, and cancelled', removed),
  ].flat();
}
