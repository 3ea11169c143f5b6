import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { PROGRAMS } from '../../agents/catalog';
import type { ProjectOutline } from '../../playbook/briefs/facts';
import { readText } from '../../store/files';

const INSTRUCTION_FILES = [...new Set(Object.values(PROGRAMS).flatMap(({ instructionFiles }) => instructionFiles))];
const MOST_FILES = 400;
/** Version control's own data, and what tools install or cache, whether or not the project ignores it. */
const NEVER_LISTED = ['.git', '.hg', '.svn', '.jj', 'node_modules', '.yarn', '__pycache__', '.venv', '.tox', '.*cache'];
/** Folders that are named, but whose many files would crowd out the code. */
const NOT_OPENED =
  /^(examples?|samples?|fixtures?|__fixtures__|__snapshots__|testdata|benchmarks?|vendor|third_party)$/i;

/** What a planner would otherwise spend its first steps on. */
export function outlineOf(root: string): ProjectOutline {
  const read = (name: string) => readText(path.join(root, name));
  const instructions = INSTRUCTION_FILES.flatMap((name) => {
    const text = read(name);
    return text ? [[name, text] as const] : [];
  });
  return {
    instructions: Object.fromEntries(instructions),
    files: shallowFiles(root),
  };
}

function shallowFiles(root: string): string[] {
  const ignored = ignore()
    .add(NEVER_LISTED)
    .add(readText(path.join(root, '.gitignore')) ?? '');
  const found: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
      const name = `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`;
      if (ignored.ignores(name)) continue;
      if (found.push(name) === MOST_FILES) return found.sort();
      if (entry.isDirectory() && !NOT_OPENED.test(entry.name)) folders.push(name);
    }
  }
  return found.sort();
}
