import * as vscode from 'vscode';
import { labelOf } from '../../agents/catalog';
import type { ApprovalView } from '../../view/approval-view';
import type { Services } from '../services';
import { confirm } from './ask';
import { start } from './run';
import { SET_UP_AGENT, setUpAgent } from './set-up-agent';

const INLINE = 'You can also work inline: one unit at a time, in chat or by hand, with the same proofs.';

/** Offers the ways on when the hosts that a run needs cannot be used. */
export async function withoutAgent(services: Services, view: ApprovalView): Promise<void> {
  const { id, problems, other_hosts, approval } = view;
  const others = new Map(other_hosts.map((host) => [`Use ${labelOf(host)}`, host]));
  const question = others.size > 0 ? 'That agent program cannot be used.' : 'No agent program can be used.';
  const way = await confirm(
    question,
    [...problems, INLINE].join('\n\n'),
    ...others.keys(),
    SET_UP_AGENT,
    'Work Inline',
  );
  const host = others.get(way);
  if (way === SET_UP_AGENT) return setUpAgent();
  if (!host) return vscode.commands.executeCommand('baton.claim', { id });

  const { units } = approval.request;
  if (units === 'all') return start(services, { id }, { agent: host });
  await Promise.all(view.units.map(({ unit }) => start(services, { id, unit }, { host })));
}
