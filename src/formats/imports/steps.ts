import '../../workflow/zod';
import * as z from 'zod';
import { budgetSchema, proofSchema, tierSchema, unitFields } from '../../workflow/plan-schema';
import { roleName, roleOf } from '../../workflow/roles';
import { clip, oneLine } from '../../workflow/words';
import { subjectOf } from '../baton-plan';
import { documentError, type Document } from '../document';
import { headline, labelled, prose } from '../text';
import { listedPlacesIn } from './places';
import { commandsIn, proofOf } from './proofs';
import { looseText, looseTexts, parsed, requiredText, type Task, type TaskList } from './task';

const planSchema = z.object({
  title: looseText.optional(),
  runId: looseText.optional(),
  goal: looseText.optional(),
  budget: budgetSchema.optional(),
  steps: z.array(z.unknown()),
});

const stepSchema = z.object({
  id: requiredText,
  agent: requiredText,
  prompt: requiredText,
  depends_on: looseTexts,
  dependencies: looseTexts,
  parallel_safe: z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' }).default(true),
  tier: tierSchema.optional(),
  tier_reason: looseText.optional(),
  scope: unitFields.shape.scope,
  proof: proofSchema.optional(),
});

/** The format's own rule, which is stricter than Baton's: every other step runs alone. */
const SIDE_BY_SIDE = ['analyst', 'technical_analyst', 'researcher', 'explorer', 'architect', 'debugger', 'optimizer'];

/** A step plan: `{"steps": [{id, agent, prompt, depends_on}]}`. */
export function readSteps(document: Document): TaskList {
  const { title, runId, goal, budget, steps } = parsed(document, planSchema, document.value);
  const warnings: string[] = [];
  const tasks = steps.map((step, index) => taskOf(document, step, index, warnings));
  const name = title || runId || headline(goal || tasks[0]?.title || '');
  return { format: 'Step plan', title: name || 'Step plan', goal, budget, tasks, warnings };
}

function taskOf(document: Document, value: unknown, index: number, warnings: string[]): Task {
  const [subject, at] = [subjectOf('Step', value, 'id', index), ['steps', index]];
  const step = parsed(document, stepSchema, value, { subject, at });
  // A plugin's agents go by `plugin:name`.
  const agent = step.agent.slice(step.agent.lastIndexOf(':') + 1);
  if (/^(coordinator|orchestrator)$/i.test(agent)) {
    const message = `${subject}: "${agent}" cannot be a step, because no unit starts other agents.`;
    throw documentError(document, [{ path: [...at, 'agent'], message }]);
  }
  const role = roleName(agent) ?? 'implementer';
  if (!roleName(agent))
    warnings.push(`${subject} names the unknown agent "${clip(agent, 60)}". An implementer does it.`);

  const { intro, objective, output, constraints = '', doneWhen } = partsOf(step.prompt);
  const writes = roleOf({ role }) === 'implementer';
  const allowed = ONLY_TOUCH.exec(constraints)?.[1]?.split(/[.;](?:\s|$)|\b(?:not|never|except|but)\b|n't\b/i, 1)[0];
  const title = objective ?? intro ?? step.prompt;
  return {
    id: step.id,
    title: clip(oneLine(title), 500),
    dependsOn: [...step.depends_on, ...step.dependencies],
    fields: {
      role,
      scope: step.scope.length === 0 && writes ? listedPlacesIn(allowed ?? '') : step.scope,
      proof: step.proof ?? (writes ? proofOf(commandsIn(doneWhen ?? '')) : undefined),
      acceptance: [doneWhen ?? output ?? []].flat(),
      spec: prose(
        objective !== undefined && intro,
        (title.length > 500 || title.includes('\n')) && title,
        labelled('Output', output),
        labelled('Constraints', constraints),
      ),
      tier: step.tier,
      tier_reason: step.tier_reason || undefined,
      alone: !step.parallel_safe || !SIDE_BY_SIDE.includes(role) || undefined,
    },
    span: () => document.locate([...at, 'id']),
  };
}

const ONLY_TOUCH = /\b(?:only (?:touch|edit|change|modify)|(?:touch|edit|change|modify) only)\b(.*)/i;
// In lower case, "the output: a table" is prose unless it starts a line.
const LABEL =
  /(?<![\p{L}\p{N}])\*{0,2}(Objective|OBJECTIVE|Output|OUTPUT|Constraints?|CONSTRAINTS|Done [Ww]hen|DONE WHEN|(?<=^|[.;] )(?:objective|output|constraints|done when))\*{0,2}:\*{0,2}/mu;

function partsOf(prompt: string) {
  const [intro, ...rest] = prompt.split(LABEL).map((part) => part.trim());
  const part = (label: string) =>
    prose(...rest.filter((_, index) => index % 2 === 1 && rest[index - 1]?.toLowerCase().startsWith(label)));
  return {
    intro: intro || undefined,
    objective: part('objective'),
    output: part('output'),
    constraints: part('constraint'),
    doneWhen: part('done'),
  };
}
