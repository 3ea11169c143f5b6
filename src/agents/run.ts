import fs from 'node:fs/promises';
import { followLaunch, isLaunchAlive, startLauncher, type Ending } from '../process/follow';
import { MOST_OUTPUT_GB, stdinFile } from '../process/launch';
import type { Usage } from '../workflow/events';
import type { ProcessHost } from '../workflow/roles';
import { MOST_MESSAGE_BYTES, type AgentRequest, type Fault, type Transcript } from './host';
import { HOSTS } from './hosts';
import { stderrLines } from './logs';
import { tempFolder } from './program';

export type { AgentRequest, Fault } from './host';

export interface AgentExit {
  /** `killed` is by a signal that was not Baton's, or for flooding the disk. `lost` is dead with no record. */
  how: 'exited' | 'killed' | 'stalled' | 'timed_out' | 'stopped' | 'lost' | 'never_started';
  /** Null unless it exited by itself. */
  exitCode: number | null;
  /** Its final message, or the last 4 MB of it. */
  message: string;
  usage: Usage;
  fault?: Fault;
}

/** Starts an agent that outlives this process. `followAgent` tells how it went. */
export async function startAgent(request: AgentRequest): Promise<void> {
  const { folder, cwd, tag, stallMs, totalMs } = request;
  await fs.mkdir(folder, { recursive: true });
  const { invocation, env } = HOSTS[request.host].prepare(request);
  await fs.writeFile(stdinFile(folder), request.brief);
  startLauncher(request.launcher, folder, { invocation, cwd, tag, stallMs, totalMs }, env);
}

/** Waits for an agent that any process started. An abort ends it. Afterwards none of its processes is left. */
export async function followAgent(
  { host, folder, tag }: { host: ProcessHost; folder: string; tag: string },
  options: { signal: AbortSignal; hasResult(message: string): boolean },
): Promise<AgentExit> {
  // A command has no final event. A result with more text after it may be only a draft or an example.
  const saidLastWord = ({ finished, message }: Transcript) =>
    host === 'command' ? /\}\s*(```\s*)?$/.test(message.slice(-200)) && options.hasResult(message) : finished === true;
  const hasFinished = () => saidLastWord(HOSTS[host].transcript(folder, null));
  const ending = await followLaunch(folder, tag, { signal: options.signal, hasFinished });
  // What the agent made unremovable is no reason to lose its work.
  if (host !== 'command') await fs.rm(tempFolder(folder), { recursive: true, force: true }).catch(() => {});

  const transcript = HOSTS[host].transcript(folder, ending.exitCode);
  const ranOver = ending.how === 'stalled' || ending.how === 'timed_out' || ending.how === 'lost';
  const how = transcript.finished || (ranOver && saidLastWord(transcript)) ? 'exited' : howOf(ending, transcript);
  const fault = launchFault(ending, folder) ?? transcript.fault;
  const message = transcript.message.slice(-MOST_MESSAGE_BYTES);
  return { how, exitCode: ending.exitCode, message, usage: transcript.usage, ...(fault && { fault }) };
}

export function isAgentAlive(folder: string): boolean {
  return isLaunchAlive(folder);
}

function howOf({ how }: Ending, { aborted }: Transcript): AgentExit['how'] {
  return how === 'flooded' || (how === 'exited' && aborted) ? 'killed' : how;
}

function launchFault({ how, error }: Ending, folder: string): Fault | undefined {
  if (how === 'flooded') return { kind: 'error', message: `The agent printed more than ${MOST_OUTPUT_GB} GB.` };
  if (how !== 'never_started') return undefined;
  // A launcher that could not even load has only Node's own complaint to show.
  const cause = error ?? stderrLines(folder).find((line) => line.includes('Error'));
  return cause ? { kind: 'error', message: `The agent could not be started (${cause}).` } : undefined;
}
