import type { Comparison } from '../../workflow/checks';
import { untestedText } from '../../workflow/probes';
import { doubtAbout } from '../../workflow/proof-status';
import { resultOf, type UnitState, type Workflow } from '../../workflow/state';
import { clip, listed } from '../../workflow/words';
import { oldTestsFailing } from '../checks';
import { findingText } from '../findings';
import { isReviewer, writersUnder } from '../review';
import { bullets, paragraphs } from '../template';
import { failureLine } from './check-failures';
import type { BriefFacts } from './facts';
import { saidTo } from './follow-ups';
import { patchText } from './patch-text';

// In characters.
const INTENTS = 20_000;
const ONE_LIST = 6_000;

/** The patch, what it was meant to do, and what Baton saw that a reviewer should look into. */
export function underReview(workflow: Workflow, reviewer: UnitState, facts: BriefFacts): string | undefined {
  const writers = writersUnder(workflow, reviewer);
  if (writers.length === 0) return undefined;
  const captures = writers.flatMap((unit) => unit.attempts.at(-1)?.capture ?? []);
  const editedTests = captures.flatMap((capture) => capture.editedTests ?? []);
  return paragraphs(
    list('It is already applied in your folder. It was meant to do this:', writers.map(intent), INTENTS),
    list('The user told these units more, which counts above their goals:', notesTo(workflow, writers), INTENTS),
    list(
      'The last review found these defects. Report again, in the same words, any that is still there:',
      earlierDefects(workflow, reviewer),
      INTENTS,
    ),
    list(
      'These proofs are weak, so check that the work does what it claims:',
      writers.flatMap((unit) => weakness(unit, facts)),
    ),
    list(
      'Baton broke these changed lines, and their proofs still held. Read them with most care:',
      writers.flatMap(({ probes }) => probes?.untested.map(untestedText) ?? []),
    ),
    list(
      'Its code fails these tests as they stood, and it edits or removes them. Report a defect unless the goal calls for that:',
      oldTestsFailing(workflow, writers).flatMap(({ command, failures }) =>
        failures.map((failure) => `${failureLine(failure)} in \`${command}\``),
      ),
    ),
    list('Baton ran these checks with it, and they show no new failure:', checksWith('no_worse', workflow)),
    list('These checks newly fail with it:', checksWith('worse', workflow)),
    list(
      'These checks could not be judged, so look for what they would have caught:',
      checksWith('not_judged', workflow),
    ),
    editedTests.length > 0 &&
      `It changes existing test files. Check that no test in them was weakened: ${listed(editedTests, 50)}`,
    list(
      'These new files lay outside their scope, so they were set aside and are not in your folder. Check that nothing needs them:',
      captures.flatMap(({ strays }) => strays?.files ?? []),
    ),
    patchText(facts.reviewed),
  );
}

function list(lead: string, items: string[], most = ONE_LIST): string | undefined {
  return items.length > 0 ? `${lead}\n${clip(bullets([...new Set(items)]), most)}` : undefined;
}

function checksWith(verdict: Comparison['verdict'], { checks }: Workflow): string[] {
  return checks.flatMap(({ command, now }) => (now?.comparison?.verdict === verdict ? command : []));
}

function intent({ spec }: UnitState): string {
  return `${spec.unit} (${listed(spec.scope)}): ${spec.goal}\n${bullets(spec.acceptance)}`;
}

function notesTo(workflow: Workflow, units: UnitState[]): string[] {
  return units.flatMap((unit) => {
    const said = saidTo(workflow, unit);
    return said ? `${unit.spec.unit}: ${said}` : [];
  });
}

function weakness(unit: UnitState, { reasonText }: BriefFacts): string[] {
  const doubt = unit.proof && doubtAbout(unit);
  return doubt ? [`${unit.spec.unit}: ${reasonText(doubt)}`] : [];
}

/** The defects that the fixes under this review were to mend. */
function earlierDefects({ units }: Workflow, { spec }: UnitState): string[] {
  const sourcesOf = (id: string) => units.get(id)?.spec.origin?.from ?? [];
  const reviews = [...new Set(sourcesOf(spec.unit).flatMap(sourcesOf))].flatMap((id) => units.get(id) ?? []);
  const findings = reviews.filter(isReviewer).flatMap((review) => resultOf(review)?.findings ?? []);
  return findings.filter(({ kind }) => kind === 'defect').map(findingText);
}
