// The commands that settle a need.
import * as vscode from 'vscode';
import '../../workflow/zod';
import * as z from 'zod';
import { callCap, reachedCap } from '../../playbook/budget';
import { exactly } from '../../view/escape';
import { OFFERS } from '../../view/offers';
import { reasonText } from '../../view/reasons';
import { reachable } from '../../workflow/graph';
import { Refusal } from '../../workflow/errors';
import { shapeOf } from '../../workflow/readiness';
import { requestedPaths } from '../../workflow/reasons';
import { unitOf } from '../../workflow/state';
import { listed } from '../../workflow/words';
import { commandId } from '../model/available';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { inert, inertLine } from '../text';
import { answered, askText, confirm, pickItem } from './ask';
import type { UnitTarget } from './command';
import { acceptConflicts } from './conflicts';

const needSchema = z.object({ id: z.string(), need: z.string() });

/** A click on a need shows all of it, with what can be done about it. */
export async function openNeed({ workflows, panel }: Services, given: unknown): Promise<void> {
  const { id, need: key } = needSchema.parse(given);
  const need = (await workflows.get(id).view()).needs.find((each) => each.id === key);
  if (!need) return;
  const { title, text, unit, decision, offers } = need;
  if (unit !== undefined && decision === undefined) return panel.showUnit(id, unit);
  const buttons = offers.map((offer) => ({ title: OFFERS[offer].label, offer }));
  const { offer } = offers.includes('approve')
    ? { offer: 'approve' }
    : answered(
        await vscode.window.showInformationMessage(inertLine(title), { modal: true, detail: inert(text) }, ...buttons),
      );
  await vscode.commands.executeCommand(commandId(offer), { id, unit, decision });
}

export async function retry(services: Services, { id, unit }: UnitTarget, afresh = false): Promise<void> {
  const { attempts } = unitOf(services.workflows.get(id).state, unit);
  const prompt = 'What should its agent do differently? You may leave this empty.';
  const note =
    attempts.length > 0 ? await askText(`Retry ${unit}${afresh ? ' Afresh' : ''}`, prompt, { optional: true }) : '';
  await services.act('retry', { id, unit, note: note || undefined, afresh });
}

export async function accept(services: Services, { id, unit }: UnitTarget): Promise<void> {
  const { hold } = unitOf(services.workflows.get(id).state, unit);
  if (hold?.kind === 'conflict') return acceptConflicts(services, { id, unit });
  if (hold?.kind === 'proof_disputed')
    await confirm(`Prove ${unit} with this command instead?`, exactly(hold.proposed), 'Approve It');
  await services.act('accept', { id, unit, ...(await scopeTerms(unit, requestedPaths(hold))), background: true });
}

async function scopeTerms(unit: string, paths: string[]) {
  if (paths.length === 0) return {};
  const items = paths.map((path) => ({ ...pickItem({ value: path, label: path }), picked: true }));
  const allowed = await vscode.window.showQuickPick(items, {
    title: `Widen the Scope of ${unit}`,
    placeHolder: 'Changes to ticked files are let in, and the others left out. The work is then proved again',
    canPickMany: true,
  });
  const kept = new Set(answered(allowed).map(({ value }) => value));
  return { without: paths.filter((path) => !kept.has(path)) };
}

/** Asks each open question in turn. Those answered before Escape stay answered. */
export async function answer(services: Services, { id, unit }: UnitTarget): Promise<void> {
  const { spec, hold } = unitOf(services.workflows.get(id).state, unit);
  const questions = hold?.kind === 'given_back' ? [reasonText(hold)] : spec.open_questions;
  for (const [index, question] of questions.entries()) {
    const title = `Question ${index + 1} of ${questions.length} about ${unit}`;
    await services.act('answer', { id, unit, answer: await askText(title, question) });
  }
}

export async function decide(
  services: Services,
  { id, unit, decision = unit }: Target,
  accept: boolean,
): Promise<void> {
  if (decision === undefined) throw new Refusal('There is no decision to make.');
  await services.act('decide', { id, decision, accept });
}

export async function raiseCap(services: Services, { id }: Target): Promise<void> {
  const { state } = services.workflows.get(id);
  const calls = { limit: 'agent_calls', value: callCap(state) ?? 0, used: state.spent.calls };
  const { limit, value, used } = reachedCap(state) ?? calls;
  const numberIn = (text: string) => Number(text.replace(/[\s,_]/g, ''));
  const typed = await askText(
    'Raise the Cap',
    `The cap on ${limit.replace('_', ' ')} is ${value}, with ${Math.round(used * 100) / 100} used.`,
    {
      value: String(Math.ceil(Math.max(value, used, 1) * 2)),
      validateInput: (text) =>
        Number.isInteger(numberIn(text)) && numberIn(text) > used
          ? undefined
          : `Type a whole number above ${Math.floor(used)}.`,
    },
  );
  await services.act('setLimits', { id, limits: { [limit]: numberIn(typed) } });
}

export async function waiveReview(services: Services, { id }: Target): Promise<void> {
  const reason = await askText('Waive Review', 'Why may this workflow close without a review?');
  await services.act('waiveReview', { id, reason });
}

export async function block({ act }: Services, { id, unit }: UnitTarget): Promise<void> {
  const reason = await askText(`Block ${unit}`, 'Why? You may leave this empty. Retry unblocks it.', {
    optional: true,
  });
  await act('block', { id, unit, reason: reason || undefined });
}

export async function cancel(services: Services, { id, unit }: UnitTarget): Promise<void> {
  const { state } = services.workflows.get(id);
  const { dependents } = shapeOf(state);
  const waiting = [...reachable([unit], (each) => dependents.get(each))].filter(
    (each) => !unitOf(state, each).resolution,
  );
  const buttons = waiting.length > 0 ? ['Cancel Them Too', 'Only This Unit'] : ['Cancel Unit'];
  const detail =
    waiting.length > 0 ? `These depend on it, and cannot start without it: ${listed(waiting)}.` : 'It will not be run.';
  const all = (await confirm(`Cancel the unit ${unit}?`, detail, ...buttons)) === 'Cancel Them Too';
  await services.act('cancel', { id, unit, dependents: all });
}
