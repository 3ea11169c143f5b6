import * as vscode from 'vscode';
import { findChecks } from '../../checks/finding/find-checks';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { answered, askText, pickItem } from './ask';

/** Lets the user tick the checks that they want, among the workflow's and those that Baton finds, and add another. */
export async function editChecks({ workflows, act }: Services, { id }: Target): Promise<void> {
  const { checks, repo } = workflows.get(id).state;
  const current = checks.map(({ command }) => command);
  const known = [...new Set([...current, ...(await findChecks(repo, process.env))])];
  const items = [
    ...known.map((command) => ({
      ...pickItem<string | undefined>({ value: command, label: command }),
      picked: current.includes(command),
    })),
    pickItem({ value: undefined, label: 'Another command...', icon: 'add' }),
  ];
  const options = {
    title: 'Checks',
    placeHolder: 'No patch lands that makes one of these worse',
    canPickMany: true,
  } as const;
  const picked = answered(await vscode.window.showQuickPick(items, options));
  const chosen = picked.flatMap(({ value }) => value ?? []);
  if (chosen.length < picked.length)
    chosen.push(await askText('Add a Check', 'A command that tests or lints the project, and changes nothing'));
  await act('setChecks', { id, checks: chosen });
}
