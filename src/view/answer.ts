// What agents found, as they wrote it.
import { citationText } from '../playbook/findings';
import { bullets, numbered, paragraphs } from '../playbook/template';
import type { Workflow } from '../workflow/state';
import { count, listed } from '../workflow/words';
import type { UnitDetail } from './unit-detail';

/** Makes an author's text safe for where it is shown. */
type Inert = (text: string) => string;

/** An answer that the planner gave itself. */
export interface AnswerView {
  job: string;
  /** The follow-up that it answers, if not the first request. */
  question?: string;
  text: string;
  citations: string[];
  bad_citations: string[];
}

export function answersOf({ jobs, followUps }: Workflow): AnswerView[] {
  return [...jobs.values()].flatMap(({ id, end }) => {
    if (!end?.answer) return [];
    const { text, citations, badCitations } = end.answer;
    const question = followUps.find(({ task }) => task === id)?.text;
    return [{ job: id, question, text, citations, bad_citations: badCitations }];
  });
}

export function plannersAnswer({ text, citations, bad_citations }: AnswerView, inert: Inert): string {
  return paragraphs(inert(text), inert(citationsVerdict(citations, bad_citations)));
}

function citationsVerdict(citations: string[], bad: string[]): string {
  if (citations.length === 0) return 'It cites nothing that Baton could check.';
  const checked = `Baton checked ${count(citations.length, 'citation')}`;
  return bad.length > 0 ? `${checked}. These point at nothing: ${listed(bad, 20)}.` : `${checked}: each line exists.`;
}

export function whatWasFound(unit: UnitDetail, inert: Inert): string {
  const marked = (statement: string, bad: boolean) =>
    paragraphs(inert(statement), bad && '*(This citation points at nothing.)*');
  const findings = unit.findings.map(({ kind, path, line, text, bad }) =>
    marked(`${kind.replace('_', ' ')}${path ? ` at ${citationText({ path, line })}` : ''}: ${text}`, bad),
  );
  const doubt = unit.status === 'done' && unit.history.at(-1)?.result?.uncertainty;
  return paragraphs(
    bullets(unit.evidence.map(({ text, bad }) => marked(text, bad))),
    numbered(findings),
    bullets(unit.checklist.map(({ text, ticked }) => `[${ticked ? 'x' : ' '}] ${inert(text)}`)),
    doubt && inert(`Uncertain: ${doubt}`),
  );
}

/** For a terminal, which has no markup to escape. */
export function answerText(answers: AnswerView[], units: UnitDetail[]): string {
  const asWritten = (text: string) => text;
  const parts = units.map((unit) => {
    const found = whatWasFound(unit, asWritten);
    return found && paragraphs(units.length > 1 && `${unit.unit}: ${unit.goal}`, found);
  });
  return paragraphs(...answers.map((answer) => plannersAnswer(answer, asWritten)), ...parts);
}
