// Any program as an agent: the brief on stdin, the final message on stdout.
import { readTail } from '../process/excerpt';
import { stdoutFile } from '../process/launch';
import { shellComplaint, signalBehind, startFailure } from '../process/shell';
import { InputError } from '../workflow/errors';
import { rateLimit } from './common/faults';
import { MOST_MESSAGE_BYTES, readyReport, type Fault } from './host';
import { plainActivity, stderrLines } from './common/logs';
import { processAdapter } from './common/process-host';

/** `EX_TEMPFAIL` in sysexits.h: try again later. */
const TEMPORARY_FAILURE = 75;

export const command = processAdapter({
  inspect: (host) => Promise.resolve(readyReport(host)),

  prepare({ command: shell, env }) {
    if (!shell?.trim()) throw new InputError('The agent command is empty. Give one with --agent-command.');
    return { invocation: { shell }, env };
  },

  transcript(folder, exitCode) {
    const message = readTail(stdoutFile(folder), MOST_MESSAGE_BYTES).text;
    const fault = exitCode ? faultOf(folder, exitCode, message) : undefined;
    return { message, usage: {}, aborted: signalBehind(exitCode) !== undefined, fault };
  },

  // A result with more text after it may be only a draft or an example.
  isLastWord: (message, options) => /\}\s*(```\s*)?$/.test(message.slice(-200)) && options.hasResult(message),

  activity: plainActivity,
  talksOnStderr: true,
});

function faultOf(folder: string, exitCode: number, message: string): Fault | undefined {
  const errors = stderrLines(folder);
  if (exitCode === TEMPORARY_FAILURE) {
    return rateLimit(errors.at(-1) ?? 'The agent command asked to be tried again later.', Date.now());
  }
  const complaint = shellComplaint(errors.join('\n'));
  const failure = startFailure(exitCode) ?? (process.platform === 'win32' ? complaint : undefined);
  if (!failure || message.trim()) return undefined;
  return { kind: 'refused', message: `The agent command could not run (${complaint ?? errors.at(-1) ?? failure}).` };
}
