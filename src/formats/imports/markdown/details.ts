// What the lines under a task say of it: its scope, its acceptance and its proof.
import type { UnitSpec } from '../../../workflow/plan';
import { labelled } from '../../text';
import { listedPlacesIn, placesIn, type KnownFiles } from '../places';
import { commandsExpectedToPass, commandsIn, proofOf } from '../proofs';
import { labelOf, LABELS } from './labels';
import { leadOf } from './lead';
import type { Block } from './outline';
import { cellsIn } from './rows';

/** A line under a task, or a cell of its row. */
export interface Detail {
  block: Block;
  label: string;
  value: string;
  /** Its own label, then those of the lines and headings that it lies under. */
  labels: string[];
}

/** The blocks under a task, in order, without those of other tasks. */
export function detailsOf(task: Block, isTask: (block: Block) => boolean = () => false): Detail[] {
  if (task.kind === 'row') {
    return cellsIn(task).map(({ column, text }) => ({ block: task, label: column, value: text, labels: [column] }));
  }
  const details: Detail[] = [];
  const collect = ({ children }: Block, outer: string[]) => {
    for (const block of children) {
      if (isTask(block)) continue;
      const isProse = block.kind !== 'code' && block.kind !== 'comment';
      const { label, value } = isProse ? labelOf(block) : { label: '', value: '' };
      const labels = label === '' ? outer : [label, ...outer];
      details.push({ block, label, value, labels });
      collect(block, labels);
    }
  };
  collect(task, []);
  return details;
}

/** A task's details as they were written, for the agent. */
export function textOf(task: Block, details: Detail[], file: string): string {
  if (task.kind === 'row') return details.flatMap(({ label, value }) => labelled(label, value) ?? []).join('\n');
  const blocks = details.map(({ block }) => block).filter(({ kind }) => kind !== 'comment');
  if (!blocks[0]) return '';
  const margin = new RegExp(`^[ \\t]{0,${blocks[0].indent}}`);
  const parts = blocks.map(({ span }, index) => {
    const gap = span[0] - (blocks[index - 1]?.span[1] ?? 0) > 1 ? '\n\n' : '\n';
    const lines = file.slice(...span).split('\n');
    return gap + lines.map((line) => line.replace(margin, '').trimEnd()).join('\n');
  });
  return parts.join('').trim();
}

const isUnder = ({ labels }: Detail, pattern: RegExp) => labels.some((label) => pattern.test(label));

export function fieldsOf(
  title: string,
  details: Detail[],
  known?: KnownFiles,
): Pick<UnitSpec, 'scope' | 'acceptance' | 'proof'> {
  if (details.length === 0) return { scope: placesIn(title, known), acceptance: [] };
  const checks = details.filter((detail) => detail.value !== '' && isUnder(detail, LABELS.check));
  const stated = new Set(checks);
  const criteria = details.filter((detail) => stated.has(detail) || isCriterion(detail.block));
  return {
    scope: [...new Set(scopeOf(title, details, known))],
    acceptance: criteria.map(({ label, value }) =>
      label === '' || LABELS.check.test(label) ? value : `${label}: ${value}`,
    ),
    proof: proofOf([...checks.flatMap(({ value }) => commandsIn(value)), ...commandsRun(details)]),
  };
}

/** A box under a task says when the task is done, unless it starts with `Step 2` or the like. */
function isCriterion({ kind, text }: Block): boolean {
  const lead = kind === 'item' ? leadOf(text) : undefined;
  return lead?.box?.kind === 'box' && lead.words !== '' && lead.id?.kind !== 'step';
}

/** A list of files is the whole scope. Without one, the scope is every place that the task's words name. */
function scopeOf(title: string, details: Detail[], known?: KnownFiles): string[] {
  const cites = [LABELS.citation, LABELS.run, LABELS.expected];
  const work = details.filter((detail) => !cites.some((label) => isUnder(detail, label)));
  const files = work.filter((detail) => isUnder(detail, LABELS.files));
  const listed = files.flatMap(({ block, label, value }) => {
    const describesFile = label === '' && block.parent?.kind === 'item' && labelOf(block.parent).value !== '';
    return describesFile ? [] : listedPlacesIn(value);
  });
  if (listed.length > 0) return [...placesIn(title), ...listed];
  const named = work
    .filter((detail) => !isUnder(detail, LABELS.check))
    .flatMap(({ label, value }) => placesIn(LABELS.change.test(label) ? `change ${value}` : value, known));
  return [...placesIn(title, known), ...named];
}

/** `Run:` with its command on the line or in a fence below it, then `Expected:`. */
function commandsRun(details: Detail[]): string[] {
  const passing: string[] = [];
  let commands: string[] = [];
  for (const { block, label, value } of details) {
    if (LABELS.run.test(label)) commands = Array.from(value.matchAll(/`([^`]+)`/g), ([, code = '']) => code);
    else if (block.kind === 'code') commands = commandLinesOf(block.text);
    else {
      if (LABELS.expected.test(label)) passing.push(...commandsExpectedToPass(commands.slice(0, 20), value));
      commands = [];
    }
  }
  return passing;
}

function commandLinesOf(code: string): string[] {
  const lines = code.replaceAll('\\\n', ' ').split('\n');
  const commands = lines.map((line) => line.trim()).filter((line) => line !== '' && !line.startsWith('#'));
  return /^cd \S+$/.test(commands[0] ?? '') ? [commands.join(' && ')] : commands;
}
