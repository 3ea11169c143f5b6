// Which of a workflow's patches go into which commit, and what each commit is about.
import { predecessorOf } from '../workflow/conversations';
import type { PatchRef } from '../workflow/patch';
import { resultOf, unitOf, type UnitState, type Workflow } from '../workflow/state';
import type { Topic } from './message';

export interface PatchGroup {
  topic: Topic;
  /** Oldest first. */
  patches: PatchRef[];
}

interface Landing {
  unit: UnitState;
  patch: PatchRef;
}

function landingsOf({ units }: Workflow): Landing[] {
  return [...units.values()]
    .flatMap((unit) => unit.landed.map((patch) => ({ unit, patch })))
    .filter(({ patch }) => patch.files.length > 0)
    .sort((a, b) => a.patch.revision - b.patch.revision);
}

const filesOf = (patches: PatchRef[]) => [...new Set(patches.flatMap(({ files }) => files))];

/** A group for each unit, in the order of landing. One that landed again after another unit has a second group. */
export function groupsByUnit(workflow: Workflow): (PatchGroup & { unit: UnitState })[] {
  const runs: { unit: UnitState; patches: PatchRef[] }[] = [];
  for (const { unit, patch } of landingsOf(workflow)) {
    const last = runs.at(-1);
    if (last?.unit === unit) last.patches.push(patch);
    else runs.push({ unit, patches: [patch] });
  }
  return runs.map(({ unit, patches }) => ({ unit, patches, topic: unitTopic(workflow, unit, filesOf(patches)) }));
}

function unitTopic(workflow: Workflow, unit: UnitState, files: string[]): Topic {
  const { goal, origin, acceptance } = unit.spec;
  const topic = { summary: goal, reasons: [], files };
  if (origin?.follows) return { ...topic, points: resultOf(unit)?.replies?.map(({ text }) => text) ?? [] };
  if (!origin?.fixes) return { ...topic, points: acceptance };
  const findings = origin.from.flatMap((review) => resultOf(unitOf(workflow, review))?.findings ?? []);
  const defects = findings.filter(({ kind, path = '' }) => kind === 'defect' && files.includes(path));
  return { ...topic, points: defects.map(({ text }) => text), kind: 'fix' };
}

/** The topic of one commit that holds these units' work, which may be only what is left of the workflow's. */
export function sharedTopic(workflow: Workflow, groups: ReturnType<typeof groupsByUnit>): Topic {
  const files = filesOf(groups.flatMap(({ patches }) => patches));
  const [first, ...others] = groups;
  const isTheStart = first?.unit === landingsOf(workflow)[0]?.unit;
  if (first && !isTheStart) return { ...first.topic, points: others.map(({ topic }) => topic.summary), files };

  const { title, goal } = workflow.plan;
  // A fix or follow-up of work in the same commit is no news to whoever reads the log.
  const isNews = ({ unit }: { unit: UnitState }) => !predecessorOf(unit.spec);
  const goals = new Set(groups.filter(isNews).map(({ topic }) => topic.summary));
  const points = goals.size > 1 ? [...goals] : (first?.topic.points ?? []);
  return { summary: title, reasons: goal ? [goal] : [], points, files };
}
