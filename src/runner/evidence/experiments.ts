// The experiments that show what a proof is worth: breaking the patch's code, spoiling it, and taking it away.
import type { Lane } from '../../lanes/lane';
import { analysePatch, type PatchAnalysis } from '../../probes/analysis';
import { testsSide } from '../../probes/sides';
import { runProbes, type Observation, type Trial, type TrialResult } from '../../probes/trial';
import type { ProofRun } from '../../workflow/events';
import type { Patch } from '../../workflow/patch';
import type { UnitSpec } from '../../workflow/plan';
import { proofLimitMs, prove, setUpAndProve, timedOutIn } from '../commands/proofs';
import type { RunContext } from '../run-context';

/** A lane that holds a unit's work, and in which its proof has just held. */
export interface Subject {
  run: RunContext;
  spec: UnitSpec;
  lane: Lane;
  analysis: PatchAnalysis;
  held: ProofRun;
}

export function analyse({ content, engine }: RunContext, { proof }: UnitSpec, patch: Patch): Promise<PatchAnalysis> {
  const intent = proof?.preserves ? 'preserves_behaviour' : 'changes_behaviour';
  return analysePatch(patch, { content, wasmFolder: engine.dist, intent });
}

/** Leaves the lane's source as it was. */
export async function probe(subject: Subject, until?: Trial['until']): Promise<TrialResult> {
  const { run, spec, lane, analysis, held } = subject;
  const rebuilds = await isBuiltBySetup(subject);
  const runWith: Trial['runWith'] = async (path, bytes, wantedMs) => {
    const options = { timeoutMs: Math.min(wantedMs, proofLimitMs(run)) };
    const broken = await lane.withFiles({ [path]: bytes }, () =>
      rebuilds ? setUpAndProve(run, spec, lane, options) : prove(run, spec.proof, lane, options),
    );
    const failedTests = broken.positive?.tests?.failed;
    return { verdict: verdictOf(broken, options.timeoutMs), ...outputOf(run, broken), failedTests };
  };
  const usual = rebuilds ? held : { ...held, setup: undefined };
  const proof = { command: spec.proof?.positive ?? '', ...outputOf(run, usual) };
  const result = await runProbes({ analysis, content: run.content, proof, runWith, until });

  const { mask } = run;
  const untested = result.untested.map((line) => ({ ...line, subject: mask(line.subject), text: mask(line.text) }));
  return { ...result, untested };
}

/** A proof that reads what its setup has built, and not the source, sees a probe only after another setup. */
async function isBuiltBySetup(subject: Subject): Promise<boolean> {
  if (subject.spec.setup === undefined) return false;
  const probed = subject.analysis.files.filter(({ probes }) => probes.length > 0);
  return holdsWhenSpoiled(
    subject,
    probed.map(({ change }) => change.path),
  );
}

/** No language or data format accepts this, and a shell stops at it. */
const SPOILED = ')]} Baton spoiled this file to see whether the proof reads it. \u0001 "\n';

/** A proof that holds with these files made unreadable does not read them. Leaves the lane as it was. */
export async function holdsWhenSpoiled({ run, spec, lane }: Pick<Subject, 'run' | 'spec' | 'lane'>, paths: string[]) {
  const files = Object.fromEntries(paths.map((path) => [path, SPOILED]));
  const { verdict } = await lane.withFiles(files, () => prove(run, spec.proof, lane));
  return verdict === 'holds';
}

/** Runs the proof on the old code with the patch's tests, which is what the lane then holds. */
export async function proveWithoutCode({ run, spec, lane, analysis }: Subject): Promise<ProofRun> {
  await lane.apply(testsSide(analysis, run.content), run.content, run.signal);
  return setUpAndProve(run, spec, lane);
}

/** A program that crashes, or that is not there, has failed a test. One that was cut short has given no answer. */
const FAILS_BY_ITSELF = /^(killed by SIG(ABRT|SEGV|BUS|FPE|ILL|TRAP)|could not run)/;

/** Whether a proof that holds with the patch's code is seen to fail in this run without it. */
export function isSeenToFail({ verdict, positive, negative }: ProofRun): boolean {
  return verdict === 'fails' || FAILS_BY_ITSELF.test((negative ?? positive)?.error ?? '');
}

function verdictOf(proof: ProofRun, timeoutMs: number): Observation['verdict'] {
  if (proof.verdict === 'holds') return 'holds';
  if (isSeenToFail(proof)) return 'fails';
  return timedOutIn(proof, timeoutMs) ? 'timed_out' : 'error';
}

function outputOf(run: RunContext, { setup, positive, negative }: ProofRun) {
  const commands = [setup, positive, negative].filter((command) => command !== undefined);
  return { output: commands.map(run.outputOf).join('\n'), ms: commands.reduce((sum, { ms }) => sum + ms, 0) };
}
