import '../../workflow/zod';
import * as z from 'zod';
import { unitFields } from '../../workflow/plan-schema';
import { roleName } from '../../workflow/roles';
import { listed } from '../../workflow/words';
import { subjectOf } from '../baton-plan';
import type { Document } from '../document';
import { headline, labelled, prose } from '../text';
import { looseText, looseTexts, parsed, requiredText, type Task, type TaskList } from './task';
import { setting } from './ticks';

const stateSchema = z.object({
  task_id: looseText.optional(),
  goal: looseText.default(''),
  success_criteria: looseTexts,
  work_units: z.array(z.unknown()),
});

const unitSchema = z.object({
  name: requiredText,
  status: looseText.default('pending'),
  scope: unitFields.shape.scope,
  spec: looseText.optional(),
  depends_on: looseTexts,
  owner_agent: looseText.default(''),
  skills_required: looseTexts,
  evidence: looseTexts.catch([]),
});

/** What VibeFlow writes until the user gives a goal. */
const PLACEHOLDER = /^Describe the task in \.vibeflow\//;

/** VibeFlow's `WORKFLOW_STATE.json`. */
export function readVibeFlow(document: Document): TaskList {
  const state = parsed(document, stateSchema, document.value);
  const goal = PLACEHOLDER.test(state.goal) ? '' : state.goal;
  const started: string[] = [];
  const tasks = state.work_units.map((value, index): Task => {
    const at = ['work_units', index];
    const unit = parsed(document, unitSchema, value, { subject: subjectOf('Unit', value, 'name', index), at });
    if (unit.status === 'running' || unit.status === 'verifying') started.push(unit.name);
    return {
      id: unit.name,
      title: headline(unit.spec ?? '', 300) || (state.work_units.length === 1 && headline(goal, 300)) || unit.name,
      status: unit.status === 'done' ? 'done' : undefined,
      evidence: unit.evidence,
      dependsOn: unit.depends_on,
      fields: {
        role: roleName(unit.owner_agent),
        scope: unit.scope,
        spec: unit.spec || undefined,
        skills_required: unit.skills_required,
        // The criteria are those of the whole task, so no single unit among several can be held to them.
        acceptance: state.work_units.length === 1 ? state.success_criteria : [],
      },
      span: () => document.locate([...at, 'name']),
      ticks: () => setting(document, at, 'status', 'done'),
    };
  });
  return {
    format: 'VibeFlow workflow',
    title: headline(goal) || state.task_id || 'VibeFlow workflow',
    goal: prose(goal, labelled('Success criteria', state.success_criteria)),
    tasks,
    warnings: started.length > 0 ? [`VibeFlow had started these, and here they are open: ${listed(started)}.`] : [],
  };
}
