// What the rest of Baton asks of a host, and what it gets back.
import type { AgentDefinition } from '../formats/agent-files';
import type { Conversation, Usage } from '../workflow/events';
import type { HostName } from './catalog';

export interface HostReport {
  host: HostName;
  program?: string;
  version?: string;
  signedIn: boolean | 'unknown';
  /** The models that the account is offered. Empty if the host gives no such list. */
  models: string[];
  sandbox: boolean;
  /** Arguments that suit this installation, added to every run. */
  args?: string[];
  /** Its sandbox can give commands a loopback interface of their own while the network stays closed. */
  privateLoopback?: boolean;
  /** Set when it cannot be used: what is missing, where Baton looked, and how to fix it. */
  problem?: string;
}

/** The report of a host that needs no installation. */
export const readyReport = (host: HostName): HostReport => ({ host, signedIn: true, models: [], sandbox: false });

export type LanguageModel = (prompt: string, signal: AbortSignal) => Promise<string>;

export interface InspectOptions {
  env: NodeJS.ProcessEnv;
  /** A program's path from the user's settings. Its variable outranks this. */
  configuredPath?: string;
  languageModel?: LanguageModel;
}

/** Where an agent is, to whichever process asks. */
export interface Whereabouts {
  host: HostName;
  /** This attempt's own folder in the store, for its brief, logs and records. */
  folder: string;
  tag: string;
}

export interface AgentRequest extends Whereabouts {
  /** For an installed program. */
  report?: HostReport;
  /** For the editor's model. */
  languageModel?: LanguageModel;
  /** For the command host: run through the shell, with the brief on stdin. Its stdout is its final message. */
  command?: string;
  /** `<id>-<unit>`. */
  name: string;
  /** The path of `dist/launcher.js`. */
  launcher: string;
  /** The working folder, as the agent sees it. */
  cwd: string;
  /** For a sealed lane: the command that the agent is started through, and the folder that it then sees at `cwd`. */
  seal?: { wrapper: string[]; lane: string };
  env: NodeJS.ProcessEnv;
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
  /** An earlier call's conversation on this host, to go on with. A host that keeps none ignores it. */
  continues?: Conversation;
  model?: string;
  effort?: string;
  stallMs: number;
  totalMs: number;
}

/** A failure of the host, as opposed to poor work by the agent. */
export interface Fault {
  kind:
    /** A limit on requests or usage, which ends by itself. */
    | 'rate_limit'
    /** The service is overloaded, failing or out of reach. */
    | 'unavailable'
    | 'signed_out'
    /** It will serve no call until the user mends a plan, a bill or a setting. */
    | 'refused'
    /** It does not take this model, or this effort. */
    | 'model_rejected'
    /** The conversation in `continues` cannot go on. A new one may. */
    | 'conversation_gone'
    /** Something about this call alone, or a crash. */
    | 'error';
  message: string;
  /** Epoch milliseconds. */
  retryAt?: number;
}

export interface AgentExit {
  /** `killed` is by a signal that was not Baton's, or for flooding the disk. `lost` is dead with no record. */
  how: 'exited' | 'killed' | 'stalled' | 'timed_out' | 'stopped' | 'lost' | 'never_started';
  /** Null unless it exited by itself. */
  exitCode: number | null;
  /** Its final message, or the last 4 MB of it. */
  message: string;
  /** Of this call alone. */
  usage: Usage;
  /** Set if a later call can continue it. */
  conversation?: Conversation;
  fault?: Fault;
}

export interface FollowOptions {
  signal: AbortSignal;
  /** Whether a message holds the result that the brief asked for. */
  hasResult(message: string): boolean;
}

/** How to drive one host. */
export interface Adapter {
  inspect(host: HostName, options: InspectOptions): Promise<HostReport>;
  /** The request's folder exists. The brief is to be kept in it. */
  start(request: AgentRequest): Promise<void>;
  follow(where: Whereabouts, options: FollowOptions): Promise<AgentExit>;
  isAlive(folder: string): boolean;
  /** The end of its output, as lines for a person. */
  activity(folder: string, maxBytes: number): string[];
  /** It may report its progress on stderr alone. */
  talksOnStderr?: true;
  /** The copies of bubblewrap that come with its program. */
  bubblewraps?(program: string): string[];
  /** How it keeps a custom agent in a project, if it does. */
  agentFile?: { extension: string; text(agent: AgentDefinition): string };
}

export const MOST_MESSAGE_BYTES = 4 << 20;
