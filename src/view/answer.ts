// What agents found, as they wrote it.
import { citationText } from '../playbook/findings';
import { bullets, numbered, paragraphs } from '../playbook/template';
import type { UnitDetail } from './unit-detail';

/** Makes an author's text safe for where it is shown. */
type Inert = (text: string) => string;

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

/** The outcome of a workflow that changes nothing, as plain text for a terminal. */
export function answerText(units: UnitDetail[]): string {
  const parts = units.map((unit) => {
    const found = whatWasFound(unit, (text) => text);
    return found && paragraphs(units.length > 1 && `${unit.unit}: ${unit.goal}`, found);
  });
  return paragraphs(...parts);
}
