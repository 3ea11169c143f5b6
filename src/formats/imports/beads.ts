import '../../workflow/zod';
import * as z from 'zod';
import { orElse } from '../../workflow/errors';
import { MAX_UNITS } from '../../workflow/limits';
import { clip, count, listed } from '../../workflow/words';
import { subjectOf } from '../baton-plan';
import { TOO_MANY, isList, isRecord } from '../document';
import { readJson } from '../json-document';
import { errorAt, planError, type Source, type Span } from '../plan-error';
import { check } from '../schema-problems';
import { labelled, linesOf, prose, segmentsOf } from '../text';
import { storiesPathOf } from './ralph';
import { statusOf } from './status';
import { looseText, requiredText, type Task, type TaskList } from './task';
import { setting, type Edit } from './ticks';

const issueSchema = z.object({
  id: requiredText,
  title: looseText.default(''),
  description: looseText.optional(),
  design: looseText.optional(),
  notes: looseText.optional(),
  acceptance_criteria: looseText.default(''),
  close_reason: looseText.optional(),
  status: looseText.default('open'),
  priority: z.coerce.number().catch(2),
  updated_at: z.string().default(''),
  dependencies: z.array(z.object({ depends_on_id: requiredText, type: z.string().default('blocks') })).default([]),
});
type Issue = z.output<typeof issueSchema> & { span: Span };

const parseLine = (line: string) => orElse((): unknown => JSON.parse(line), undefined);

/** Whether the first line is a whole record. */
export function isBeads(text: string): boolean {
  const [line] = linesOf(text.trimStart());
  const first = line && /"(id|_type)"/.test(line.text) && parseLine(line.text);
  if (!isRecord(first) || storiesPathOf(first)) return false;
  return (
    '_type' in first || ('id' in first && 'title' in first && !['units', 'steps', 'tasks'].some((key) => key in first))
  );
}

/** Issues in one JSON list, as `bd list --json` prints them. That may leave out closed issues and links. */
export const isBeadsListing = (root: unknown) =>
  isList(root) && isRecord(root[0]) && 'issue_type' in root[0] && !('unit' in root[0]);

/** Beads' `issues.jsonl`: an issue on each line. */
export function readBeads(source: Source): TaskList {
  const issues = new Map<string, Issue>();
  const warnings: string[] = [];
  const skipped: string[] = [];
  let [line, lineEnd] = [1, 0];
  for (const { text, span } of linesOf(source.text)) {
    [line, lineEnd] = [line + span[0] - lineEnd, span[1]];
    if (text.trim() === '') continue;
    const value = parseLine(text);
    if (!isRecord(value))
      throw errorAt(
        source,
        'This line is not one JSON object, as a Beads issue must be. It may have been cut off.',
        span,
      );
    if (
      (typeof value._type === 'string' && !/^\W*issue\W*$/i.test(value._type)) ||
      !('id' in value || 'title' in value)
    ) {
      skipped.push(`${line}`);
      continue;
    }
    const result = check(issueSchema, value, { subject: subjectOf('Issue', value, 'id', issues.size) });
    if ('problems' in result)
      throw planError(
        source,
        result.problems.map(({ message }) => ({ span, message })),
      );
    const issue = { ...result.data, span };
    // A merge of two branches can leave both versions of an issue.
    const known = issues.get(issue.id);
    if (known) warnings.push(`"${clip(issue.id, 60)}" is in the file twice. The later update was kept.`);
    if (!known || !(Date.parse(known.updated_at) > Date.parse(issue.updated_at))) issues.set(issue.id, issue);
    // Epics are not units, so the exact count comes later.
    if (issues.size > 2 * MAX_UNITS) throw errorAt(source, TOO_MANY, span);
  }
  if (skipped.length > 0) {
    const where = `${skipped.length === 1 ? 'line' : 'lines'} ${listed(skipped, 20)}`;
    warnings.unshift(`Left out ${count(skipped.length, 'record')} of another type than an issue, on ${where}.`);
  }
  for (const { id, status } of issues.values()) if (status === 'tombstone') issues.delete(id);

  const project = segmentsOf(source.file)
    .slice(0, -1)
    .findLast((folder) => folder !== '' && !folder.startsWith('.'));
  const tasks = Array.from(issues.values(), (issue) => taskOf(source, issue, issues));
  return { format: 'Beads issues', title: project ? `Issues of ${project}` : 'Beads issues', tasks, warnings };
}

function taskOf(source: Source, issue: Issue, issues: Map<string, Issue>): Task {
  const linked = (type: string) => issue.dependencies.flatMap((link) => (link.type === type ? link.depends_on_id : []));
  const dotted = /^(.+)\.\d+$/.exec(issue.id)?.[1];
  return {
    id: issue.id,
    title: issue.title,
    status: statusOf(issue.status),
    writtenStatus: issue.status,
    evidence: issue.close_reason ? [issue.close_reason] : [],
    parent: linked('parent-child')[0] ?? (dotted !== undefined && issues.has(dotted) ? dotted : undefined),
    dependsOn: linked('blocks'),
    fields: {
      acceptance: issue.acceptance_criteria
        .split(/(?:^|\n)[ \t]*(?:[-*]|\d+\.) (?:\[[ xX]\] )?/)
        .flatMap((criterion) => criterion.trim() || []),
      spec: prose(issue.description, labelled('Design', issue.design), labelled('Notes', issue.notes)),
      // In Beads 0 is the most urgent, and 2 the default.
      priority: 2 - issue.priority,
    },
    span: () => issue.span,
    ticks: () => closing(source, issue.span),
  };
}

function closing({ file, text }: Source, [start, end]: Span): Edit[] {
  const edits = setting(readJson({ file, text: text.slice(start, end) }), [], 'status', 'closed');
  return edits.map((edit) => ({ ...edit, span: [start + edit.span[0], start + edit.span[1]] }));
}
