// Every host's name and traits. This file does no I/O, so any layer may import it, the webview too.
// Code outside `agents` asks about a trait, and never tests for a host's name.

export interface HostTraits {
  label: string;
  /** The runner starts and follows the work, or the caller does the work and says when it is finished. */
  driver: 'runner' | 'caller';
  /** An attempt on it counts as an agent call. */
  spendsCalls: boolean;
  /** It can be kept from changing the folder that it reads. One that cannot is given a copy. */
  heldToReading: boolean;
  /** Its work goes on when the process that started it ends. */
  outlivesRunner: boolean;
  /** It has no tools, so it can work on the plan but not on a unit. */
  onlyPlans?: true;
  /** It runs the `agentCommand` of an `AgentChoice`. */
  runsAgentCommand?: true;
  /** The network is closed to its commands unless the user opens it. */
  closesNetwork?: true;
  /** What to tell the user about the network, for a host that does not always close it. */
  networkNote?: string;
  /** Why it gets work, for a host that the user does not choose. */
  chosenBecause?: string;
  /** Some of its plans bill each call as a number of premium requests. */
  billsPremiumRequests?: true;
}

/** A host that is a program on the user's machine, with its own sign-in and models. */
export interface ProgramTraits extends HostTraits {
  npmPackage: string;
  /** The oldest version that Baton is tested on. Older ones are refused. */
  oldestVersion: string;
  signInCommand: string;
  /** The variable that moves its own folder, and that folder's name in the user's home. */
  home: { variable: string; folder: string };
  /** Where a project keeps agent files for it. Baton writes to the first, unless told otherwise. */
  agentFolders: readonly string[];
  skillFolders: readonly string[];
  /** Files in which a project gives it standing instructions. */
  instructionFiles: readonly string[];
}

const PROGRAM = { driver: 'runner', spendsCalls: true, heldToReading: true, outlivesRunner: true } as const;

/** The key is also the name of the program's file. */
const PROGRAM_TRAITS = {
  codex: {
    ...PROGRAM,
    label: 'Codex',
    closesNetwork: true,
    npmPackage: '@openai/codex',
    oldestVersion: '0.156.1',
    signInCommand: 'codex login',
    home: { variable: 'CODEX_HOME', folder: '.codex' },
    agentFolders: ['.codex/agents'],
    skillFolders: ['.codex/skills'],
    instructionFiles: ['AGENTS.md'],
  },
  copilot: {
    ...PROGRAM,
    label: 'Copilot',
    networkNote: 'Copilot runs only listed programs, but those can reach the network.',
    billsPremiumRequests: true,
    npmPackage: '@github/copilot',
    oldestVersion: '1.0.102',
    signInCommand: 'copilot login',
    home: { variable: 'COPILOT_HOME', folder: '.copilot' },
    agentFolders: ['.github/agents', '.copilot/agents'],
    skillFolders: ['.github/skills', '.copilot/skills'],
    instructionFiles: ['AGENTS.md', '.github/copilot-instructions.md'],
  },
  claude: {
    ...PROGRAM,
    label: 'Claude Code',
    closesNetwork: true,
    networkNote: 'Where its sandbox does not work, Claude Code runs only listed programs, which can reach the network.',
    npmPackage: '@anthropic-ai/claude-code',
    oldestVersion: '2.1.300',
    signInCommand: 'claude auth login',
    home: { variable: 'CLAUDE_CONFIG_DIR', folder: '.claude' },
    agentFolders: [],
    skillFolders: ['.claude/skills'],
    instructionFiles: ['CLAUDE.md'],
  },
} satisfies Record<string, ProgramTraits>;

const OTHER_TRAITS = {
  command: {
    label: 'Agent command',
    driver: 'runner',
    spendsCalls: true,
    heldToReading: false,
    outlivesRunner: true,
    runsAgentCommand: true,
    networkNote: 'An agent command is not confined.',
  },
  /** Whoever claimed the unit, working in the real folder. */
  inline: { label: 'Inline', driver: 'caller', spendsCalls: false, heldToReading: false, outlivesRunner: true },
  language_model: {
    label: 'Editor model',
    driver: 'runner',
    spendsCalls: true,
    heldToReading: true,
    outlivesRunner: false,
    onlyPlans: true,
    chosenBecause: 'since no agent program can be used',
  },
} satisfies Record<string, HostTraits>;

export type AgentProgram = keyof typeof PROGRAM_TRAITS;
export type HostName = AgentProgram | keyof typeof OTHER_TRAITS;

export const PROGRAMS: Record<AgentProgram, ProgramTraits> = PROGRAM_TRAITS;
export const HOSTS: Record<HostName, HostTraits> = { ...PROGRAM_TRAITS, ...OTHER_TRAITS };

export const DEFAULT_HOST: AgentProgram = 'codex';

/** In order of preference: with no other choice made, work goes to the first that can be used. */
export const AGENT_PROGRAMS = Object.keys(PROGRAMS) as AgentProgram[];
export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

/** The host of an attempt that is claimed by the caller. */
export const CALLER: HostName = 'inline';

export const isProgram = (host: HostName): host is AgentProgram => host in PROGRAMS;
export const isCallerDriven = (host: HostName) => HOSTS[host].driver === 'caller';

export const WITH_AGENT_FILES = AGENT_PROGRAMS.filter((program) => PROGRAMS[program].agentFolders.length > 0);
/** The programs whose agent files can go to more than one folder. */
export const WITH_FOLDER_CHOICE = AGENT_PROGRAMS.filter((program) => PROGRAMS[program].agentFolders.length > 1);

/** The variable that gives a program's path. It outranks the editor's setting and `config.json`. */
export const pathVariable = (program: AgentProgram) => `BATON_${program.toUpperCase()}_PATH`;
/** The editor's setting for a program's path, without `baton.`. */
export const pathSetting = (program: AgentProgram) => `${program}Path`;
export const installCommand = (program: AgentProgram) => `npm install -g ${PROGRAMS[program].npmPackage}`;

/** An object with one entry for each program. */
export function forEachProgram<Key extends string, Value>(
  entry: (program: AgentProgram) => readonly [Key, Value],
): Record<Key, Value> {
  return Object.fromEntries(AGENT_PROGRAMS.map(entry)) as Record<Key, Value>;
}

/** The hosts that may see the code. */
export interface AgentChoice {
  hosts: HostName[];
  /** The user chose the host, so no other takes over from it. */
  named: boolean;
  agentCommand?: string;
  /** How to name the agent command, such as "Scripted agent". */
  agentLabel?: string;
}

export function commandChoice(agentCommand: string, agentLabel?: string): AgentChoice {
  return { hosts: ['command'], named: true, agentCommand, agentLabel };
}

export const editorModelChoice = (): AgentChoice => ({ hosts: ['language_model'], named: true });

/** A host's name for a person. An agent command may have one of its own. */
export function labelOf(host: HostName, choice?: Pick<AgentChoice, 'agentLabel'>): string {
  return (HOSTS[host].runsAgentCommand && choice?.agentLabel) || HOSTS[host].label;
}

/** "Codex or Copilot". */
export function labelsOf(hosts: readonly HostName[], joiner: 'and' | 'or'): string {
  const type = joiner === 'and' ? 'conjunction' : 'disjunction';
  return new Intl.ListFormat('en-GB', { type }).format(hosts.map((host) => labelOf(host)));
}
