import { labelOf, type HostName } from '../agents/catalog';
import { ignoredEdits } from '../workflow/changes';
import { costOf, type Cost } from '../workflow/cost';
import type { Route } from '../workflow/events';
import type { Origin, UnitSpec } from '../workflow/plan';
import type { UntestedLine } from '../workflow/probes';
import { doubtAbout, isGreen, proofStatusOf, type ProofStatus } from '../workflow/proof-status';
import { standingOf, type Standing, type UnitStatus } from '../workflow/readiness';
import { roleOf, type Role } from '../workflow/roles';
import { openAttempt, resultOf, type Attempt, type UnitState, type Workflow } from '../workflow/state';
import { listed } from '../workflow/words';
import { checkFlags } from './checks';
import { isOrphaned, workingSince, type Observations } from './observations';
import { unitOffers, type Offer } from './offers';
import { proofText, reasonText } from './reasons';
import type { ProbeCounts } from './untested';

// Views are what `--json` prints, so their keys are spelled as a plan's are.

export interface UnitView {
  unit: string;
  role: Role;
  /** The role's name in the plan, where that is an alias. */
  alias?: string;
  goal: string;
  status: UnitStatus;
  proof: ProofStatus;
  probes: ProbeCounts | null;
  /** Where a probe went unnoticed. */
  untested: Pick<UntestedLine, 'path' | 'line'>[];
  depends_on: string[];
  scope: string[];
  /** Attempts made, apart from those that were interrupted. */
  attempts: number;
  files_changed: string[];
  reason: string | null;
  /** Things that Baton noticed and that did not stop the unit. */
  flags: string[];
  /** Who made or is making the last attempt, in words. */
  host?: string;
  /** When the open attempt began. */
  running_since?: number;
  /** Since when work has been going on that `cost` does not count yet. */
  working_since?: number;
  step?: string;
  cost: Cost;
  group?: string;
  parent?: string;
  origin?: Origin;
  inferred?: string[];
  judges?: UnitSpec['judges'];
  loop?: UnitSpec['loop'];
  offers: Offer[];
}

export function unitView(workflow: Workflow, unit: UnitState, seen: Observations): UnitView {
  const { spec, attempts } = unit;
  const standing = observedStanding(workflow, unit, seen);
  const laterFailure = unit.resolution && unit.proof && proofText(unit.proof);
  const proof = observedProof(unit, seen);
  const [last, open] = [attempts.at(-1), openAttempt(unit)];
  const role = roleOf(spec);
  return {
    unit: spec.unit,
    role,
    alias: spec.role === role ? undefined : spec.role,
    goal: spec.goal,
    status: standing.status,
    proof,
    probes: unit.probes ? { tried: unit.probes.tried, caught: unit.probes.caught } : null,
    untested: untestedPlaces(unit),
    depends_on: spec.depends_on,
    scope: spec.scope,
    attempts: (spec.prior?.attempts ?? 0) + attempts.filter(isCounted).length,
    files_changed: filesChanged(unit),
    reason: (standing.reason ? reasonText(standing.reason) : laterFailure) ?? null,
    flags: flagsOf(unit, proof),
    host: last && hostLabel(workflow, last.route.host),
    running_since: open?.claimedAt,
    working_since: open && workingSince(open, seen),
    step: open && seen.steps.get(open.id),
    cost: costOf(attempts),
    group: spec.group,
    parent: spec.parent,
    origin: spec.origin,
    inferred: spec.inferred,
    judges: spec.judges,
    loop: spec.loop,
    offers: unitOffers(workflow, unit, standing),
  };
}

const isCounted = ({ end, agent }: Attempt) => end?.outcome !== 'interrupted' && !agent?.unspent;

export function hostLabel({ approval, suppliedAgent }: Workflow, host: HostName): string {
  return labelOf(host, approval?.request.agent ?? suppliedAgent);
}

/** "Copilot took over from Codex: Codex is not signed in." */
export function takeoverText({ host, replaces }: Route): string | undefined {
  return replaces && `${labelOf(host)} took over from ${labelOf(replaces.host)}: ${replaces.problem}`;
}

export function observedStanding(workflow: Workflow, unit: UnitState, seen: Observations): Standing {
  const open = openAttempt(unit);
  if (!open || !isOrphaned(open, seen)) return standingOf(workflow, unit);
  return { status: 'reconciling', reason: { kind: 'runner_gone' } };
}

function observedProof(unit: UnitState, seen: Observations): ProofStatus {
  const status = proofStatusOf(unit, seen.changed.has(unit.spec.unit));
  if (!unit.proofDue) return status;
  // The runner is going to prove again what changed during its run. One that was stopped has left that undone.
  if (seen.runnerAlive) return status === 'stale' ? 'pending' : status;
  return isGreen(status) ? 'stale' : status;
}

/** A line may have been broken in two ways, and those stand next to each other. */
function untestedPlaces({ probes }: UnitState): UnitView['untested'] {
  const places = (probes?.untested ?? []).map(({ path, line }) => ({ path, line }));
  return places.filter(({ path, line }, at) => path !== places[at - 1]?.path || line !== places[at - 1]?.line);
}

function filesChanged({ landed, attempts, resolution, hold }: UnitState): string[] {
  const { patch, outside } =
    (resolution === 'done' || hold?.kind === 'undone' ? undefined : attempts.at(-1)?.capture) ?? {};
  return [...new Set([...landed, patch, outside].flatMap((ref) => ref?.files ?? []))].sort();
}

function flagsOf(unit: UnitState, proof: ProofStatus): string[] {
  const last = unit.attempts.at(-1);
  const { strays, skipped, badCitations } = last?.capture ?? {};
  const inPlace = last?.place.kind === 'in_place';
  const used = new Set(resultOf(unit)?.skills_used.map((name) => name.toLowerCase()));
  const unused =
    unit.resolution === 'done' && last ? unit.spec.skills_required.filter((name) => !used.has(name.toLowerCase())) : [];
  const doubt = proof === 'weak' ? doubtAbout(unit) : undefined;
  const about = (what: string, items: string[] | undefined) =>
    items?.length ? `${what}: ${listed(items)}.` : undefined;
  return [
    doubt && reasonText(doubt),
    unit.written?.edit && editText(unit),
    ...checkFlags(unit),
    last && takeoverText(last.route),
    !unit.resolution && unit.spec.keptWhole ? `Not split: ${unit.spec.keptWhole}` : undefined,
    about('Required skills that the result does not report as used', unused),
    about(inPlace ? 'New files outside the scope' : 'New files outside the scope, set aside', strays?.files),
    about(inPlace ? 'Ignored files were edited' : 'Changes to ignored files, dropped', last && ignoredEdits(last)),
    about('Citations that point at nothing', badCitations),
    about('Left out of the lane', skipped),
  ].filter((flag) => flag !== undefined);
}

function editText({ written, resolution }: UnitState): string {
  if (written?.edit === 'removed') return 'No longer in the plan file.';
  return resolution === 'done'
    ? 'Changed in the plan file after it was done. Undo it to have it done again.'
    : 'Changed in the plan file.';
}
