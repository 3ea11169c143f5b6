import { HOSTS, labelOf, type AgentProgram, type HostName } from '../agents/catalog';
import type { Approval } from '../workflow/events';
import type { Sandbox } from '../workflow/sandbox';
import { count, listed } from '../workflow/words';
import { sandboxText } from './sandbox';

export type CommandKind = 'setup' | 'proof' | 'negative_proof' | 'check';

const COMMAND_KINDS: Record<CommandKind, string> = {
  setup: 'setup',
  proof: 'proof',
  negative_proof: 'negative proof',
  check: 'project check',
};

/** Such as "negative proof of store, index". */
export function commandUse({ kinds, units }: ApprovalView['commands'][number]): string {
  const ofUnits = kinds.filter((kind) => kind !== 'check').map((kind) => COMMAND_KINDS[kind]);
  const uses = units.length > 0 ? [`${ofUnits.join(' and ')} of ${listed(units, 3)}`] : [];
  return [...(kinds.includes('check') ? [COMMAND_KINDS.check] : []), ...uses].join(', and ');
}

/** What the user sees before anything runs. */
export interface ApprovalView {
  id: string;
  title: string;
  repo: string;
  /** A yes counts only while the workflow's terms are still at this revision. */
  terms_revision: number;
  /** Exactly what a yes records. */
  approval: Approval;
  /** False when all of it has been approved before. */
  needed: boolean;
  /** The commands not approved before, each with what it is run as and the units that use it. */
  commands: { command: string; kinds: CommandKind[]; units: string[] }[];
  /** The project's checks, whether or not they are among those. */
  checks: string[];
  /** All the scopes not approved before, in a few lines. */
  scopes: string[];
  /** The units that will run, and where each would go. */
  units: { unit: string; role: string; goal: string; scope: string[]; host?: string; model?: string; held?: string }[];
  /** The review that Baton will add after them, if it will. */
  added_review?: { host?: string };
  /** How many units are still to do and will not run now. */
  other_units: number;
  /** The hosts that may get those units, with their programs in words. */
  hosts: { host: HostName; text: string }[];
  /** With `problems`: the programs that could be used instead. */
  other_hosts: AgentProgram[];
  estimate: { calls: number; premium_calls: number; premium_requests: number | null };
  call_cap: number;
  /** What keeps it from running at all, and how to fix that. */
  problems: string[];
  warnings: string[];
  sandbox: Sandbox;
  /** Whether some unit has a setup command, which has more rights than a proof. */
  has_setup: boolean;
  /** Signs that the project cannot run from a copy, so that in place would be better. */
  in_place_signs: string[];
}

/** The terms of an approval besides its commands and units, as labelled sentences. */
export function approvalTerms({
  approval,
  units,
  other_units,
  added_review,
  hosts,
  estimate,
  call_cap,
  checks,
  repo,
  sandbox,
  has_setup,
}: ApprovalView): [label: string, text: string][] {
  const { options } = approval.request;
  const hostNames = hosts.map(({ host }) => host);
  const { calls, premium_calls, premium_requests } = estimate;
  // Most plans bill credits, which cannot be foreseen. A multiplier in the profiles shows a plan that bills requests.
  const premium =
    premium_calls > 0 && premium_requests !== null ? `, ${count(premium_requests, 'premium request')}` : '';
  const network = hostNames.flatMap((host) => [
    HOSTS[host].closesNetwork && `${options.network ? 'Open' : 'Closed'} to the commands that ${labelOf(host)} runs.`,
    HOSTS[host].networkNote,
  ]);
  const researches = units.some(({ role }) => role === 'researcher') && 'Researchers search the web.';
  const onlyReads = units.length > 0 && units.every(({ scope, held }) => scope.length === 0 && !held);
  const inline = hostNames.length === 0;
  const ids = listed(
    units.map(({ unit }) => unit),
    10,
  );
  const only: [string, string] = [
    'Runs',
    `Only ${ids}. ${count(other_units, 'other unit waits', 'other units wait')} until you ask.`,
  ];
  const refining: [string, string] = [
    'Refining',
    `First, an agent that only reads gives ${count(approval.refining?.length ?? 0, 'task')} a scope and a proof. You approve those before they are used.`,
  ];
  const inPlace = options.inPlace || inline;
  const isConfined = sandbox.kind !== 'none' && !inPlace;
  const commandNetwork = options.network
    ? 'Open to proofs, checks and setup.'
    : `Closed to proofs and checks. If one seems to need it, Baton runs it once with the network, on your unchanged code, and then asks you.${has_setup ? ' Open to setup.' : ''}`;
  const setupRights = has_setup ? ' After a unit lands, its setup also runs in your folder, with your own rights.' : '';
  const reviewer = added_review?.host === undefined ? '' : `, on ${added_review.host}`;
  const review: [string, string] = [
    'Review',
    `Baton adds a review of the whole change${reviewer}. Fixes for the defects that it finds are added too.`,
  ];
  return [
    ...(other_units > 0 && !inline ? [only] : []),
    ...(approval.refining ? [refining] : []),
    ...(added_review ? [review] : []),
    [
      'Hosts',
      hosts.map(({ text }) => text).join('; ') || 'None. You or your own agent do the work, and Baton tests it.',
    ],
    [
      'Folder',
      inPlace
        ? `${repo}, changed in place, one unit at a time`
        : `Private copies of ${repo}; ${onlyReads ? 'these units change nothing there' : 'changes land there once they pass'}`,
    ],
    ...(onlyReads ? [] : [checksTerm(checks)]),
    ['Network', [isConfined && commandNetwork, ...network, researches].filter(Boolean).join(' ') || 'Not restricted.'],
    [
      'Cost',
      inline ? 'No agent call.' : `About ${count(calls, 'agent call')}${premium}. New calls stop at ${call_cap}.`,
    ],
    inPlace
      ? ['Rights', "Proofs, checks and setup run the agents' code with your own rights, outside any sandbox."]
      : ['Lanes', sandboxText(sandbox) + setupRights],
  ];
}

function checksTerm(checks: string[]): [label: string, text: string] {
  if (checks.length === 0) return ['Checks', 'None, so each patch is tested only by its own proof.'];
  return ['Checks', `No patch lands that adds a failure to: ${checks.join(' · ')}`];
}
