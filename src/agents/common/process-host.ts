// What all hosts share that run as a process under the launcher.
import fs from 'node:fs/promises';
import { followLaunch, isLaunchAlive, startLauncher, type Ending } from '../../process/follow';
import { MOST_OUTPUT_GB, stdinFile, type Invocation } from '../../process/launch';
import type { Usage } from '../../workflow/events';
import { MOST_MESSAGE_BYTES } from '../host';
import type { Adapter, AgentExit, AgentRequest, Fault, FollowOptions, Whereabouts } from '../host';
import { CONTINUING_NOTE, readStart, recordStart, usageSince, type ConversationStart } from './conversation';
import { crash } from './faults';
import { stderrLines } from './logs';
import { removeTempFolder } from './temp-folder';

/** What an agent's logs say. */
export interface Transcript {
  message: string;
  /** Of the whole conversation. */
  usage: Usage;
  /** The conversation's id, if the host chose it. */
  conversation?: string;
  /** The model answered at least once. */
  answered?: boolean;
  /** The host gave its final event, of success or failure. */
  finished?: boolean;
  /** The host says that it was interrupted, whatever its exit code. */
  aborted?: boolean;
  fault?: Fault;
}

export interface Prepared {
  invocation: Invocation;
  env: NodeJS.ProcessEnv;
  /** The conversation's id, if that is known already. */
  conversation?: string;
  /** What the agent should know about this host. It is added to the brief. */
  note?: string;
}

/** What differs between one such host and another. */
export interface ProcessHost extends Omit<Adapter, 'start' | 'follow' | 'isAlive'> {
  /** May write files of its own into the request's folder. */
  prepare(request: AgentRequest): Prepared;
  /** Removes what the program left in its working folder. */
  cleanUp?(folder: string): void;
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
  const { invocation, env, conversation, note } = host.prepare(request);
  const continues = conversation ? request.continues : undefined;
  recordStart(folder, { id: conversation, earlier: continues?.usage });
  const brief = [request.brief, continues && CONTINUING_NOTE, note].filter(Boolean).join('\n\n');
  await fs.writeFile(stdinFile(folder), brief);
  startLauncher(
    request.launcher,
    folder,
    { invocation, wrapper: request.seal?.wrapper, cwd, tag, stallMs, totalMs },
    env,
  );
}

async function follow(host: ProcessHost, { folder, tag }: Whereabouts, options: FollowOptions): Promise<AgentExit> {
  const saidLastWord = ({ finished, message }: Transcript) => host.isLastWord?.(message, options) ?? finished === true;
  const hasFinished = () => saidLastWord(host.transcript(folder, null));
  const ending = await followLaunch(folder, tag, { signal: options.signal, hasFinished });
  // What the agent made unremovable is no reason to lose its work.
  await Promise.allSettled([removeTempFolder(folder), Promise.resolve().then(() => host.cleanUp?.(folder))]);

  const transcript = host.transcript(folder, ending.exitCode);
  const ranOver = ending.how === 'stalled' || ending.how === 'timed_out' || ending.how === 'lost';
  const how = transcript.finished || (ranOver && saidLastWord(transcript)) ? 'exited' : howOf(ending, transcript);
  const { exitCode } = ending;
  const message = transcript.message.slice(-MOST_MESSAGE_BYTES);
  const crashed = how === 'exited' && exitCode && !transcript.finished && !options.hasResult(message);
  const fault =
    launchFault(ending, folder) ??
    transcript.fault ??
    (crashed ? crash(folder, exitCode, message.slice(-2000)) : undefined);
  return { how, exitCode, message, ...inConversation(readStart(folder), { ...transcript, fault }) };
}

/** What a call means for its conversation, and its own share of the usage. */
function inConversation(
  { id: chosen, earlier }: ConversationStart,
  { conversation: reported, usage: total, answered, fault }: Transcript,
): Pick<AgentExit, 'usage' | 'conversation' | 'fault'> {
  const usage = usageSince(total, earlier);
  // A history that is too long, or that another account made, fails in many ways. A new conversation avoids them all.
  if (earlier && !answered && (fault?.kind === 'error' || fault?.kind === 'conversation_gone')) {
    return { usage, fault: { kind: 'conversation_gone', message: fault.message } };
  }
  const id = earlier || answered ? (reported ?? chosen) : undefined;
  return { usage, ...(id && { conversation: { id, usage: { ...earlier, ...total } } }), ...(fault && { fault }) };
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
