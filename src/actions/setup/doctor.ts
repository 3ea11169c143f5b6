import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { AGENT_PROGRAMS } from '../../agents/catalog';
import type { Engine } from '../../runner/engine';
import { availableSandbox } from '../../runner/project/sandbox';
import type { Sandbox } from '../../workflow/sandbox';
import { HostBoard } from '../../runner/scheduling/host-board';
import { namesIn } from '../../store/files';
import { readSettings } from '../../store/settings';
import { action } from '../action';

/** What is installed, signed in and on disk. It makes no model call. */
export const doctor = action(
  {},
  async (engine) => {
    const { store, catalog, env } = engine;
    const settings = readSettings(store, env);
    const entries = catalog.entries();
    const projects = path.join(store.home, 'projects');
    return {
      node: process.version,
      hosts: await new HostBoard(env, () => settings).inspect(AGENT_PROGRAMS),
      sandbox: await sandboxHere(engine),
      store: store.home,
      workflows: entries.filter((entry) => 'workflow' in entry).length,
      unreadable: entries.filter((entry) => 'error' in entry),
      bytes: {
        workflows: (await sizeOf(store.journalFolder)) + (await sizeOf(path.join(store.home, 'data'))),
        lanes: await sizeOf(projects),
      },
    };
  },
  { ownProcess: 'blocks' },
);

/** Tried around an empty project, since `doctor` may be run anywhere. */
async function sandboxHere(engine: Engine): Promise<Sandbox> {
  const project = fs.mkdtempSync(path.join(os.tmpdir(), 'baton-doctor-'));
  return availableSandbox(engine, fs.realpathSync.native(project)).finally(() => fs.rmdirSync(project));
}

/** Follows no link. Lanes change under it, so an entry that has gone counts as nothing. */
async function sizeOf(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of namesIn(folder)) {
    const stat = await fs.promises.lstat(path.join(folder, name)).catch(() => undefined);
    bytes += stat?.isDirectory() ? await sizeOf(path.join(folder, name)).catch(() => 0) : (stat?.size ?? 0);
  }
  return bytes;
}
