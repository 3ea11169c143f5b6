// The runner's side of a launcher: start one, and follow it from this process or any later one.
import '../workflow/zod';
import type { ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import * as z from 'zod';
import { hasCode } from '../workflow/errors';
import { spawnDetached } from './detached';
import { launcherEnv } from './environment';
import { isAlive } from './identity';
import { checkEveryMs, ENDINGS, putRecord, recordFile, stderrFile, stdoutFile, watchLimits } from './launch';
import type { Exit, Launch, Records } from './launch';
import { endTagged, GRACE_MS, type Leader } from './tree';

const processIdSchema = z.object({ pid: z.int().positive(), started: z.string() });
const launchSchema = z.object({ cwd: z.string(), stallMs: z.number(), totalMs: z.number() });
const launcherSchema = z.union([processIdSchema, z.literal('fenced')]);
const agentSchema = processIdSchema.extend({ since: z.number() });
const exitSchema = z.object({ how: z.enum(ENDINGS), exitCode: z.number().nullable(), error: z.string().optional() });

/** How long an agent that has said its last word may stay silent before it is ended. */
const LINGER_MS = 10_000;
/** Only for a launcher that an earlier runner started; this process hears of its own children's exits. */
const POLL_MS = 10;

export type Ending = Omit<Exit, 'how'> & { how: Exit['how'] | 'lost' };

/** The launchers that this process started and that still run, by folder. */
const children = new Map<string, ChildProcess>();

/** The suffix keeps attempt 1 from matching attempt 10, or the proofs that share its tag. */
const agentTag = (tag: string) => `${tag}#agent`;

export function startLauncher(script: string, folder: string, launch: Launch, env: NodeJS.ProcessEnv): void {
  const tag = agentTag(launch.tag);
  if (!putRecord(folder, 'launch', { ...launch, tag })) throw new Error(`An agent was already started in ${folder}.`);
  const options = { cwd: folder, env: launcherEnv(env, tag), logFile: stderrFile(folder) };
  const { child } = spawnDetached(process.execPath, [script, folder], options);
  children.set(folder, child);
  child.once('exit', () => children.delete(folder));
}

export function isLaunchAlive(folder: string): boolean {
  const launcher = readRecord(folder, 'launcher', launcherSchema);
  const agent = readRecord(folder, 'agent', agentSchema);
  return children.has(folder) || [launcher, agent].some((id) => typeof id === 'object' && isAlive(id));
}

/** When a launch's agent ended or, if that was not recorded, when it last printed. Nothing while it lives. */
export function launchEndedAt(folder: string): number | undefined {
  if (isLaunchAlive(folder)) return undefined;
  const files = [recordFile(folder, 'exit'), stdoutFile(folder), stderrFile(folder)];
  return Math.round(Math.max(...files.map((file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0)));
}

export function workFolderOf(folder: string): string | undefined {
  return readRecord(folder, 'launch', launchSchema)?.cwd;
}

/** Resolves when the agent and all that it started are gone. `hasFinished` says whether it gave its last word. */
export async function followLaunch(
  folder: string,
  tag: string,
  options: { signal: AbortSignal; hasFinished: () => boolean },
): Promise<Ending> {
  const launcher = children.get(folder);
  let leader: Leader | undefined;
  try {
    leader = await waitForEnd(folder, options);
  } finally {
    // A launcher that ended in good order has already ended the agent's group.
    await endTagged(agentTag(tag), launcher?.exitCode === 0 ? undefined : leader);
    children.delete(folder);
  }
  if (readRecord(folder, 'launcher', launcherSchema) === 'fenced') return { how: 'never_started', exitCode: null };
  return readRecord(folder, 'exit', exitSchema) ?? { how: 'lost', exitCode: null };
}

/** Waits until the agent has ended or must be ended. Returns it if its pid can still be trusted. */
async function waitForEnd(
  folder: string,
  { signal, hasFinished }: { signal: AbortSignal; hasFinished: () => boolean },
): Promise<Leader | undefined> {
  const limits = readRecord(folder, 'launch', launchSchema) ?? { stallMs: Infinity, totalMs: Infinity };
  let launcher: Records['launcher'] | undefined;
  let agent = readRecord(folder, 'agent', agentSchema);
  // Only the launcher knows how long the agent has been awake. If it is lost, the limits count from now.
  const check = watchLimits(folder, limits);
  let leader: Leader | undefined;
  let judgedBytes = 0;
  let exitSeenAt = Infinity;

  for (;;) {
    const child = children.get(folder);
    if (!launcher && (!child || signal.aborted)) {
      fs.mkdirSync(folder, { recursive: true });
      if (!fs.existsSync(recordFile(folder, 'launcher')) && putRecord(folder, 'launcher', 'fenced')) return undefined;
    }
    launcher ??= readRecord(folder, 'launcher', launcherSchema);
    const supervised = child !== undefined || (typeof launcher === 'object' && isAlive(launcher));
    agent ??= readRecord(folder, 'agent', agentSchema);
    const running = agent !== undefined && isAlive(agent);
    if (agent && (running || leader)) leader = { ...agent, ended: !running };
    if (!running && !supervised) return leader;

    if (fs.existsSync(recordFile(folder, 'exit')) || (agent && !running)) {
      // The launcher is recording the exit or ending leftovers, some of which only it knows.
      exitSeenAt = Math.min(exitSeenAt, performance.now());
      if (!supervised || performance.now() - exitSeenAt > GRACE_MS + 1000) return leader;
    } else {
      const { silentMs, bytes, reached } = check();
      let how: Exit['how'] | undefined = signal.aborted ? 'stopped' : supervised ? undefined : reached;
      if (!how && silentMs >= Math.min(LINGER_MS, limits.stallMs) && bytes !== judgedBytes) {
        judgedBytes = bytes;
        if (hasFinished()) how = 'exited';
      }
      if (how) {
        recordEnd(folder, how);
        return leader;
      }
    }
    await pause(child ? checkEveryMs(limits) : POLL_MS, child, signal);
  }
}

/** A full disk must not keep an agent from being stopped. It is then reported as lost. */
function recordEnd(folder: string, how: Exit['how']): void {
  try {
    putRecord(folder, 'exit', { how, exitCode: null });
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT', 'ENOENT')) throw error;
  }
}

function pause(ms: number, child: ChildProcess | undefined, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      child?.off('exit', wake);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    child?.once('exit', wake);
    signal.addEventListener('abort', wake);
  });
}

/** A record that a power cut left empty counts as none: its processes are dead in any case. */
function readRecord<T>(folder: string, name: keyof Records, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(fs.readFileSync(recordFile(folder, name), 'utf8'))).data;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}
