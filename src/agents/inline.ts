// Work that the caller does in the real folder. Baton hands out the brief, and later reads what was handed in.
import fs from 'node:fs';
import { readTail } from '../process/excerpt';
import { stdinFile, stdoutFile } from '../process/launch';
import { MOST_MESSAGE_BYTES, readyReport, type Adapter } from './host';
import { plainActivity } from './common/logs';

export const inline: Adapter = {
  inspect: (host) => Promise.resolve(readyReport(host)),

  start: ({ folder, brief }) => fs.promises.writeFile(stdinFile(folder), brief),

  follow({ folder }) {
    const message = readTail(stdoutFile(folder), MOST_MESSAGE_BYTES).text;
    return Promise.resolve({ how: 'exited', exitCode: null, message, usage: {} });
  },

  // No process shows whether the caller is still at work, so a claim lasts until it is finished or released.
  isAlive: () => true,
  activity: plainActivity,
};

/** Records the caller's final message, for `followAgent` to read. */
export function handIn(folder: string, message: string): void {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(stdoutFile(folder), message);
}
