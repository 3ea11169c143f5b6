import pMap from 'p-map';
import { parallelism } from '../../playbook/budget';
import { provableUnits } from '../../playbook/closeout';
import type { ProofRun, WorkflowEvent } from '../../workflow/events';
import type { Fingerprint } from '../../workflow/patch';
import { hasSameCommands, type UnitSpec } from '../../workflow/plan';
import { unitOf, type UnitState } from '../../workflow/state';
import type { Execute } from '../commands/execute';
import { checkProof, proofExecutor } from '../commands/proofs';
import { recoverProject } from '../project/landing';
import { withFolderAsItIs } from '../project/spare-lane';
import type { RunContext } from '../run-context';
import { findGutted } from './gutted';
import { missingFiles } from './missing-work';

interface Reproof {
  spec: UnitSpec;
  doneAt?: number;
  earlier?: ProofRun;
  /** Always taken before the proof, so that what changes during it shows as stale. */
  fingerprint: Fingerprint;
  proof?: ProofRun;
}

/** Runs these units' proofs on the user's folder as it is, identical commands once, and records the outcome as one change. */
export async function reprove(run: RunContext, units: UnitState[]): Promise<void> {
  if (units.length === 0) return;
  await recoverProject(run);
  const landings = run.workflow.landings.size;
  const before = run.observer();
  const rows: Reproof[] = [];
  for (const { spec, doneAt, proof } of units)
    rows.push({ spec, doneAt, earlier: proof, fingerprint: await before.fingerprint(spec.scope) });

  const concurrency = parallelism(run.workflow, run.settings);
  const commandCount = await proveRows(run, rows, concurrency);

  // A proof is run again, alone, if it failed among others or if its files changed while it ran.
  const wasCrowded = concurrency > 1 && commandCount > 1;
  const after = run.observer();
  const again: Reproof[] = [];
  for (const row of rows) {
    const failedInCrowd = wasCrowded && row.proof?.verdict !== 'holds';
    if (!failedInCrowd && !(await after.hasChanged(row.spec.scope, row.fingerprint))) continue;
    row.fingerprint = await after.fingerprint(row.spec.scope);
    again.push(row);
  }
  if (again.length > 0) await proveRows(run, again, 1);

  const holding = rows.filter(({ proof }) => proof?.verdict === 'holds').map(({ spec }) => run.unit(spec.unit));
  const gutted = await findGutted(run, holding);
  const gone = holding.length < rows.length ? await missingFiles(run) : new Set();

  await run.journal.change((workflow) =>
    rows.flatMap(({ spec, doneAt, earlier, proof, fingerprint }): WorkflowEvent[] => {
      const unit = unitOf(workflow, spec.unit);
      const undoneMeanwhile = !unit.resolution || unit.doneAt !== doneAt;
      const editedMeanwhile = !hasSameCommands(unit.spec, spec);
      const provedOnNewerFolder = workflow.landings.size !== landings && unit.proof !== earlier;
      if (!proof || undoneMeanwhile || editedMeanwhile || provedOnNewerFolder) return [];
      const isMissing =
        proof.verdict !== 'holds' && unit.landed.some(({ files }) => files.some((file) => gone.has(file)));
      const found = { gutted: gutted.get(spec.unit), isMissing: isMissing || undefined };
      return [{ type: 'reproved', unit: spec.unit, run: proof, fingerprint, ...found }];
    }),
  );
}

/** After a change to the folder that no gate has judged. Any proof may have rested on what was there before. */
export function reproveAll(run: RunContext): Promise<void> {
  const provedBefore = provableUnits(run.workflow).filter((unit) => unit.fingerprint);
  return reprove(run, provedBefore);
}

/** Fills in each row's proof, and says how many different commands that took. */
function proveRows(run: RunContext, rows: Reproof[], concurrency: number): Promise<number> {
  return withFolderAsItIs(run, async (workspace) => {
    const { execute, ran } = onceEach(proofExecutor(run, workspace, { alongside: concurrency > 1 }));
    const proveRow = async (row: Reproof) => (row.proof = await checkProof(row.spec.proof, execute));
    // No command may outlive this call, even when one of them is stopped.
    await pMap(rows, proveRow, { concurrency }).finally(() => Promise.allSettled(ran.values()));
    return ran.size;
  });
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
