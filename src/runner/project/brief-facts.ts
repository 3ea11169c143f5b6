import fs from 'node:fs';
import path from 'node:path';
import { detect } from 'package-manager-detector/detect';
import { netChanges } from '../../commits/replay';
import { unifiedDiff } from '../../lanes/capture/diff';
import { SMALL_FILE } from '../../lanes/disk/files';
import type { FileDiff, ProjectFacts } from '../../playbook/briefs/facts';
import { reasonText } from '../../view/reasons';
import type { PatchRef } from '../../workflow/patch';
import type { RunContext } from '../run-context';

const INTERPRETERS = ['.venv/bin/python', 'venv/bin/python', '.venv/Scripts/python.exe', 'venv/Scripts/python.exe'];
const OPENING_BYTES = 300;

export async function projectFacts({ playbook, project }: RunContext): Promise<ProjectFacts> {
  return { playbook, platform: process.platform, tools: await toolsOf(project.root), reasonText };
}

async function toolsOf(root: string): Promise<string[]> {
  const has = (file: string) => fs.existsSync(path.join(root, file));
  const manager = has('package.json') && ((await detect({ cwd: root }))?.name ?? 'npm');
  const python = INTERPRETERS.find(has);
  return [manager && `Its package manager is ${manager}.`, python && `Its Python is \`${python}\`.`].filter(
    (tool) => typeof tool === 'string',
  );
}

/** What these patches changed in all, file by file. */
export function fileDiffs({ content }: RunContext, refs: PatchRef[]): FileDiff[] {
  const patches = refs.map((ref) => content.getPatch(ref));
  return netChanges(patches, content).map((change) => {
    const { after } = change;
    const isReadable = after?.kind === 'file' && content.sizeOf(after.hash) <= SMALL_FILE;
    const opening = isReadable ? content.get(after.hash).toString('utf8', 0, OPENING_BYTES) : '';
    return { path: change.path, diff: unifiedDiff([change], content), opening };
  });
}
