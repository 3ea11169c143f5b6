import { parallelism } from '../../playbook/budget';
import type { ProofRun, WorkflowEvent } from '../../workflow/events';
import type { Fingerprint } from '../../workflow/patch';
import type { UnitState } from '../../workflow/state';
import { recoverProject } from '../project/landing';
import { checkProof, executor, type Execute } from '../commands/proofs';
import type { RunContext } from '../run-context';

/** Runs these units' proofs in the real folder, identical commands once, and records the outcome as one change. */
export async function reprove(run: RunContext, units: UnitState[]): Promise<void> {
  await recoverProject(run);
  const before = run.observer();
  const rows: { unit: UnitState; doneAt?: number; print: Fingerprint; proof?: ProofRun }[] = [];
  for (const unit of units) rows.push({ unit, doneAt: unit.doneAt, print: await before.fingerprint(unit.spec.scope) });

  const width = parallelism(run.workflow, run.settings);
  const together = onceEach(executor(run, run.project.inPlace()));
  const queue = rows.values();
  const workers = Array.from({ length: width }, async () => {
    for (const row of queue) row.proof = await checkProof(row.unit.spec.proof, together.execute);
  });
  // No command may outlive this call, even when one of them is stopped.
  await Promise.allSettled(workers);
  await Promise.all(workers);

  // A proof is run again, alone, if it failed among others or if its files changed while it ran.
  const crowded = width > 1 && together.ran.size > 1;
  const alone = onceEach(executor(run, run.project.inPlace()));
  const observer = run.observer();
  const again = [];
  for (const row of rows) {
    const { scope } = row.unit.spec;
    if (!(await observer.hasChanged(scope, row.print)) && !(crowded && row.proof?.verdict !== 'holds')) continue;
    // Always taken before the proof, so that what changes during it shows as stale.
    row.print = await observer.fingerprint(scope);
    again.push(row);
  }
  for (const row of again) row.proof = await checkProof(row.unit.spec.proof, alone.execute);

  await run.journal.change(() =>
    rows.flatMap(({ unit, doneAt, proof, print }): WorkflowEvent[] => {
      const undoneMeanwhile = !unit.resolution || unit.doneAt !== doneAt;
      return proof && !undoneMeanwhile ? [{ type: 'reproved', unit: unit.spec.unit, run: proof, print }] : [];
    }),
  );
}

function onceEach(execute: Execute) {
  const ran = new Map<string, ReturnType<Execute>>();
  const once: Execute = (command) => {
    const outcome = ran.get(command) ?? execute(command);
    ran.set(command, outcome);
    return outcome;
  };
  return { execute: once, ran };
}
