// Programs that are missing before anything has run, so that the user hears of them before the first call.
import type { AgentChoice } from '../../agents/catalog';
import { absentProgram, mayBring } from '../../runner/commands/missing-program';
import { checksInUse } from '../../playbook/checks';
import type { RunContext } from '../../runner/run-context';
import { commandName } from '../../view/checks';
import { dependentsOf, reachable } from '../../workflow/graph';
import { groupedBy } from '../../workflow/grouping';
import { commandsOf, type UnitSpec } from '../../workflow/plan';
import { listed } from '../../workflow/words';

export function agentCommandProblems({ project, env }: RunContext, { agentCommand }: AgentChoice): string[] {
  const missing = agentCommand && absentProgram(agentCommand, project.root, env);
  return missing
    ? [`The agent command cannot run, since ${missing} is missing. Install that, or correct --agent-command.`]
    : [];
}

/** Only a warning: a unit's baseline settles it, just before that unit's call. */
export function programWarnings(run: RunContext, specs: UnitSpec[]): string[] {
  return [...proofWarnings(run, specs), ...checkWarnings(run, specs)];
}

function checkWarnings({ project, env, workflow }: RunContext, specs: UnitSpec[]): string[] {
  if (specs.some(({ setup }) => setup !== undefined)) return [];
  return checksInUse(workflow).flatMap(({ command }) => {
    const missing = absentProgram(command, project.root, env);
    return missing
      ? `${missing} is missing, so the check ${commandName(command)} cannot judge the work. Install it first.`
      : [];
  });
}

function proofWarnings({ project, env }: RunContext, specs: UnitSpec[]): string[] {
  const dependents = dependentsOf(specs);
  const after = (some: UnitSpec[]) =>
    reachable(
      some.map(({ unit }) => unit),
      (id) => dependents.get(id),
    );
  const afterSetup = after(specs.filter(({ setup }) => setup !== undefined));
  const afterAny = after(specs);

  const lookedUp = new Map<string, string | undefined>();
  const needs: { unit: string; missing: string }[] = [];
  for (const spec of specs) {
    // Whatever else it needs, its setup may install.
    const [command] = commandsOf(spec);
    if (command === undefined || afterSetup.has(spec.unit)) continue;
    const start = command.trim().split(/\s/, 1)[0] ?? '';
    if (!lookedUp.has(start)) lookedUp.set(start, absentProgram(command, project.root, env));
    const missing = lookedUp.get(start);
    if (missing === undefined || mayBring({ ...spec, setup: undefined }, command, missing)) continue;
    // An earlier unit may write a script that is named by its path.
    if (/[\\/]/.test(missing) && afterAny.has(spec.unit)) continue;
    needs.push({ unit: spec.unit, missing });
  }
  return [...groupedBy(needs, ({ missing }) => missing)].map(([missing, group]) => {
    const units = listed(group.map(({ unit }) => unit));
    return `${missing} is missing, and the commands of ${units} need it. Install it first.`;
  });
}
