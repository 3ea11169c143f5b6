import { unitLook } from '../../view/labels';
import { predecessorOf } from '../../workflow/conversations';
import type { LineComment } from '../../workflow/follow-ups';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { askText, pick, type Choice } from './ask';
import { offerLanguageModel } from './language-model';
import { followJobs } from './planning';
import { offerToSave } from './run';
import { showReport } from './show';

const UNSENT_FOLLOW_UP = 'unsentFollowUp';

export async function followUp(services: Services, { id, unit: given }: Target): Promise<void> {
  const { workspaceState } = services.context;
  const unit = given ?? (await chooseAddressee(services, id));
  const text = await askText(
    unit === undefined ? 'Follow Up' : `Follow Up on ${unit}`,
    'What should change, or what do you want to know?',
    {
      value: workspaceState.get(UNSENT_FOLLOW_UP),
    },
  );
  // Kept until it is stored, so that a missing agent does not cost the user their words.
  await workspaceState.update(UNSENT_FOLLOW_UP, text);
  const stored = () => workspaceState.update(UNSENT_FOLLOW_UP, undefined);
  await send(services, { id, unit, text }, stored);
}

async function chooseAddressee({ workflows }: Services, id: string): Promise<string | undefined> {
  const { units } = await workflows.get(id).view();
  const writers = units.filter((unit) => unit.status === 'done' && unit.scope.length > 0 && !predecessorOf(unit));
  if (writers.length === 0) return undefined;
  const choices: Choice<string | undefined>[] = writers.map((unit) => ({
    value: unit.unit,
    label: unit.unit,
    icon: unitLook(unit).icon,
    description: 'one call, in its own conversation',
    detail: unit.goal,
  }));
  const whole = {
    value: undefined,
    label: 'The whole workflow',
    icon: 'sparkle',
    description: 'the planner adds units',
  };
  return pick('Follow Up: On What?', [whole, ...choices]);
}

interface Sent extends Target {
  text?: string;
  comments?: LineComment[];
}

/** Stores a follow-up, waits for the planner if that is asked, and runs what was added. */
export async function send(services: Services, input: Sent, onStored: () => PromiseLike<void>): Promise<void> {
  const { act, workflows } = services;
  const { id } = input;
  await offerToSave(workflows.get(id).state.repo);
  await offerLanguageModel(services.engine);
  const known = new Set(workflows.get(id).state.units.keys());
  const { units, job } = await act('followUp', { ...input, background: true });
  await onStored();
  if (job !== null) await followJobs(services, id, 'Planning', async () => {});

  const { state } = workflows.get(id);
  const planned = [...state.units.keys()].filter((unit) => !known.has(unit) && !units.includes(unit));
  const isAnswered = job !== null && state.jobs.get(job)?.end?.answer !== undefined;
  if (isAnswered && input.text !== undefined) await showReport(services, { id });
  if (units.length + planned.length === 0) return;
  await act('runAdded', { id, units: [...units, ...planned], review: planned.length > 0, background: true });
}

/** From a unit's row, the note is for that unit's agent. */
export async function addNote({ act }: Services, { id, unit }: Target): Promise<void> {
  const text = await (unit === undefined
    ? askText('Add Note', 'It is kept in the history, and shown in the report.')
    : askText(`Note for ${unit}`, 'Its agent reads it in its next call. Nothing of the unit lands before that.'));
  await act('note', { id, unit, text });
}
