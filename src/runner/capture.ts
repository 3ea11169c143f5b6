import fs from 'node:fs';
import path from 'node:path';
import type { Changes } from '../lanes/workspace';
import { citationText, citationsOf, type Citation } from '../playbook/findings';
import type { AgentResult, Captured } from '../workflow/events';
import type { Patch } from '../workflow/patch';
import { scopeMatcher, type Scope } from '../workflow/scope';
import { keptChanges, type Attempt } from '../workflow/state';
import { isTestFile } from '../workflow/test-files';
import type { RunContext } from './run-context';

export const NO_CHANGES: Changes = { patch: [], outside: [], strays: [], ignored: [] };

/** Changes as the journal keeps them. */
export function storeChanges({ content }: RunContext, { patch, outside, strays, ignored }: Changes): Captured {
  const stored = (changes: Patch) => (changes.length > 0 ? content.putPatch(changes) : undefined);
  const editedTests = patch.filter((change) => change.before && isTestFile(change.path)).map((change) => change.path);
  return {
    patch: content.putPatch(patch),
    outside: stored(outside),
    strays: stored(strays),
    ignored: stored(ignored),
    editedTests: editedTests.length > 0 ? editedTests : undefined,
  };
}

/** Sorts changes by a scope. */
export function sortByScope(run: RunContext, changes: Patch, scope: Scope): Changes {
  const inScope = scopeMatcher(scope, run.project.foldsCase);
  const rest = changes.filter((change) => !inScope(change.path));
  return {
    patch: changes.filter((change) => inScope(change.path)),
    outside: rest.filter((change) => change.before),
    strays: rest.filter((change) => !change.before),
    ignored: [],
  };
}

/** All that an attempt changed, in or out of scope. */
export function loadChanges({ content }: RunContext, attempt: Attempt): Patch {
  return keptChanges(attempt).flatMap((ref) => content.getPatch(ref));
}

// Lines are not counted in a larger file.
const MOST_BYTES = 16 << 20;

/**
 * Checks a result's citations against a folder. `groundless` if it cites files and none exists. A file that is gone
 * because the workflow changed it may still be cited.
 */
export function checkCitations(
  folder: string,
  result: AgentResult | undefined,
  wasChanged: (path: string) => boolean,
): { bad: string[]; groundless: boolean } {
  const lengths = new Map<string, number | undefined>();
  const linesIn = (cited: string) => {
    if (!lengths.has(cited))
      lengths.set(cited, countLines(folder, cited) ?? (wasChanged(cited) ? Infinity : undefined));
    return lengths.get(cited);
  };
  const isBad = ({ path: cited, line = 0 }: Citation) => line > (linesIn(cited) ?? -1);
  const bad = (result ? citationsOf(result) : []).filter(isBad).map(citationText);
  return {
    bad: [...new Set(bad)],
    groundless: lengths.size > 0 && [...lengths.values()].every((lines) => lines === undefined),
  };
}

function countLines(folder: string, cited: string): number | undefined {
  const file = path.resolve(folder, cited.replaceAll('\\', '/'));
  if (path.relative(folder, file).split(path.sep)[0] === '..' || !fs.existsSync(file)) return undefined;
  const stat = fs.statSync(file);
  return stat.isFile() && stat.size < MOST_BYTES ? fs.readFileSync(file, 'latin1').split('\n').length : Infinity;
}
