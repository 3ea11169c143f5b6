import { onlyReadsText } from '../../checks/programs';
import { reachedCap } from '../../playbook/budget';
import type { FileAnalysis } from '../../probes/analysis';
import { isOtherProgram } from '../../probes/languages';
import { mayWriteItsTests } from '../../workflow/proof-tests';
import { holdsWhenSpoiled, probe } from '../evidence/experiments';
import { experimentOn } from '../evidence/subject';
import type { Candidate } from './candidate';
import { PASS, fail, inconclusive, type Gate, type Verdict } from './gate';

/** Does the proof notice when the changed code is broken? */
export const proofNoticesProbes: Gate = async (candidate) => {
  const { run, spec, attempt, unit } = candidate;
  if (!spec.proof?.positive || unit.doubts.length > 0) return PASS;
  // Such a fix is for what the unit's proof does not see, and the project's checks judge it.
  if (spec.origin?.mends) return PASS;
  const { files } = await candidate.analysis();
  const runsTheCode = await proofRunsTheCode(candidate, files);
  if (runsTheCode !== PASS) return runsTheCode;

  const groups = files.flatMap((file) => file.probes);
  if (!groups.some(({ place, probes }) => place === 'function' || probes.length > 0)) return PASS;

  return experimentOn(candidate, async (subject) => {
    const { functions, ...results } = await probe(subject);
    if (results.tried > 0) await run.journal.record({ type: 'probed', attempt: attempt.id, results });
    if (functions !== 'unnoticed') return PASS;
    if (results.untested.length === 0) return inconclusive({ kind: 'no_probe_counted' });
    const unnoticed = { kind: 'probes_unnoticed', untested: results.untested } as const;
    return canTellAgent(candidate) ? fail(unnoticed) : inconclusive(unnoticed);
  });
};

/**
 * A `grep` for the new text must not make code green. Probes of a parsed function show that by themselves. Other probes
 * either take that text away, which the `grep` would seem to catch, or do not decide.
 */
async function proofRunsTheCode(candidate: Candidate, files: FileAnalysis[]): Promise<Verdict> {
  const { setup, proof } = candidate.spec;
  const changesFunction = files.some(({ probes }) => probes.some(({ place }) => place === 'function'));
  const isInDoubt = (file: FileAnalysis) => isOtherProgram(file.change.path) || (file.layout && !changesFunction);
  const paths = files.filter((file) => writesCode(file) && isInDoubt(file)).map(({ change }) => change.path);
  const commands = [proof?.positive, proof?.negative].filter((command) => command !== undefined);
  if (paths.length === 0 || !commands.every(onlyReadsText)) return PASS;
  const onlyReads = inconclusive({ kind: 'no_probe_counted', why: 'only_reads_text' });
  if (setup === undefined || onlyReadsText(setup)) return onlyReads;
  // A proof that does not read the source itself looks at what the setup has made of it.
  return experimentOn(candidate, async (subject) => ((await holdsWhenSpoiled(subject, paths)) ? PASS : onlyReads));
}

/** A deletion or a new mode has no code to run, so a look at the file does test it. */
function writesCode({ change: { before, after }, kind, changesCode }: FileAnalysis): boolean {
  const hasNewText = after?.kind === 'file' && (before?.kind !== 'file' || before.hash !== after.hash);
  return kind === 'code' && changesCode && hasNewText;
}

/** An agent is sent back for tests once, and only if it may write them and the unit has a call left to land with. */
function canTellAgent({ run, spec, unit, attempt, patch }: Candidate): boolean {
  const wasTold = unit.attempts.some(({ end }) => end?.reason?.kind === 'probes_unnoticed');
  const hasAttemptLeft = unit.failures + 1 < run.workflow.plan.limits.max_attempts;
  // Accept, and judging old work again, never spend.
  const maySpend = (attempt.reopened ?? 'finish_judging') === 'finish_judging' && !reachedCap(run.workflow);
  const changed = patch.map(({ path }) => path);
  return !wasTold && hasAttemptLeft && maySpend && mayWriteItsTests(spec, changed);
}
