import type { Invocation } from '../process/launch';
import type { Usage } from '../workflow/events';
import type { AgentProgram, ProcessHost } from '../workflow/roles';

export interface HostReport {
  host: AgentProgram;
  program?: string;
  version?: string;
  signedIn: boolean | 'unknown';
  /** What the host itself offers. Empty if it gives no list. */
  models: string[];
  sandbox: boolean;
  /** Arguments that suit this installation, added to every run. */
  args?: string[];
  /** Its sandbox can give commands a loopback interface of their own while the network stays closed. */
  privateLoopback?: boolean;
  /** Set when it cannot be used: what is missing, where Baton looked, and how to fix it. */
  problem?: string;
}

export interface AgentRequest {
  host: ProcessHost;
  /** For Codex and Copilot. */
  report?: HostReport;
  /** For the command host: run through the shell, with the brief on stdin. Its stdout is its final message. */
  command?: string;
  /** `<id>-<unit>`. */
  name: string;
  /** This attempt's own folder in the store, for its brief, logs and records. */
  folder: string;
  /** The path of `dist/launcher.js`. */
  launcher: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  tag: string;
  /** Whole, with the role text first. */
  brief: string;
  /** A strict JSON Schema. */
  resultSchema: object;
  access: 'read' | 'write';
  /** False in a lane. A reader may run `commands` in a lane, and must be unable to change the real folder. */
  inRealFolder: boolean;
  /** The approved commands, for a host that needs an allow-list. */
  commands: string[];
  network: boolean;
  webSearch: boolean;
  model?: string;
  effort?: string;
  stallMs: number;
  totalMs: number;
}

/** A failure of the host, as opposed to poor work by the agent. */
export interface Fault {
  kind: 'rate_limit' | 'signed_out' | 'error';
  message: string;
  /** Epoch milliseconds. */
  retryAt?: number;
}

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

/** How to drive one kind of agent. */
export interface Host {
  /** May write files of its own into the request's folder. */
  prepare(request: AgentRequest): { invocation: Invocation; env: NodeJS.ProcessEnv };
  /** Reads only the ends of the logs. `exitCode` is null unless the agent exited by itself. */
  transcript(folder: string, exitCode: number | null): Transcript;
  /** The end of its stdout, as lines for a person. */
  activity(folder: string, maxBytes: number): string[];
}

/** A program that was found, with the environment in which it runs, and a folder that belongs to no project. */
export interface Installation {
  program: string;
  env: NodeJS.ProcessEnv;
  cwd: string;
}

export type Capabilities = Omit<HostReport, 'host' | 'program' | 'version'>;

export const MOST_MESSAGE_BYTES = 4 << 20;
