// What an agent is doing, for a person. The text is the agent's own: mask and escape it before it is shown.
import { withoutCutEnd } from '../process/excerpt';
import { oneLine } from '../workflow/words';
import type { HostName } from './catalog';
import { stderrLines } from './common/logs';
import { ADAPTERS } from './registry';

const STEP_BYTES = 16_000;
const STEP_LENGTH = 160;
/** A line of JSON, or the fence around it. `[3/7] Building` is neither. */
const PART_OF_RESULT = /^\s*(```|[{}"\]]|\[\s*($|[{"\]]))/;

/** The end of an agent's output as readable lines, with its stderr last. It costs the same for a log of any size. */
export function readActivity(host: HostName, folder: string, maxBytes = 64_000): string[] {
  const errors = stderrLines(folder, Math.ceil(maxBytes / 4)).map((line) => `stderr: ${line}`);
  return [...ADAPTERS[host].activity(folder, maxBytes), ...errors];
}

export function latestStep(host: HostName, folder: string): string | undefined {
  const adapter = ADAPTERS[host];
  const lastStep = (lines: string[]) => lines.findLast((line) => !PART_OF_RESULT.test(line));
  const step =
    lastStep(adapter.activity(folder, STEP_BYTES)) ?? (adapter.talksOnStderr && lastStep(stderrLines(folder)));
  if (!step) return undefined;
  const line = oneLine(step);
  return line.length > STEP_LENGTH ? `${withoutCutEnd(line.slice(0, STEP_LENGTH))}…` : line;
}
