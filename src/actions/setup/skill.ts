import { parse } from 'jsonc-parser';
import fs from 'node:fs';
import path from 'node:path';
import '../../workflow/zod';
import * as z from 'zod';
import { version } from '../../../package.json';
import skillText from '../../playbook/prompts/skill.md';
import { WASM_FILES } from '../../probes/syntax/parsers';
import type { Engine } from '../../runner/engine';
import { readText, retryWhileLocked } from '../../store/files';
import { Refusal } from '../../workflow/errors';
import { action } from '../action';

const PACKAGE_NAME = 'baton-skill';
const BUNDLES = ['baton.js', 'program.js', 'launcher.js', 'mcp.js'];
const NOTICES = 'THIRD-PARTY-NOTICES.txt';

const manifestSchema = z.object({ name: z.literal(PACKAGE_NAME), version: z.string() });

const OWN_FILES = {
  'SKILL.md': skillText,
  // It marks the folder as Baton's, and keeps a package.json higher up from turning the bundles into ES modules.
  'package.json': `${JSON.stringify({ name: PACKAGE_NAME, version, private: true, type: 'commonjs' }, null, 2)}\n`,
  // Apart from baton.js, so that a host can be told to always allow this one, which cannot approve.
  'scripts/agent.js': "require('./mcp.js').callFromShell(process.argv.slice(2));\n",
};

const skillFolder = ({ store }: Engine) => path.join(store.userHome, '.agents', 'skills', 'baton');

/** The version that is installed, if any. Throws if something else has the skill's place. */
function installedVersion(folder: string): string | undefined {
  const stat = fs.lstatSync(folder, { throwIfNoEntry: false });
  if (!stat) return undefined;
  if (stat.isSymbolicLink()) throw new Refusal(`${folder} is a link, so it is left as it is. Remove it first.`);
  const manifest = manifestSchema.safeParse(parse(readText(path.join(folder, 'package.json')) ?? ''));
  if (manifest.success) return manifest.data.version;
  throw new Refusal(`${folder} is not Baton's skill, so it is left as it is. Move it away first.`);
}

/** Installs the skill with its own copy of Baton, where agent programs look for it. `replaced` is the version it found. */
export const installSkill = action({}, (engine) => {
  const folder = skillFolder(engine);
  const replaced = installedVersion(folder);
  fs.mkdirSync(path.dirname(folder), { recursive: true });

  // Built aside, so that a failed copy leaves the old skill whole, and the old skill can be the one that installs.
  const staging = fs.mkdtempSync(path.join(path.dirname(folder), '.baton-'));
  try {
    const fresh = path.join(staging, 'new');
    fs.mkdirSync(path.join(fresh, 'scripts'), { recursive: true });
    // A development build has no notices.
    const notices = fs.existsSync(path.join(engine.dist, NOTICES)) ? [NOTICES] : [];
    for (const name of [...BUNDLES, ...WASM_FILES, ...notices])
      fs.copyFileSync(path.join(engine.dist, name), path.join(fresh, 'scripts', name));
    for (const [name, text] of Object.entries(OWN_FILES)) fs.writeFileSync(path.join(fresh, name), text);
    if (replaced !== undefined) retryWhileLocked(() => fs.renameSync(folder, path.join(staging, 'old')));
    retryWhileLocked(() => fs.renameSync(fresh, folder));
  } finally {
    fs.rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  }
  return { path: folder, version, replaced };
});

/** Removes the skill. Workflows stay. `version` is absent if it was not installed. */
export const uninstallSkill = action({}, (engine) => {
  const folder = skillFolder(engine);
  const installed = installedVersion(folder);
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  return { path: folder, removed: installed !== undefined, version: installed };
});
