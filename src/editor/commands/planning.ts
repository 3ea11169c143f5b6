import * as vscode from 'vscode';
import type { InputOf } from '../../actions';
import { HOSTS } from '../../agents/catalog';
import { reasonText } from '../../view/reasons';
import { Refusal } from '../../workflow/errors';
import { isOnlyAnswered, openJobs, unitOf, wantsRunner } from '../../workflow/state';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { dotted, inertLine } from '../text';
import { documentOf, pastePlan } from './add-plan';
import { askText, busy, chooseProject, confirm, pick, tell } from './ask';
import type { UnitTarget } from './command';
import { splitByHand } from './forms';
import { offerLanguageModel } from './language-model';
import { offerToSave, resume } from './run';
import { SET_UP_AGENT, setUpAgent } from './set-up-agent';
import { showReport } from './show';

const UNSENT_REQUEST = 'unsentRequest';

const BUDGETS = [
  { value: 'medium', label: 'Medium', description: 'default', detail: 'Only the roles that the work needs' },
  { value: 'small', label: 'Small', detail: 'The fewest units and the cheapest models, one at a time' },
  { value: 'large', label: 'Large', detail: 'Exploration and analysis first, and independent work side by side' },
] as const;

export async function planTask(services: Services): Promise<void> {
  const { context } = services;
  const repo = await chooseProject();
  const request = await askText('Plan Task', 'Say what you want, and when it counts as done.', {
    placeHolder: 'Add saved searches. Done when a saved search survives a restart.',
    value: context.workspaceState.get(UNSENT_REQUEST),
  });
  // Kept until it is stored, so that a missing agent does not cost the user their words.
  await context.workspaceState.update(UNSENT_REQUEST, request);
  await planRequest(services, { repo, request });
}

/** Plans from a design note, an issue or any other text: a file, the editor's document, or the clipboard. */
export async function planFrom(services: Services, given: unknown): Promise<void> {
  if (given === 'clipboard') {
    return planRequest(services, {
      repo: await chooseProject(),
      from: { text: await vscode.env.clipboard.readText() },
    });
  }
  const document = await vscode.workspace.openTextDocument(documentOf(given));
  const from = { text: document.getText(), file: document.isUntitled ? undefined : document.fileName };
  await planRequest(services, { repo: await chooseProject(document.uri), from });
}

async function planRequest(services: Services, asked: InputOf<'request'>): Promise<void> {
  const { act, engine, context, workflows } = services;
  const { repo } = asked;
  const budget = await pick('Plan Task: Budget', [...BUDGETS]);
  await offerToSave(repo);
  await offerLanguageModel(engine);
  const stored = await busy('Looking for agents', act('request', { ...asked, budget })).catch((error: unknown) =>
    error instanceof Refusal ? withoutPlanner(services, repo, error) : Promise.reject(error),
  );
  if (!stored) return;
  if (asked.request) await context.workspaceState.update(UNSENT_REQUEST, undefined);
  await workflows.adopt(stored.id);
  await plan(services, stored);
}

async function withoutPlanner(services: Services, repo: string, { message }: Refusal): Promise<undefined> {
  const way = await confirm('No agent program or language model can plan this.', message, 'Paste a Plan', SET_UP_AGENT);
  await (way === SET_UP_AGENT ? setUpAgent() : pastePlan(services, repo));
  return undefined;
}

export function isPlanningCutShort({ workflows }: Services, { id }: Target): boolean {
  const { state } = workflows.get(id);
  return !state.approval && openJobs(state).length > 0;
}

/** Plans a stored request, and ends in plan review. */
export async function plan(services: Services, { id }: Target): Promise<void> {
  await followJobs(services, id, 'Planning', () => services.act('plan', { id, background: true }));
  const { units, jobs } = services.workflows.get(id).state;
  if (isOnlyAnswered(services.workflows.get(id).state)) return showReport(services, { id });
  if (units.size === 0) return;
  const planners = [...jobs.values()].at(-1)?.agent.hosts ?? [];
  if (!planners.some((host) => HOSTS[host].onlyPlans)) return resume(services, { id });
  // No agent program could plan it, so none can run it.
  await services.act('approve', { id, inline: true });
  services.panel.showGraph(id);
  await vscode.commands.executeCommand('baton.claim', { id });
}

/** Without a unit, it refines all that need it. */
export async function refine(services: Services, { id, unit }: Target): Promise<void> {
  const title = unit === undefined ? 'Refine Units' : `Refine ${unit}`;
  const note = await askText(title, 'What should the analyst know? You may leave this empty.', { optional: true });
  const input = { id, units: unit === undefined ? [] : [unit], note: note || undefined, background: true };
  await followJobs(services, id, 'Refining', () => services.act('refine', input));
}

export async function split(services: Services, { id, unit }: UnitTarget): Promise<void> {
  const byHand = await pick(`Split ${unit}`, [
    { value: false, label: 'Have the analyst split it', description: 'an agent call', icon: 'sparkle' },
    { value: true, label: 'Split it by hand', icon: 'edit' },
  ]);
  if (byHand) return splitByHand(services, { id, unit });
  const note = await askText(`Split ${unit}`, 'How should it be split? You may leave this empty.', { optional: true });
  const input = { id, unit, note: note || undefined, background: true };
  await followJobs(services, id, 'Splitting', () => services.act('split', input));
  const { spec, resolution } = unitOf(services.workflows.get(id).state, unit);
  if (!resolution && spec.keptWhole) tell('info', `${unit} runs as it is. ${spec.keptWhole}`);
}

/** Queues jobs, and shows their progress until none is left. Cancel stops the workflow. */
export async function followJobs(
  services: Services,
  id: string,
  title: string,
  queue: () => Promise<unknown>,
): Promise<void> {
  const { workflows, engine, act } = services;
  await offerLanguageModel(engine);
  const earlier = [...workflows.get(id).state.jobs.values()].filter(({ end }) => end).length;
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  await vscode.window.withProgress(options, async (progress, token) => {
    let wake = () => {};
    const report = async () => {
      const [job] = (await workflows.find(id)?.view())?.jobs ?? [];
      const log = job && `[Show Log](command:baton.log?${encodeURIComponent(JSON.stringify({ id, unit: job.id }))})`;
      if (job) progress.report({ message: dotted(job.host ?? 'starting', job.step && inertLine(job.step, 80), log) });
      wake();
    };
    const listeners = vscode.Disposable.from(
      workflows.onDidChange((changed) => changed === id && void report()),
      token.onCancellationRequested(() => void vscode.commands.executeCommand('baton.stop', { id })),
    );
    try {
      await queue();
      // Cancelled before there was anything to stop.
      if (token.isCancellationRequested && wantsRunner(workflows.get(id).state)) await act('stop', { id });
      while (isPlanning(services, id)) await new Promise<void>((resolve) => (wake = resolve));
    } finally {
      listeners.dispose();
    }
  });

  const { jobs, phase } = workflows.get(id).state;
  if (phase === 'paused' || phase === 'aborted') throw new vscode.CancellationError();
  const failed = [...jobs.values()].slice(earlier).find(({ end }) => end?.reason);
  if (failed?.end?.reason)
    tell('warning', `${title} failed: ${reasonText(failed.end.reason)}`, {
      'Show Log': ['baton.log', { id, unit: failed.id }],
    });
}

/** A draft's runner may queue more jobs after the last one, so there it is the runner's end that counts. */
function isPlanning({ workflows }: Services, id: string): boolean {
  const { busy, state } = workflows.get(id);
  return busy && (!state.approval || openJobs(state).length > 0);
}
