import fs from 'node:fs';
import path from 'node:path';
import { pathWithin } from '../../lanes/disk/paths';
import { citationText, type Citation } from '../../playbook/findings';

// Lines are not counted in a larger file.
const MOST_BYTES = 16 << 20;

/**
 * Checks citations against a folder. `groundless` if they name files and none exists. A file that is gone
 * because the workflow changed it may still be cited.
 */
export function checkCitations(
  folder: string,
  citations: Citation[],
  wasChanged: (path: string) => boolean,
): { bad: string[]; groundless: boolean } {
  const lengths = new Map<string, number | undefined>();
  const linesIn = (cited: string) => {
    if (!lengths.has(cited))
      lengths.set(cited, countLines(folder, cited) ?? (wasChanged(cited) ? Infinity : undefined));
    return lengths.get(cited);
  };
  const isBad = ({ path: cited, line = 0 }: Citation) => line > (linesIn(cited) ?? -1);
  const bad = citations.filter(isBad).map(citationText);
  return {
    bad: [...new Set(bad)],
    groundless: lengths.size > 0 && [...lengths.values()].every((lines) => lines === undefined),
  };
}

function countLines(folder: string, cited: string): number | undefined {
  const file = path.resolve(folder, cited.replaceAll('\\', '/'));
  if (pathWithin(folder, file) === undefined || !fs.existsSync(file)) return undefined;
  const stat = fs.statSync(file);
  return stat.isFile() && stat.size < MOST_BYTES ? fs.readFileSync(file, 'latin1').split('\n').length : Infinity;
}
