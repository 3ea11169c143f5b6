import path from 'node:path';
import { Declined } from '../../actions/refusals';
import type { AgentProgram } from '../../agents/catalog';
import { hasUnapprovedWork, isBeingAnalysed } from '../../playbook/approved-analysis';
import { Refusal } from '../../workflow/errors';
import { count, listed } from '../../workflow/words';
import { unsavedIn } from '../model/folders';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { browseForFolder, busy, confirm } from './ask';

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

/** Runs a workflow, or one unit of it, in a runner that outlives this window. */
export async function start(
  services: Services,
  { id: given, unit }: Target,
  on: { host?: AgentProgram; agent?: AgentProgram } = {},
): Promise<void> {
  const id = await ownId(services, given);
  try {
    await launch(services, { id, unit }, () => services.act('run', { id, unit, ...on, background: true }));
  } catch (error) {
    // A draft made only to be reviewed would stand beside its original, and go out of date.
    const wasTurnedDown = error instanceof Declined && error.answer === 'no';
    if (wasTurnedDown && id !== given && !services.workflows.get(id).state.approval)
      await services.act('remove', { id });
    throw error;
  }
}

/** Goes on with the units and hosts that were asked for. With `review`, their terms are shown even if none is new. */
export function resume(services: Services, { id }: Target, review = false): Promise<void> {
  return launch(services, { id }, () => services.act('resume', { id, review, background: true }));
}

async function launch(services: Services, { id, unit }: Target, begin: () => Promise<unknown>): Promise<void> {
  const { workflows, panel, tree } = services;
  const allowedBefore = JSON.stringify([...workflows.get(id).state.analysisAllowed]);
  const isFirstRun = !workflows.get(id).state.approval;
  const begun = begin();
  await busy('Looking for agents', Promise.race([begun, panel.nextReview()]));
  await begun;
  if (isFirstRun) {
    panel.showGraph(id, unit);
    await tree.reveal({ id, unit });
  }
  await workflows.adopt(id);
  if (JSON.stringify([...workflows.get(id).state.analysisAllowed]) !== allowedBefore)
    await approveOnceRefined(services, id);
}

/** The approval that let the analyst refine tasks is followed by the one of what it wrote. */
async function approveOnceRefined(services: Services, id: string): Promise<void> {
  const { workflows } = services;
  await new Promise<void>((resolve) => {
    const check = () => {
      const live = workflows.find(id);
      if (live?.busy && isBeingAnalysed(live.state)) return;
      listener.dispose();
      resolve();
    };
    const listener = workflows.onDidChange(check);
    check();
  });
  const state = workflows.find(id)?.state;
  if (state?.resumes === 'when_settled' && hasUnapprovedWork(state)) await resume(services, { id });
}
