// What a model is told. Each answer has a bounded size, however large the workflow is.
import path from 'node:path';
import which from 'which';
import { AGENT_PROGRAMS, labelsOf } from '../agents/catalog';
import type { Listing } from '../store/summaries';
import type { Engine } from '../runner/engine';
import type { Need } from '../view/needs';
import type { UnitDetail } from '../view/unit-detail';
import type { UnitView } from '../view/unit-view';
import { probesText } from '../view/untested';
import { untestedText } from '../workflow/probes';
import type { WorkflowView } from '../view/workflow-view';
import type { UnitStatus } from '../workflow/readiness';
import { clip, clipStart } from '../workflow/words';

export const PAGE = 30;
const FEW = 10;
const LINE = 300;

/** The first items, and then how many are left out. Nothing for an empty list. */
export function first<Item>(items: readonly Item[], most = FEW): (Item | string)[] | undefined {
  if (items.length === 0) return undefined;
  return items.length > most ? [...items.slice(0, most), `… and ${items.length - most} more`] : [...items];
}

export const lines = (texts: readonly string[], most = FEW, length = LINE) =>
  first(
    texts.map((text) => clip(text, length)),
    most,
  );

/** How the user starts Baton: the skill and the extension put nothing on the PATH of every terminal. */
function userCommand({ env, dist }: Engine): string {
  const onPath = which.sync('baton', { path: env.PATH, nothrow: true });
  return onPath ? 'baton' : `node "${path.join(dist, 'baton.js')}"`;
}

export function askForApproval(engine: Engine, id: string, by: 'caller' | 'agents' = 'caller'): string {
  const command = `${userCommand(engine)} approve ${id}`;
  const how =
    by === 'caller'
      ? `${command} --inline (without --inline, Baton's own agents may do the work too)`
      : `${command} (which picks ${labelsOf(AGENT_PROGRAMS, 'or')}; --agent-command names another agent)`;
  return `Only the user can approve; do not do it for them. Ask them to approve workflow ${id} in VS Code's Baton view, or in a terminal of their own with: ${how}`;
}

export function askToContinue(engine: Engine, id: string): string {
  return `${id} is an Agent Coordinator workflow. Only the user can continue it as a Baton workflow: ask them to dispatch from it in VS Code's Baton view, or to run: ${userCommand(engine)} run ${id}`;
}

/** What only the user can settle, and how they do that. An open claim is the caller's own business. */
export function needsAnswer(engine: Engine, id: string, all: Need[]) {
  const needs = all.filter(({ offers }) => !offers.includes('finish'));
  if (needs.length === 0) return {};
  return {
    needs_user: lines(needs.map(({ title, unit, text }) => `${title}${unit ? ` (${unit})` : ''}: ${text}`)),
    ask_user: needs.some(({ offers }) => offers.includes('approve'))
      ? askForApproval(engine, id)
      : `Ask the user to settle these in VS Code's Baton view, or in a terminal, where this names the command for each: ${userCommand(engine)} status ${id}`,
  };
}

function unitRow({ unit, role, status, proof, goal, step, reason, flags }: UnitView) {
  const why = step ?? reason;
  return {
    unit,
    role,
    status,
    proof,
    goal: clip(goal, 100),
    reason: why ? clip(why, 200) : undefined,
    noticed: lines(flags, 2),
  };
}

/** What is under way or in trouble comes before what merely waits or is over. */
const INTEREST: Record<UnitStatus, number> = {
  running: 0,
  verifying: 0,
  reconciling: 0,
  failed: 1,
  blocked: 1,
  ready: 2,
  needs_refinement: 3,
  needs_split: 3,
  waiting: 4,
  done: 5,
  replaced: 6,
  cancelled: 6,
};

function tally(values: string[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

export function workflowAnswer(
  engine: Engine,
  view: WorkflowView,
  { only, offset = 0 }: { only?: UnitStatus; offset?: number } = {},
) {
  const wanted = view.units
    .filter(({ status }) => !only || status === only)
    .sort((a, b) => INTEREST[a.status] - INTEREST[b.status]);
  return {
    id: view.id,
    title: clip(view.title, LINE),
    source: view.source,
    status: view.status,
    reason: view.reason === null ? undefined : clip(view.reason, LINE),
    revision: view.revision,
    busy: view.busy,
    counts: tally(view.units.map(({ status }) => status)),
    proofs: tally(view.units.map(({ proof }) => proof)),
    checks: lines(view.checks.map(({ command, summary }) => `${command}: ${summary}`)),
    ready: first(view.ready) ?? [],
    units: wanted.slice(offset, offset + PAGE).map(unitRow),
    next_offset: offset + PAGE < wanted.length ? offset + PAGE : undefined,
    paused_hosts: lines(view.paused_hosts.map(({ host, reason }) => `${host}: ${reason}`)),
    answer: view.answers.at(-1) && clip(view.answers.at(-1)?.text ?? '', 4000),
    latest_notes: lines(view.notes.map(({ text }) => text).reverse(), 5, 1000),
    ...needsAnswer(engine, view.id, view.needs),
  };
}

export function outcomeAnswer({ unit, status, proof, attempts, reason, files_changed, flags }: UnitView) {
  return {
    unit,
    status,
    proof,
    attempts,
    reason: reason === null ? undefined : clip(reason, 1000),
    files_changed: first(files_changed, PAGE),
    noticed: lines(flags),
  };
}

export function unitAnswer(unit: UnitDetail) {
  return {
    ...outcomeAnswer(unit),
    role: unit.alias ?? unit.role,
    goal: clip(unit.goal, 1000),
    spec: unit.spec && clip(unit.spec, 4000),
    scope: first(unit.scope, PAGE),
    depends_on: first(unit.depends_on, PAGE),
    acceptance: lines(unit.acceptance, PAGE),
    open_questions: lines(unit.open_questions),
    commands: unit.commands,
    probes: unit.probes ? probesText(unit.probes) : undefined,
    untested: lines(unit.unnoticed.map(untestedText)),
    new_check_failures: lines(unit.history.at(-1)?.checks.flatMap(({ failures }) => failures ?? []) ?? [], 3, 4000),
    failed_proof_output: failedOutput(unit),
    evidence: lines(unit.evidence.map(marked), PAGE, 1000),
    findings: first(
      unit.findings.map(({ kind, path, line, ...finding }) => ({
        kind,
        path,
        line,
        text: clip(marked(finding), 1000),
      })),
      PAGE,
    ),
    checklist: lines(
      unit.checklist.map(({ text }) => text),
      PAGE,
      1000,
    ),
  };
}

const marked = ({ text, bad }: { text: string; bad: boolean }) => (bad ? `[cites nothing that exists] ${text}` : text);

function failedOutput({ after }: UnitDetail): string | undefined {
  const output = after?.verdict === 'holds' ? undefined : (after?.negative ?? after?.positive)?.output;
  return output && clipStart(output, 4000);
}

export function listAnswer(listings: Listing[], repo: string | undefined) {
  const workflows = listings.filter((each) => 'id' in each);
  const wanted = workflows.filter((each) => repo === undefined || each.repo === repo);
  return {
    workflows:
      first(
        wanted.map(({ id, title, source, status, progress, repo }) => ({
          id,
          title: clip(title, 100),
          source,
          status,
          ...progress,
          repo,
        })),
        PAGE,
      ) ?? [],
    in_other_projects: workflows.length - wanted.length || undefined,
    unreadable: lines(
      listings.flatMap((each) => ('error' in each ? each.error : [])),
      3,
    ),
  };
}
