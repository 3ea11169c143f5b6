// What all hosts share that run as a process under the launcher.
import fs from 'node:fs/promises';
import { followLaunch, isLaunchAlive, startLauncher, type Ending } from '../process/follow';
import { MOST_OUTPUT_GB, stdinFile, type Invocation } from '../process/launch';
import type { Usage } from '../workflow/events';
import { MOST_MESSAGE_BYTES } from './host';
import type { Adapter, AgentExit, AgentRequest, Fault, FollowOptions, Whereabouts } from './host';
import { stderrLines } from './logs';
import { tempFolder } from './program';

/** What an agent's logs say. */
export interface Transcript {
  message: string;
  usage: Usage;
  /** The host gave its final event, of success or failure. */
  finished?: boolean;
  /** The host says that it was interrupted, whatever its exit code. */
  aborted?: boolean;
  fault?: Fault;
}

/** What differs between one such host and another. */
export interface ProcessHost extends Omit<Adapter, 'start' | 'follow' | 'isAlive'> {
  /** May write files of its own into the request's folder. */
  prepare(request: AgentRequest): { invocation: Invocation; env: NodeJS.ProcessEnv };
  /** Reads only the ends of the logs. `exitCode` is null unless the agent exited by itself. */
  transcript(folder: string, exitCode: number | null): Transcript;
  /** For a host that has no final event: whether this message is its last word. */
  isLastWord?(message: string, options: FollowOptions): boolean;
}

export function processAdapter(host: ProcessHost): Adapter {
  return {
    ...host,
    start: (request) => start(host, request),
    follow: (where, options) => follow(host, where, options),
    isAlive: isLaunchAlive,
  };
}

async function start(host: ProcessHost, request: AgentRequest): Promise<void> {
  const { folder, cwd, tag, stallMs, totalMs } = request;
  const { invocation, env } = host.prepare(request);
  await fs.writeFile(stdinFile(folder), request.brief);
  startLauncher(request.launcher, folder, { invocation, cwd, tag, stallMs, totalMs }, env);
}

async function follow(host: ProcessHost, { folder, tag }: Whereabouts, options: FollowOptions): Promise<AgentExit> {
  const saidLastWord = ({ finished, message }: Transcript) => host.isLastWord?.(message, options) ?? finished === true;
  const hasFinished = () => saidLastWord(host.transcript(folder, null));
  const ending = await followLaunch(folder, tag, { signal: options.signal, hasFinished });
  // What the agent made unremovable is no reason to lose its work.
  await fs.rm(tempFolder(folder), { recursive: true, force: true }).catch(() => {});

  const transcript = host.transcript(folder, ending.exitCode);
  const ranOver = ending.how === 'stalled' || ending.how === 'timed_out' || ending.how === 'lost';
  const how = transcript.finished || (ranOver && saidLastWord(transcript)) ? 'exited' : howOf(ending, transcript);
  const fault = launchFault(ending, folder) ?? transcript.fault;
  const message = transcript.message.slice(-MOST_MESSAGE_BYTES);
  return { how, exitCode: ending.exitCode, message, usage: transcript.usage, ...(fault && { fault }) };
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
