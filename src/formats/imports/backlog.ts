import '../../workflow/zod';
import * as z from 'zod';
import { frontMatterEnd } from '../front-matter';
import { PlanError, type Source } from '../plan-error';
import { nameOf, prose } from '../text';
import { readYaml } from '../yaml-document';
import { detailsOf, fieldsOf, textOf } from './markdown/details';
import { outlineOf } from './markdown/outline';
import { statusOf } from './status';
import { looseText, looseTexts, parsed, priorityOf, requiredText, type Task, type TaskList } from './task';
import { setting } from './ticks';

const headerSchema = z.object({
  id: requiredText,
  title: requiredText,
  status: looseText.default(''),
  priority: looseText.default(''),
  dependencies: looseTexts,
  parent_task_id: looseText.optional(),
});

/** Other notes have an id and a title too, and a task list below them. */
export function isBacklogTask({ text, file }: Source): boolean {
  const header = text.slice(0, frontMatterEnd(text));
  const has = (key: string) => header.includes(`\n${key}:`);
  const isNamedSo = /^[a-z]+-[\d.]+ - /i.test(nameOf(file));
  return has('id') && has('title') && has('status') && (isNamedSo || has('dependencies') || has('created_date'));
}

/** Backlog.md's tasks, one to a file. Among several, one that cannot be read costs a warning. */
export function readBacklog(files: Source[], title?: string): TaskList {
  const warnings: string[] = [];
  const tasks = files.flatMap((file) => {
    try {
      if (isBacklogTask(file)) return taskOf(file);
      warnings.push(`Left out ${nameOf(file.file)}, which has no id, title and status in its front matter.`);
    } catch (error) {
      const [problem] = error instanceof PlanError && files.length > 1 ? error.diagnostics : [];
      if (!problem) throw error;
      warnings.push(`Left out ${nameOf(file.file)}. On line ${problem.line}: ${problem.message}`);
    }
    return [];
  });
  // A project that changes its prefix, from `task-2` to `SHOP-2`, keeps the old one in its dependencies.
  const numberOf = (id: string) => id.replace(/^\D*/, '');
  const ids = new Map([
    ...tasks.map(({ id }) => [numberOf(id), id] as const),
    ...tasks.map(({ id }) => [id, id] as const),
  ]);
  const asWritten = (id: string) => ids.get(id) ?? ids.get(numberOf(id)) ?? id;
  for (const task of tasks) {
    task.dependsOn = task.dependsOn.map(asWritten);
    task.parent &&= asWritten(task.parent);
  }
  return { format: 'Backlog.md tasks', title: title ?? tasks[0]?.title ?? '', tasks, warnings };
}

function taskOf(source: Source): Task {
  // The tool has written `assignee: @name`, which YAML does not allow. A letter in its place keeps every position.
  const people = /^(assignee|reporter):.*(\n +- .*)*/gm;
  const yaml = source.text.slice(0, frontMatterEnd(source.text)).replace(people, (lines) => lines.replaceAll('@', 'a'));
  const header = readYaml({ ...source, text: yaml });
  const written = parsed(header, headerSchema, header.value);
  const page = outlineOf(source)[0]?.parent;
  const details = page ? detailsOf(page) : [];
  const { scope, acceptance, proof } = fieldsOf(
    written.title,
    details.filter(({ labels }) => !labels.some(isBoilerplate)),
  );
  return {
    id: written.id,
    title: written.title,
    status: statusOf(written.status),
    writtenStatus: written.status,
    parent: written.parent_task_id || undefined,
    dependsOn: written.dependencies,
    fields: {
      scope,
      acceptance,
      proof,
      spec: prose(page && textOf(page, details, source.text)),
      priority: priorityOf(written.priority) ?? 0,
    },
    source,
    span: () => header.locate(['id']),
    ticks: () => setting(header, [], 'status', 'Done'),
  };
}

/** The same list stands in every task of a project. */
const isBoilerplate = (label: string) => /^definition of done$/i.test(label);
