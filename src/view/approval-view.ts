import { HOSTS, labelOf, labelsOf } from '../agents/catalog';
import type { Approval } from '../workflow/events';
import { count } from '../workflow/words';

/** What the user sees before anything runs. */
export interface ApprovalView {
  id: string;
  title: string;
  repo: string;
  /** Exactly what a yes records. */
  approval: Approval;
  /** False when all of it has been approved before. */
  needed: boolean;
  /** The commands not approved before, each with the units that use it. */
  commands: { command: string; units: string[] }[];
  /** The units still to do, and where each would go. */
  units: { unit: string; role: string; goal: string; scope: string[]; host?: string; model?: string; held?: string }[];
  /** The hosts in words, with their programs. */
  hosts: string[];
  estimate: { calls: number; premium_calls: number; premium_requests: number | null };
  call_cap: number;
  /** What keeps it from running at all, and how to fix that. */
  problems: string[];
  warnings: string[];
  /** Signs that the project cannot run from a copy, so that in place would be better. */
  in_place_signs: string[];
}

/** The terms of an approval besides its commands and units, as labelled sentences. */
export function approvalTerms({
  approval,
  units,
  hosts,
  estimate,
  call_cap,
  repo,
}: ApprovalView): [label: string, text: string][] {
  const { calls, premium_calls, premium_requests } = estimate;
  const premiumHosts = approval.hosts.filter((host) => HOSTS[host].billsPremiumRequests);
  const premium =
    premium_requests === null
      ? `premium requests unknown for ${count(premium_calls, `${labelsOf(premiumHosts, 'or')} call`)}`
      : count(premium_requests, 'premium request');

  const network = approval.hosts.map((host) =>
    HOSTS[host].closesNetwork
      ? `${approval.network ? 'Open' : 'Closed'} to the commands that ${labelOf(host)} runs.`
      : HOSTS[host].networkNote,
  );
  const researches = units.some(({ role }) => role === 'researcher') && 'Researchers search the web.';
  const onlyReads = units.length > 0 && units.every(({ scope, held }) => scope.length === 0 && !held);
  const inline = approval.hosts.length === 0;
  return [
    ['Hosts', hosts.join('; ') || 'None: the work is done inline.'],
    [
      'Folder',
      approval.inPlace || inline
        ? `${repo}, changed in place, one unit at a time`
        : `Private copies of ${repo}; ${onlyReads ? 'these units change nothing there' : 'proved changes land there'}`,
    ],
    ['Network', [...network, researches].filter(Boolean).join(' ') || 'As you have it.'],
    [
      'Cost',
      inline
        ? 'No agent call.'
        : `About ${count(calls, 'agent call')}${premium_calls > 0 ? `, ${premium}` : ''}. New calls stop at ${call_cap}.`,
    ],
    ['Rights', "Proof and setup commands run the agents' code with your own rights, outside any sandbox."],
  ];
}
