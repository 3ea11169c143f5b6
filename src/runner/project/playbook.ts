import os from 'node:os';
import path from 'node:path';
import { PROGRAMS } from '../../agents/catalog';
import { readAgentFile } from '../../formats/agent-files';
import { readJsonFile } from '../../formats/json-file';
import { readSkill } from '../../formats/skill';
import { adjustedRules, playbookFileSchema } from '../../playbook/playbook-file';
import { findSkill, type Playbook, type Skill } from '../../playbook/rules';
import { paragraphs } from '../../playbook/template';
import { namesIn, readText } from '../../store/files';
import type { Reason } from '../../workflow/reasons';
import { ROLES, findRole, type Role } from '../../workflow/roles';
import { clip } from '../../workflow/words';

const AGENT_FOLDERS = Object.values(PROGRAMS).flatMap((program) => program.agentFolders);
const SKILL_FOLDERS = [
  'skills',
  '.agents/skills',
  ...Object.values(PROGRAMS).flatMap((program) => program.skillFolders),
];
const MOST_ROLE_TEXT = 16_000;

/** The playbook with a project's own rules, role texts and skills. */
export function loadPlaybook(root: string, env: NodeJS.ProcessEnv): Playbook {
  const file = path.join(root, '.baton', 'playbook.json');
  const { handoffs, roles } = readJsonFile(readText(file) ?? '{}', file, playbookFileSchema);
  const agentTexts = agentFileTexts(root);
  const additions = ROLES.map(
    (role) => [role, clip(paragraphs(agentTexts.get(role), roles[role]?.instructions), MOST_ROLE_TEXT)] as const,
  );
  return {
    rules: adjustedRules(handoffs),
    roleAdditions: Object.fromEntries(additions),
    skills: findSkills(root, env),
  };
}

/** One text for each role: projects keep the same agent once for each host. A file named for the role itself wins. */
function agentFileTexts(root: string): Map<Role, string> {
  const files = AGENT_FOLDERS.flatMap((folder) =>
    namesIn(path.join(root, folder)).map((name) => path.join(root, folder, name)),
  );
  const texts = new Map<Role, string>();
  for (const file of files.filter((name) => /\.(toml|agent\.md)$/.test(name))) {
    const stem = path.basename(file).replace(/\..*/, '');
    try {
      const agent = readAgentFile(readText(file) ?? '', file);
      if (agent && (!texts.has(agent.role) || stem.replaceAll('-', '_') === agent.role))
        texts.set(agent.role, agent.instructions);
    } catch (error) {
      // A broken file for some other agent is none of Baton's business.
      if (findRole(stem)) throw error;
    }
  }
  return texts;
}

function findSkills(root: string, env: NodeJS.ProcessEnv): Skill[] {
  const home = env.HOME || os.homedir();
  const personal = [
    path.join(home, '.agents'),
    ...Object.values(PROGRAMS).map((program) => env[program.home.variable] || path.join(home, program.home.folder)),
  ];
  const skills = new Map<string, Skill>();
  for (const folder of [...SKILL_FOLDERS, ...personal.map((each) => path.join(each, 'skills'))]) {
    const local = !path.isAbsolute(folder);
    for (const name of namesIn(path.resolve(root, folder))) {
      const file = local ? `${folder}/${name}/SKILL.md` : path.join(folder, name, 'SKILL.md');
      const text = readText(path.resolve(root, file));
      const skill = text === undefined ? undefined : { ...readSkill(text, name), local, file };
      // Baton's own skill coordinates, and no unit may do that.
      if (skill && skill.name !== 'baton' && !skills.has(skill.name)) skills.set(skill.name, skill);
    }
  }
  return [...skills.values()];
}

/** Why a unit's skills keep it from running, if they do. */
export function missingSkills(required: string[], playbook: Playbook): Reason | undefined {
  const skills = required.filter((name) => !findSkill(playbook, name));
  return skills.length > 0 ? { kind: 'missing_skills', skills, folders: SKILL_FOLDERS } : undefined;
}
