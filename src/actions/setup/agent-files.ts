import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { AGENT_PROGRAMS, forEachProgram, PROGRAMS, type AgentProgram } from '../../agents/catalog';
import { ADAPTERS } from '../../agents/registry';
import { isGeneratedAgentFile, type AgentDefinition } from '../../formats/agent-files';
import { ROLE_DEFINITIONS } from '../../playbook/role-text';
import { profileModels, profileOf, tierOf } from '../../playbook/routing';
import type { Settings } from '../../playbook/settings';
import { readText } from '../../store/files';
import { readSettings } from '../../store/settings';
import { ROLES, type Role } from '../../workflow/roles';
import { action } from '../action';
import { projectFolder, repo } from '../inputs/project-folder';

/** For each program, which of its folders the files go to. */
const folders = z.object(forEachProgram((program) => [program, z.enum(PROGRAMS[program].agentFolders).optional()]));

/** Writes the five roles as each program's agents. Paths in the answer are relative to `repo`. */
export const exportAgentFiles = action({ repo, folders: folders.optional() }, ({ store, env }, input) => {
  const root = projectFolder(input.repo);
  const settings = readSettings(store, env);
  const files = AGENT_PROGRAMS.flatMap((program) => {
    const format = ADAPTERS[program].agentFile;
    if (!format) return [];
    const folder = input.folders?.[program] ?? PROGRAMS[program].agentFolders[0];
    return ROLES.map((role) => ({
      file: `${folder}/${role}${format.extension}`,
      text: format.text(definitionOf(role, program, settings)),
    }));
  });

  const written: string[] = [];
  const skipped: { file: string; reason: string }[] = [];
  for (const { file, text } of files) {
    const reason = obstacleTo(root, file);
    if (reason) {
      skipped.push({ file, reason });
      continue;
    }
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileAtomic.sync(path.join(root, file), text);
    written.push(file);
  }
  return { repo: root, written, skipped };
});

function definitionOf(role: Role, host: AgentProgram, settings: Settings): AgentDefinition {
  const { description, instructions } = ROLE_DEFINITIONS[role];
  const profile = profileOf(settings, tierOf({ role }, undefined).tier);
  const [model] = profileModels(profile, host);
  return { role, description, instructions, writes: role === 'implementer', model, effort: profile?.effort };
}

/** No link is followed, since a host's folder in a project may well point at the user's own. */
function obstacleTo(root: string, file: string): string | undefined {
  const names = file.split('/');
  for (const part of names.map((_, at) => names.slice(0, at + 1).join('/'))) {
    const stat = fs.lstatSync(path.join(root, part), { throwIfNoEntry: false });
    if (!stat) return undefined;
    if (stat.isSymbolicLink()) return `${part === file ? 'It' : part} is a link.`;
    if (part !== file && !stat.isDirectory()) return `${part} is not a folder.`;
  }
  const isOurs = isGeneratedAgentFile(readText(path.join(root, file)) ?? '');
  return isOurs ? undefined : 'Baton did not write it, or it has been edited since.';
}
