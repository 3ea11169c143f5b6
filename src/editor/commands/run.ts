import path from 'node:path';
import * as vscode from 'vscode';
import type { AgentProgram } from '../../agents/catalog';
import type { ApprovalView } from '../../view/approval-view';
import { Refusal } from '../../workflow/errors';
import { count, listed } from '../../workflow/words';
import { settings } from '../engine';
import { unsavedIn } from '../model/folders';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { browseForFolder, answered, busy, confirm } from './ask';
import { SET_UP_AGENT, setUpAgent } from './set-up-agent';

/** How a run is to differ from what was approved before. */
interface Terms {
  host?: AgentProgram;
  agent_command?: string;
  inline?: boolean;
}

/** Agents and proofs see the files on disk. */
export async function offerToSave(repo: string): Promise<void> {
  const unsaved = unsavedIn(repo);
  if (unsaved.length === 0) return;
  const names = listed(unsaved.map(({ fileName }) => path.basename(fileName)));
  const detail = `Agents and proofs see only what is saved. Unsaved: ${names}.`;
  if (
    (await confirm(`Save ${count(unsaved.length, 'file')} first?`, detail, 'Save', 'Go On Without Saving')) !== 'Save'
  )
    return;
  for (const document of unsaved)
    if (!(await document.save()) && document.isDirty) throw new Refusal(`${document.fileName} could not be saved.`);
}

export const launchesOpen = (units: string[]) =>
  `Agent Coordinator still has launches open for ${listed(units)}. Go on only if they have ended.`;

/** The id of the Baton workflow to act on. An Agent Coordinator workflow is carried on as one, after asking once. */
async function ownId({ workflows, act }: Services, id: string): Promise<string> {
  const { source, title } = workflows.get(id).summary;
  if (source === 'baton') return id;
  const { continued_as, open_launches, repo } = await act('previewContinuation', { id });
  if (continued_as) return continued_as;
  const kept = 'Its finished work and evidence are kept, and its own document is left as it is.';
  const question = `Continue "${title}" as a Baton workflow?`;
  if (open_launches.length > 0)
    await confirm(question, `${kept}\n\n${launchesOpen(open_launches)}`, 'They Have Ended, Continue');
  else await confirm(question, kept, 'Continue');
  const folder = repo ?? (await browseForFolder("Where is this workflow's project?"));
  return (await act('continueWorkflow', { id, repo: folder, launches_ended: open_launches.length > 0 })).id;
}

/** Has the user approve whatever is new. With `always`, the terms are shown even if nothing is. */
export async function obtainApproval(
  services: Services,
  id: string,
  terms: Terms = {},
  always = false,
): Promise<ApprovalView> {
  const { act, panel, workflows } = services;
  const review_patches = terms.inline ? undefined : settings().get<boolean>('reviewPatches');
  let options = {};
  const preview = (revised = {}) =>
    act('preview', { id, review_patches, ...terms, ...(options = { ...options, ...revised }) });
  const view = await busy(terms.inline ? 'Reading the plan' : 'Looking for agents', preview());
  if (view.problems.length > 0) return withoutAgent(services, view, terms);
  await workflows.adopt(id);
  const approved = view.needed || always ? answered(await panel.reviewPlan(view, preview)) : view;
  await act('approve', approved);
  return approved;
}

async function withoutAgent(
  services: Services,
  { id, problems }: ApprovalView,
  { host }: Terms,
): Promise<ApprovalView> {
  const question = host ? 'That agent program cannot be used.' : 'No agent program can be used.';
  const inline = 'You can also work inline: one unit at a time, in Copilot Chat or by hand, with the same proofs.';
  const way = await confirm(question, [...problems, inline].join('\n\n'), SET_UP_AGENT, 'Work Inline');
  if (way === SET_UP_AGENT) await setUpAgent();
  else await vscode.commands.executeCommand('baton.claim', { id });
  throw new vscode.CancellationError();
}

/** Runs a workflow, or one unit of it, in a runner that outlives this window. */
export async function start(
  services: Services,
  target: Target,
  terms: Terms = {},
  alwaysReview = false,
): Promise<void> {
  const { act, workflows, panel, tree } = services;
  const id = await ownId(services, target.id);
  const { repo, approval } = workflows.get(id).state;
  // Someone who keeps typing during a run is not asked again at each Retry.
  if (!workflows.get(id).busy) await offerToSave(repo);
  await obtainApproval(services, id, terms, alwaysReview);
  await act('run', { id, unit: target.unit, host: terms.host, background: true });
  if (approval) return;
  panel.showGraph(id, target.unit);
  await tree.reveal({ id, unit: target.unit });
}

/**
 * Makes a change that settles something, then lets the run go on if it was that which held it up. In a workflow that
 * is run unit by unit, or that the user stopped, only `unit` is started.
 */
export async function settleAndGoOn(
  services: Services,
  id: string,
  change: () => Promise<unknown>,
  unit?: string,
): Promise<void> {
  const { workflows } = services;
  const { wantsAll, approval } = workflows.get(id).state;
  await change();
  if (!approval?.hosts.length) return;
  if (wantsAll) return start(services, { id });
  const { ready } = await workflows.get(id).view();
  if (unit !== undefined && ready.includes(unit)) await start(services, { id, unit });
}
