// Some projects' tests need a database or a service. Baton finds that out before it pays for work that could never
// pass, asks the user once, and keeps the answer for every workflow on the folder.
import path from 'node:path';
import * as z from 'zod';
import { readRecord, writeRecord } from '../../lanes/disk/writing';
import type { Workspace } from '../../lanes/workspace';
import { listeningPorts, serversIn, type Server } from '../../process/servers';
import type { RecordedRun } from '../../workflow/events';
import type { ReasonOf } from '../../workflow/reasons';
import type { RunRequest } from '../../workflow/run-request';
import { executor } from '../commands/execute';
import type { RunContext } from '../run-context';
import { Obstructed } from './obstructed';

/** How the usual runtimes, drivers and tools say that they could not connect. */
const NO_CONNECTION =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|connection refused|network is unreachable|(could not|couldn't|cannot|can't|failed to|unable to) (connect|resolve host|reach database)|failure in name resolution|name or service not known|UnknownHostException|no such host|connection to server .*failed|Docker environment/i;

const OTHER_MACHINE =
  /ENOTFOUND|EAI_AGAIN|unreachable|resolve host|name resolution|not known|UnknownHost|no such host|docker/i;

/** Between a command's end and the look at the machine's connections. */
const CLOCK_SLACK_MS = 1000;

const recordSchema = z.object({ neededBy: z.string(), answer: z.enum(['open', 'closed']).optional() });
type NetworkRecord = z.infer<typeof recordSchema>;

const recordFile = (run: RunContext) => path.join(run.project.folder, 'network.json');
const read = (run: RunContext): NetworkRecord | undefined => recordSchema.safeParse(readRecord(recordFile(run))).data;

const isShutIn = (request?: RunRequest) =>
  request !== undefined && request.sandbox !== 'none' && !request.options.network && !request.options.inPlace;

/** What the user is to be asked before this request runs, if anything. */
export function networkQuestion(run: RunContext, request?: RunRequest): ReasonOf<'needs_network'> | undefined {
  const record = isShutIn(request) ? read(run) : undefined;
  return record && record.answer !== 'closed' ? { kind: 'needs_network', command: record.neededBy } : undefined;
}

export const isNetworkUsuallyOpen = (run: RunContext) => read(run)?.answer === 'open';

/** Does nothing unless the question has come up. */
export async function answerNetworkQuestion(run: RunContext, answer: 'open' | 'closed'): Promise<void> {
  const record = read(run);
  if (record && record.answer !== answer) await writeRecord(recordFile(run), { ...record, answer });
}

/** For a check that fails on the untouched project. Throws if it passes with the network. */
export function askIfNetworkIsNeeded(run: RunContext, workspace: Workspace, command: string): Promise<void> {
  return tryWithNetwork(run, workspace, command, ({ exitCode }) => exitCode === 0);
}

/** A proof is meant to fail before the work, so it is tried only if it says that it could not connect. */
export async function askIfProofNeedsNetwork(run: RunContext, workspace: Workspace, failed: RecordedRun) {
  const couldNotConnect = (ran: RecordedRun) => ran.exitCode !== 0 && NO_CONNECTION.test(run.outputOf(ran));
  // The user's own server would show the proof the real folder, which no network mends.
  if (!couldNotConnect(failed) || usersServerReached(run, failed) !== undefined) return;
  await tryWithNetwork(run, workspace, failed.command, (ran) => ran.error === undefined && !couldNotConnect(ran));
}

/**
 * For a proof that fails on an agent's work, whose code does not get the network unasked. A new test may be the first
 * to need it, and no further attempt would mend that.
 */
export async function networkMissedBy(run: RunContext, failed: RecordedRun) {
  const request = run.workflow.approval?.request;
  if (!isShutIn(request)) return undefined;
  const complaints = run
    .outputOf(failed)
    .split('\n')
    .filter((line) => NO_CONNECTION.test(line))
    .join('\n');
  if (complaints === '') return undefined;
  // A port that nothing on the machine listens on is the test's own, and its failure the agent's.
  const wentOutside = OTHER_MACHINE.test(complaints) || listeningPorts().some((port) => namesPort(complaints, port));
  if (!wentOutside) return undefined;
  if (!read(run)) await noteNeed(run, failed.command);
  return networkQuestion(run, request);
}

const namesPort = (text: string, port: number) => new RegExp(String.raw`\b${port}\b`).test(text);
const noteNeed = (run: RunContext, neededBy: string) =>
  writeRecord(recordFile(run), { neededBy } satisfies NetworkRecord);

async function tryWithNetwork(
  run: RunContext,
  workspace: Workspace,
  command: string,
  helps: (ran: RecordedRun) => boolean,
) {
  const request = run.workflow.approval?.request;
  if (workspace === run.project.inPlace() || !isShutIn(request)) return;
  if (!read(run) && helps(await executor(run, workspace, { network: true })(command))) {
    await noteNeed(run, command);
  }
  const question = networkQuestion(run, request);
  if (question) throw new Obstructed(question);
}

/** The port of a server that runs from the real folder, if a command that has just ended used it or was refused by it. */
export function usersServerReached(run: RunContext, ran: RecordedRun): number | undefined {
  const output = run.outputOf(ran);
  const wasShutIn = isShutIn(run.workflow.approval?.request);
  if (wasShutIn && !NO_CONNECTION.test(output)) return undefined;
  const wasReached = ({ port, lastUsedMsAgo = Infinity }: Server) =>
    wasShutIn ? namesPort(output, port) : lastUsedMsAgo <= ran.ms + CLOCK_SLACK_MS;
  return serversIn(run.project.root).find(wasReached)?.port;
}
