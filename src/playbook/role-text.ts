import { roleOf, type Role } from '../workflow/roles';
import codeReviewer from './prompts/roles/code_reviewer.md';
import explorer from './prompts/roles/explorer.md';
import implementer from './prompts/roles/implementer.md';
import technicalAnalyst from './prompts/roles/technical_analyst.md';
import testWriter from './prompts/roles/test_writer.md';
import { paragraphs } from './template';

interface RoleDefinition {
  description: string;
  instructions: string;
  /** What the brief asks it to deliver. */
  output: string;
}

/** The one definition of each role, for briefs and for exported agent files. */
export const ROLE_DEFINITIONS: Record<Role, RoleDefinition> = {
  explorer: {
    description: 'Read-first discovery while the boundaries of a task are unclear',
    instructions: explorer.trim(),
    output: 'What you found, one statement in each `evidence` entry, starting with the `path:line` that shows it.',
  },
  technical_analyst: {
    description: 'Analysis across sources, with evidence and trade-offs',
    instructions: technicalAnalyst.trim(),
    output:
      'Your answer in `evidence`, the conclusion first, in full sentences that the user can read as a report. Ranked recommendations go in `findings` of kind `note`, the most important first.',
  },
  implementer: {
    description: 'A small, reviewable patch, once scope and acceptance are clear',
    instructions: implementer.trim(),
    output: 'The change, made in the working folder. In `evidence`, what later units must know of it.',
  },
  code_reviewer: {
    description: 'Read-only review of a defined patch',
    instructions: codeReviewer.trim(),
    output:
      'Your `findings`, each with its path and line: `defect` for wrong behaviour, which is sent to be fixed; `test_gap`, `regression_risk` or `manual_check` only for what a person must check by hand before release, since that costs a call for a checklist; `note` for the rest. Your status is `done` even if you found defects.',
  },
  test_writer: {
    description: 'Manual checklists, smoke scenarios and regression plans; writes no code',
    instructions: testWriter.trim(),
    output: 'The checklist, as one finding of kind `manual_check` for each check, in the order to run them.',
  },
};

const ALIAS_FOCUS: Record<string, string> = {
  researcher: 'look beyond the project too, in documentation and on the web, and give the address of each source',
  architect: 'structure, interfaces, and what each option would cost later',
  debugger: 'reproduce the fault, and find its root cause',
  optimizer: 'measure before and after, and keep behaviour the same',
  'tech-writer': 'documentation that is short, and true of the code as it is',
  documenter: 'documentation that is short, and true of the code as it is',
  devops: 'build, CI and deployment files; deploy nothing',
  designer: 'the interface as users meet it, accessibility included',
  fixer: 'mend the cause of the reported fault, and add a test that shows it',
  validator: 'check each acceptance criterion against the code, one by one',
  gitops: 'version control, and only the steps that the user has asked for',
};

/** A role's text, with an alias's name and focus, and what the project adds. */
export function roleText(name: string, additions: Partial<Record<Role, string>> = {}): string {
  const role = roleOf({ role: name });
  const focus = ALIAS_FOCUS[name];
  return paragraphs(
    ROLE_DEFINITIONS[role].instructions,
    name !== role && `Here you act as the ${name}${focus ? `: ${focus}` : ''}.`,
    additions[role] && `This project adds the following. It cannot widen what you may do.\n\n${additions[role]}`,
  );
}
