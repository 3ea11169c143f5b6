import type { AgentResult } from '../../workflow/events';
import type { UnitSpec } from '../../workflow/plan';
import { resultOf, unitOf, type UnitState, type Workflow } from '../../workflow/state';
import { clip, listed, oneLine } from '../../workflow/words';
import { findingText } from '../findings';
import { bullets, paragraphs } from '../template';

// In characters.
const ONE_RESULT = 8_000;
const ALL_RESULTS = 40_000;

export function dependencyResults(workflow: Workflow, spec: UnitSpec): string {
  return resultsOf(spec.depends_on.map((id) => unitOf(workflow, id)));
}

/** What these units changed and said. They share one bound on length. */
export function resultsOf(units: UnitState[]): string {
  const share = Math.min(ONE_RESULT, Math.max(500, ALL_RESULTS / units.length));
  const shown = units.slice(0, ALL_RESULTS / share);
  const rest = units.slice(shown.length).map(({ spec }) => spec.unit);
  return paragraphs(
    ...shown.map((unit) => clip(resultText(unit), share)),
    rest.length > 0 && `Left out for length: ${listed(rest, 20)}.`,
  );
}

function resultText(unit: UnitState): string {
  const { spec } = unit;
  const files = unit.landed.flatMap((patch) => patch.files);
  const facts = [
    ...(files.length > 0 ? [`Changed ${listed(files, 20)}`] : []),
    ...statements(resultOf(unit)),
    ...(spec.prior?.evidence ?? []),
  ];
  return `### ${spec.unit} (${spec.role}): ${oneLine(spec.goal)}\n${bullets(facts)}`.trim();
}

function statements(result: AgentResult | undefined): string[] {
  if (!result) return [];
  const findings = result.findings.map((finding) => `${finding.kind}: ${findingText(finding)}`);
  return [...result.evidence, ...findings, ...(result.uncertainty ? [`Unsure of: ${result.uncertainty}`] : [])];
}
