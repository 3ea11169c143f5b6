import type { preview } from '../actions/approval/terms';
import { Refusal } from '../workflow/errors';
import { tell } from './output';
import { approvalText } from './render';
import { actions, type Terminal } from './terminal';

/** Shows what is not yet approved, and records the user's yes. Says whether all is approved; throws if nothing may run. */
export async function obtainApproval(
  terminal: Terminal,
  input: Parameters<typeof preview>[1],
  yes: boolean | undefined,
): Promise<boolean> {
  const { engine } = terminal;
  const { preview, approve } = await actions();
  const view = await preview(engine, input);
  if (view.problems.length > 0) {
    throw new Refusal(
      [...view.problems, `With no agent program, use --agent-command, or work inline: baton claim ${view.id}`].join(
        '\n',
      ),
    );
  }
  if (view.needed) tell(`${approvalText(view)}\n`);
  const agreed = !view.needed || yes || (await terminal.confirm('Approve?'));
  if (agreed) {
    await approve(engine, view);
    return true;
  }

  if (agreed === false) throw new Refusal('Not approved, so nothing was run.');
  const was = engine.catalog.workflow(view.id).approval;
  const typedHosts = input.agent !== undefined || input.agent_command !== undefined;
  if (!was || (was.hosts.length === 0 && !input.inline && !typedHosts)) {
    throw new Refusal(`Nothing was run: workflow ${view.id} needs approval. Add --yes, or use a terminal.`);
  }
  // The options were typed by the user. New commands and scopes go on waiting, while other units run.
  await approve(engine, { id: view.id, approval: { ...view.approval, commands: [], scopes: [] } });
  return false;
}
