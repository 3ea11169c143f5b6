import { unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { isReviewer } from '../review';
import { roleText } from '../role-text';
import { paragraphs, section } from '../template';
import { acceptanceList, assignment, detailsOfTheWhole, unitLines } from './assignment';
import { failuresToMend } from './check-failures';
import { dependencyResults } from './dependency-results';
import type { BriefFacts } from './facts';
import { saidTo } from './follow-ups';
import { revisionPrompt } from './job-prompt';
import { lastAttempt } from './last-attempt';
import { toolsAndChecks } from './project';
import { requestSection, requirementsSection } from './request';
import { resultFormat } from './result-format';
import { skillsFor } from './skills';
import { underReview } from './under-review';

const INTRODUCTION =
  'Baton is the program that hands out this work, in units. It keeps a change only if the proof of its unit holds: ' +
  'a test command that Baton runs itself.';

/** All that an agent is told about a unit. Each part bounds its own length, far below what any host accepts. */
export function briefFor(workflow: Workflow, unit: UnitState, facts: BriefFacts): string {
  const { spec } = unit;
  const said = saidTo(workflow, unit);
  const revised = spec.origin?.revises;
  return `${paragraphs(
    roleText(spec.role, facts.playbook.roleAdditions),
    INTRODUCTION,
    unitLines(spec),
    assignment(workflow, spec, facts),
    section('Acceptance criteria', acceptanceList(spec)),
    section('The larger task that this is a part of', detailsOfTheWhole(workflow, spec)),
    requestSection(workflow),
    requirementsSection(workflow, spec.requirements),
    section('From the user', said && paragraphs(said, 'This is their latest word, so it counts above the rest.')),
    toolsAndChecks(workflow, facts),
    section('The failures to fix', failuresToMend(spec)),
    section('Skills', skillsFor(spec, facts.playbook)),
    section('Results of the units that this one depends on', dependencyResults(workflow, spec)),
    isReviewer(unit) && section('The patch under review', underReview(workflow, unit, facts)),
    revised !== undefined &&
      revisionPrompt(workflow, unitOf(workflow, revised), spec.origin?.reason ?? '', facts.platform),
    section('The last attempt', lastAttempt(unit, facts)),
    section('Your result', resultFormat(workflow, unit, facts.playbook)),
  )}\n`;
}
