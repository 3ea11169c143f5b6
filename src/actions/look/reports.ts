import * as z from 'zod';
import { stringReviver } from '../../playbook/json-objects';
import { openFindings } from '../../playbook/threads';
import { maskFor } from '../../runner/project/mask';
import type { Engine } from '../../runner/engine';
import { answerText } from '../../view/answer';
import { pullRequest, type Described } from '../../view/pull-request';
import { report as runReport } from '../../view/report';
import { unitDetail } from '../../view/unit-detail';
import { workflowView } from '../../view/workflow-view';
import { action, onWorkflow } from '../action';
import { observe, outputReader } from './observe';

async function described(engine: Engine, id: string): Promise<Described> {
  const workflow = engine.catalog.workflow(id);
  const seen = await observe(engine, workflow);
  const outputOf = outputReader(engine, workflow);
  const whole = {
    view: workflowView(workflow, seen),
    units: Array.from(workflow.units.values(), (unit) => unitDetail(workflow, unit, seen, outputOf)),
    requirements: workflow.plan.requirements,
    findings: openFindings(workflow),
  };
  // Masked before escaping, which would change how a secret is spelled.
  return JSON.parse(JSON.stringify(whole), stringReviver(maskFor(engine, workflow.repo))) as Described;
}

export const report = action(
  {
    ...onWorkflow,
    graph: z.boolean().optional(),
    pr: z.boolean().optional().describe("Describe the change for a pull request's reviewer, instead of the run"),
  },
  async (engine, { id, graph, pr }) => {
    const whole = await described(engine, id);
    return { markdown: pr ? pullRequest(whole) : runReport(whole.view, whole.units, graph) };
  },
  { ownProcess: 'blocks' },
);

/** What these units and planning jobs have found or replied, as plain text. By default, all. */
export const readAnswer = action({ ...onWorkflow, tasks: z.array(z.string()).optional() }, async (engine, input) => {
  const { view, units } = await described(engine, input.id);
  const isWanted = (task: string) => input.tasks?.includes(task) ?? true;
  const answers = view.answers.filter(({ job }) => isWanted(job));
  return {
    text: answerText(
      answers,
      units.filter(({ unit }) => isWanted(unit)),
    ),
  };
});
