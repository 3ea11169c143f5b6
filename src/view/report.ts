import { bullets, fenced, paragraphs, section } from '../playbook/template';
import { untestedText } from '../workflow/probes';
import { clipStart, count } from '../workflow/words';
import { plannersAnswer, whatWasFound, type AnswerView } from './answer';
import { inertMarkdown, quoted } from './authored';
import { checksMarkdown } from './checks-markdown';
import { markdownText as text, printable } from './escape';
import { PROOF_LOOKS, ROLE_LABELS, UNIT_LOOKS, costText, proofLook, workflowLook } from './labels';
import type { ProofView, UnitDetail } from './unit-detail';
import { probesText } from './untested';
import type { WorkflowView } from './workflow-view';

// Mermaid refuses to draw more edges than this.
const MERMAID_EDGES = 500;

/** A workflow and its evidence as Markdown. */
export function report(view: WorkflowView, units: UnitDetail[], withGraph = true): string {
  const { done, total } = view.progress;
  const progress = total > 0 ? `${done} of ${count(total, 'unit')} done · ` : '';
  const overview = section(
    'Units',
    paragraphs(units.length > 0 && table(units), withGraph && units.length > 1 && graph(units)),
  );
  const found = section('Evidence', paragraphs(...units.map(evidence)));
  return `${paragraphs(
    `# ${text(view.title)}`,
    view.request ? quoted(inertMarkdown(view.request)) : view.goal && text(view.goal),
    ...view.answers.map(answer),
    `**${workflowLook(view).label}** · ${progress}${costText(view.cost)}`,
    section(
      'Needs you',
      bullets(view.needs.map((need) => text(`${need.title}${need.unit ? ` (${need.unit})` : ''}: ${need.text}`))),
    ),
    // Where no file is changed, what was found is the whole point.
    ...(units.some(({ scope }) => scope.length > 0)
      ? [overview, section('Checks', checksMarkdown(view.checks)), found]
      : [found, overview]),
    section('Notes', bullets(view.notes.map((note) => text(note.text)))),
  )}\n`;
}

function answer(given: AnswerView): string {
  return paragraphs(given.question && quoted(inertMarkdown(given.question)), plannersAnswer(given, inertMarkdown));
}

function table(units: UnitDetail[]): string {
  const rows = units.map((unit) => [
    text(unit.unit),
    text(unit.goal),
    ROLE_LABELS[unit.role],
    UNIT_LOOKS[unit.status].label,
    [proofLook(unit)?.label, unit.probes && probesText(unit.probes)].filter(Boolean).join(', '),
  ]);
  const head = ['Unit', 'Goal', 'Role', 'Status', 'Proof'];
  const columns = units.some(proofLook) ? head.length : head.length - 1;
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.slice(0, columns).join(' | ')} |`).join('\n');
}

function graph(units: UnitDetail[]): string {
  const names = new Map(units.map(({ unit }, at) => [unit, `u${at}`]));
  const edges = units.flatMap(({ unit, depends_on }) =>
    depends_on.map((from) => `  ${names.get(from)} --> ${names.get(unit)}`),
  );
  if (Math.max(edges.length, units.length) > MERMAID_EDGES) return 'The graph is too large to draw here.';
  // Ids hold no character that Mermaid reads as syntax inside quotes.
  const nodes = units.map(({ unit, status, proof }) => {
    const state = status === 'done' && proof !== 'none' ? PROOF_LOOKS[proof].label : UNIT_LOOKS[status].label;
    return `  ${names.get(unit)}["${unit}: ${state}"]`;
  });
  return fenced(['flowchart LR', ...nodes, ...edges].join('\n'), 'mermaid');
}

function evidence(unit: UnitDetail): string | undefined {
  const body = paragraphs(
    whatWasFound(unit, inertMarkdown),
    unit.files_changed.length > 0 && `Changed: ${text(unit.files_changed.join(', '))}`,
    unit.after && fenced(printable(proofRuns(unit).join('\n'))),
    unit.unnoticed.length > 0 &&
      `The proof still passed when Baton broke these lines:\n\n${fenced(printable(unit.unnoticed.map(untestedText).join('\n')))}`,
    ...[unit.reason ?? [], unit.flags].flat().map((remark) => `> ${text(remark)}`),
  );
  return body ? paragraphs(`### ${text(unit.unit)}: ${text(unit.goal)}`, body) : undefined;
}

function proofRuns({ before, without_code, after }: UnitDetail): string[] {
  const runs = Object.entries({ before, 'old code, new tests': without_code, after });
  return runs.flatMap(([when, proof]) => proofLines(when, proof));
}

function proofLines(when: string, proof: ProofView | undefined): string[] {
  const runs = [proof?.positive, proof?.negative].filter((run) => run !== undefined);
  const lines = runs.map((run) => `${when.padEnd(6)} $ ${run.command}  (${run.error ?? `exit ${run.exitCode}`})`);
  const failure = when === 'after' && proof?.verdict !== 'holds' ? runs.at(-1)?.output : undefined;
  return failure ? [...lines, clipStart(failure, 2000)] : lines;
}
