// What a planner must know of a workflow to add to it.
import type { Workflow } from '../../workflow/state';
import { clip, listed, oneLine } from '../../workflow/words';
import { bullets, fenced, paragraphs, section } from '../template';
import { resultsOf } from './dependency-results';
import type { FileDiff } from './facts';
import { patchText } from './patch-text';
import { requestSection, requirementsSection } from './request';

const MOST_UNITS = 200;
// In characters.
const EARLIER_ANSWER = 20_000;

export function workSoFar(workflow: Workflow, landed: FileDiff[]): string {
  const units = [...workflow.units.values()];
  const done = units.filter(({ resolution }) => resolution === 'done');
  const others = units.filter(({ resolution }) => resolution !== 'done').slice(0, MOST_UNITS);
  const answers = [...workflow.jobs.values()].flatMap(({ end }) => end?.answer?.text ?? []);
  const proofs = new Set(done.flatMap(({ spec }) => spec.proof?.positive ?? []));
  return paragraphs(
    requestSection(workflow),
    section('Your earlier answers', paragraphs(...answers.slice(-3).map((text) => fenced(clip(text, EARLIER_ANSWER))))),
    requirementsSection(workflow, []),
    section('Units that are done', done.length > 0 ? resultsOf(done) : undefined),
    section('Their proofs, which must still hold', proofs.size > 0 ? listed([...proofs], 30) : undefined),
    section(
      'Other units',
      bullets(
        others.map(({ spec, resolution = 'open' }) => `${spec.unit} (${resolution}): ${clip(oneLine(spec.goal), 160)}`),
      ),
    ),
    section('What has landed', patchText(landed)),
  );
}
