import '../../workflow/zod';
import * as z from 'zod';
import { projectFolders } from '../model/folders';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { browseForFolder, busy, confirm, pick, type Choice } from './ask';

const titleOf = ({ workflows }: Services, id: string) => workflows.find(id)?.summary.title ?? id;

export async function abort(services: Services, { id }: Target): Promise<void> {
  const detail = 'Its agents are stopped, and it cannot be resumed. What has landed stays, and can still be undone.';
  await confirm(`Abort "${titleOf(services, id)}"?`, detail, 'Abort');
  await busy('Aborting', services.act('abort', { id }));
}

export async function remove(services: Services, { id }: Target): Promise<void> {
  const detail =
    'Its history, logs and kept patches are deleted, so nothing of it can be undone. Your files stay as they are.';
  await confirm(`Delete "${titleOf(services, id)}"?`, detail, 'Delete');
  await busy('Deleting', services.act('remove', { id }));
}

export async function relocate(services: Services, { id }: Target): Promise<void> {
  const title = `Where is the project of "${titleOf(services, id)}" now?`;
  const choices: Choice<string | undefined>[] = [
    ...projectFolders().map(({ name, repo }) => ({ value: repo, label: name, description: repo, icon: 'folder' })),
    { value: undefined, label: 'Browse...', icon: 'folder-opened' },
  ];
  const repo = (await pick(title, choices)) ?? (await browseForFolder(title));
  await busy('Moving', services.act('move', { id, repo }));
  services.workflows.get(id).refresh();
}

const checkSchema = z.object({ id: z.string(), unit: z.string(), item: z.int(), ticked: z.boolean() });

export async function tick({ act }: Services, given: unknown): Promise<void> {
  await act('tick', checkSchema.parse(given));
}
