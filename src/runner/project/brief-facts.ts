import path from 'node:path';
import { findChecks, findTools } from '../../checks/finding/find-checks';
import { scriptsIn, stepsOf } from '../../checks/scripts';
import { netChanges } from '../../commits/replay';
import { unifiedDiff } from '../../lanes/capture/diff';
import { SMALL_FILE } from '../../lanes/disk/files';
import type { FileDiff, ProjectFacts } from '../../playbook/briefs/facts';
import { readText } from '../../store/files';
import { reasonText } from '../../view/reasons';
import type { PatchRef } from '../../workflow/patch';
import type { RunContext } from '../run-context';

const OPENING_BYTES = 300;

export async function projectFacts({ playbook, project, workflow, engine }: RunContext): Promise<ProjectFacts> {
  const { packageManager, python } = await findTools(project.root, engine.env);
  const tools = [
    packageManager && `Its package manager is ${packageManager}.`,
    python && `Its Python is \`${python}\`.`,
  ];
  // Without checks, an agent still needs to know how the project is tested.
  const checks = workflow.checks.map(({ command }) => command);
  const commands = checks.length > 0 ? checks : await findChecks(project.root, engine.env);
  const scripts = scriptsIn(readText(path.join(project.root, 'package.json')));
  return {
    playbook,
    platform: process.platform,
    tools: tools.filter((tool) => tool !== undefined),
    commands: commands.map((command) => ({ command, steps: stepsOf(command, scripts) })),
    reasonText,
  };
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
