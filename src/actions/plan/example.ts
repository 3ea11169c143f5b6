import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { commandChoice } from '../../agents/catalog';
import { readPlan } from '../../formats/read-plan';
import { namesIn } from '../../store/files';
import { InputError } from '../../workflow/errors';
import { action } from '../action';
import { projectFolder } from '../inputs/project-folder';
import { readInput } from '../inputs/read-input';
import { checksOfNew } from './checks';

/** Copies the example shop into a new folder, and adds its plan. A scripted agent runs it, unless `scripted` is false. */
export const example = action({ folder: z.string(), scripted: z.boolean().optional() }, async (engine, input) => {
  const source = path.join(engine.dist, '..', 'example');
  if (namesIn(input.folder).length > 0) throw new InputError(`${input.folder} is not empty. Name a new folder.`);
  fs.cpSync(path.join(source, 'shop'), input.folder, { recursive: true });
  const file = path.join(input.folder, 'saved-searches.baton.json');
  const agentCommand = `node "${path.join(source, 'scripted-agent.mjs')}"`;
  const scriptedAgent = commandChoice(agentCommand, 'Scripted agent (no model)');
  const folder = projectFolder(input.folder);
  const { draft } = readPlan(readInput(file), file);
  const { id } = await engine.store.create({
    repo: folder,
    draft,
    checks: await checksOfNew(engine, folder, draft),
    fallbackAgent: input.scripted === false ? undefined : scriptedAgent,
  });
  return { id, folder };
});
