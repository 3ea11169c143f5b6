// Finds what a command is to act on when it comes from the palette.
import path from 'node:path';
import { unitLook, workflowLook } from '../../view/labels';
import { Refusal } from '../../workflow/errors';
import { unitCommands, workflowCommands, type TargetCommand } from '../model/available';
import type { LiveWorkflow } from '../model/live-workflow';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { dotted } from '../text';
import { unitWords } from '../tree/unit-rows';
import { pick, type Choice } from './ask';

/** What a command is called in a picker, as in "No unit to retry". */
export interface Purpose {
  name: TargetCommand;
  verb: string;
  /** Also offer a need that the command settles for several units at once. */
  orAll?: boolean;
}

function selectedFirst({ tree }: Services, choices: Choice<Target>[]): Choice<Target>[] {
  const { id, unit } = tree.selected ?? {};
  const rank = ({ value }: Choice<Target>) => Number(value.id === id && (value.unit ?? unit) === unit);
  return choices.toSorted((a, b) => rank(b) - rank(a));
}

/** This window's workflows or, where it has none, all. */
function inReach({ workflows }: Services): LiveWorkflow[] {
  return workflows.here().length > 0 ? workflows.here() : workflows.all();
}

export async function chooseWorkflow(services: Services, { name, verb }: Purpose): Promise<Target> {
  const fitting = inReach(services).filter((workflow) => workflowCommands(workflow).includes(name));
  const [first, second] = fitting;
  if (!first) throw new Refusal(`There is no workflow to ${verb}.`);
  if (!second && services.workflows.here().includes(first)) return { id: first.state.id };
  const choices = fitting.map(({ summary: { id, title, status, progress, repo } }) => ({
    value: { id },
    label: title,
    icon: workflowLook({ status, progress }).icon,
    description: dotted(
      workflowLook({ status, progress }).label,
      `${progress.done}/${progress.total}`,
      path.basename(repo),
      id,
    ),
  }));
  return pick(`Choose a workflow to ${verb}`, selectedFirst(services, choices));
}

// Looking into a workflow means checking its proofs against the files, so old ones are left to the tree.
const MOST_FINISHED_TO_OFFER = 5;

export async function chooseUnit(services: Services, { name, verb, orAll }: Purpose, within?: string): Promise<Target> {
  const reach = within === undefined ? inReach(services) : [services.workflows.get(within)];
  const finished = reach.filter(({ isFinished }) => isFinished).slice(0, MOST_FINISHED_TO_OFFER);
  const views = await Promise.all(
    [...reach.filter(({ isFinished }) => !isFinished), ...finished].map((each) => each.view()),
  );
  const choices = views.flatMap(({ id, title, units }) =>
    units
      .filter((unit) => unitCommands(unit).includes(name))
      .map((unit) => ({
        value: { id, unit: unit.unit },
        label: unit.unit,
        icon: unitLook(unit).icon,
        description: dotted(unitWords(unit), views.length > 1 && title),
        detail: unit.goal,
      })),
  );
  const [first, second] = choices;
  if (!first) throw new Refusal(`There is no unit to ${verb}.`);
  // The user made that claim, and knows which unit it is.
  if (!second && name === 'finish') return first.value;
  const wholes = (orAll ? views : []).flatMap(({ id, title, needs }) =>
    needs
      .filter(({ unit, offers }) => unit === undefined && offers.some((offer) => offer === name))
      .map(({ text }) => ({
        value: { id },
        label: 'All that need it',
        icon: 'layers',
        description: title,
        detail: text,
      })),
  );
  return pick(`Choose a unit to ${verb}`, [...wholes, ...selectedFirst(services, choices)]);
}

export async function chooseNeed({ workflows }: Services, { name, verb }: Purpose): Promise<Target> {
  const choices = (await workflows.needs())
    .filter(({ need }) => need.offers.some((offer) => offer === name))
    .map(({ workflow, need: { title, text, unit, decision } }) => ({
      value: { id: workflow.id, unit, decision },
      label: dotted(title, unit),
      description: workflow.title,
      detail: text,
    }));
  if (choices.length === 0) throw new Refusal(`There is nothing to ${verb}.`);
  return pick(`Choose what to ${verb}`, choices);
}
