// Why something did not go ahead, as values. `view/reasons.ts` puts them into words.
import type { HostName } from '../agents/catalog';
import type { Findings } from './checks';
import type { Conflict } from './patch';
import type { UntestedLine } from './probes';

/** How a command ended. `error` says why it gave no verdict: not found, killed, timed out. */
export interface CommandEnd {
  command: string;
  exitCode: number | null;
  error?: string;
}

/** The command that kept a proof from holding. */
export interface ProofFailure extends CommandEnd {
  part: 'setup' | 'positive' | 'negative';
  /** Set if it exited 0, but its runner reports that no test passed. */
  noTestPassed?: { skipped: number };
}

/** What an agent says when it gives a unit back. `why` is in its own words. */
export interface GivenBack {
  status: 'blocked' | 'ambiguous' | 'too_big';
  why: string;
}

/** Why a unit cannot be proved in a plain copy of the project. */
export type CopyProblem =
  | { kind: 'installs_outside'; command: string }
  | { kind: 'enters_real_folder'; command: string }
  | { kind: 'environment_outside'; manager: string }
  | { kind: 'left_out'; entry: string }
  | { kind: 'installed_above'; name: string }
  | { kind: 'repository_above' };

/** The agent did poor work, or none. */
type AgentReason =
  | { kind: 'no_changes'; resultProblem?: string }
  | { kind: 'no_result'; resultProblem?: string }
  | { kind: 'groundless'; citations: string[] }
  | { kind: 'proof_failed'; failure: ProofFailure }
  | { kind: 'probes_unnoticed'; untested: UntestedLine[] }
  /** With the first few new failures of each check, and how many it has. */
  | { kind: 'checks_failed'; checks: (Findings & { amount: number })[] }
  | { kind: 'answer_refused'; problems: string }
  | { kind: 'agent_silent'; seconds: number }
  | { kind: 'agent_overtime'; seconds: number }
  | { kind: 'agent_failed'; message: string }
  | { kind: 'agent_killed'; message?: string };

/** The host could not serve the call. */
type HostReason =
  | { kind: 'host_refused'; message: string }
  | { kind: 'model_rejected'; message: string }
  | { kind: 'conversation_gone'; message: string }
  | { kind: 'hosts_unusable'; hosts: HostName[]; problems: string };

/** Something on this machine is in the way. `error` is the system's own message. */
type MachineReason =
  | { kind: 'not_started'; error: string }
  | { kind: 'cannot_run'; command: string; missing: string }
  | { kind: 'proof_never_ends'; command: string; seconds: number }
  | { kind: 'not_judged'; error: string }
  | { kind: 'cannot_land'; problem: string }
  | { kind: 'files_kept_changing' }
  | { kind: 'used_your_server'; port: number; failure: ProofFailure }
  | { kind: 'setup_failed_after_landing'; setup: CommandEnd }
  | { kind: 'runner_failed'; error: string };

/** Only the user can say what is to happen. */
type UserReason =
  | { kind: 'out_of_scope'; paths: string[] }
  | { kind: 'only_new_files_outside'; paths: string[] }
  | { kind: 'proof_may_need_files'; paths: string[]; failure: ProofFailure }
  | { kind: 'conflict'; conflicts: Conflict[] }
  | ({ kind: 'given_back' } & GivenBack)
  | { kind: 'blind_proof'; sign: string }
  /** The proof held before the work, and the agent found nothing to change. */
  | { kind: 'already_built' }
  | { kind: 'needs_in_place'; problem: CopyProblem }
  | { kind: 'edited_real_folder'; paths: string[] }
  /** The agent says that the unit's proof is wrong, and that `proposed` is right. */
  | { kind: 'proof_disputed'; proposed: string; why: string }
  | { kind: 'patch_review' }
  | { kind: 'accepted_work_failed'; cause: Reason }
  | { kind: 'blocked_by_user'; text?: string }
  | { kind: 'undone' }
  | { kind: 'missing_skills'; skills: string[]; folders: string[] }
  | { kind: 'cap_reached'; limit: string; value: number; used: number }
  | { kind: 'planning_calls_used'; calls: number }
  | { kind: 'host_not_approved'; host: HostName }
  | { kind: 'folder_in_use'; unit: string; holder: Holder }
  | { kind: 'proofs_due' }
  /** Where the unit stood in the tool that it was imported from, with that tool's own words. */
  | { kind: 'imported'; status: 'running' | 'verifying' | 'reconciling' | 'failed' | 'blocked'; text?: string }
  /** A sentence from a journal of format 1, which had no tags. */
  | { kind: 'recorded'; text: string };

/** The work was cut short, and goes on with the next run. */
type Interruption =
  | { kind: 'stopped' }
  | { kind: 'claim_released' }
  | { kind: 'note_arrived' }
  | { kind: 'other_branch'; own: string; current: string }
  | { kind: 'needs_network'; command: string }
  | { kind: 'agent_never_started' }
  | { kind: 'agent_ended_from_outside' }
  | { kind: 'agent_died_unwatched' };

/** Why a proof that holds is no evidence for the change. The unit may land, but it is not green. */
export type Doubt =
  | { kind: 'held_before' }
  | { kind: 'not_run_before' }
  | { kind: 'only_tests_changed' }
  | { kind: 'holds_without_code' }
  | { kind: 'fix_without_test' }
  | { kind: 'only_comments_changed' }
  | { kind: 'only_documentation_changed' }
  | { kind: 'only_tests_silenced'; paths: string[] }
  | { kind: 'control_cannot_run'; failure: ProofFailure }
  | { kind: 'fails_in_copy' }
  | { kind: 'no_probe_counted'; why?: 'only_reads_text' }
  | { kind: 'tests_weakened'; paths: string[] }
  | { kind: 'fewer_tests_pass'; before: number; now: number }
  | { kind: 'holds_when_spoiled' }
  | { kind: 'tests_gutted'; by: string[]; paths: string[] }
  | Extract<AgentReason, { kind: 'probes_unnoticed' }>
  | { kind: 'dependencies_edited'; paths: string[] }
  | { kind: 'rewritten_in_place'; paths: string[] }
  | Extract<UserReason, { kind: 'blind_proof' | 'recorded' }>;

/** The attempt that has a scope, or the whole folder, for now. */
export interface Holder {
  workflow: string;
  unit: string;
  /** Only a running one lets go by itself. */
  state: 'running' | 'claimed_inline' | 'interrupted';
}

export type Reason = AgentReason | HostReason | MachineReason | UserReason | Interruption;
export type ReasonOf<Kind extends Reason['kind']> = Extract<Reason, { kind: Kind }>;

/** Who has to do something about a reason. */
export type Move = 'agent' | 'host' | 'machine' | 'user' | 'nobody';

const MOVES: Record<Reason['kind'], Move> = {
  no_changes: 'agent',
  no_result: 'agent',
  groundless: 'agent',
  proof_failed: 'agent',
  probes_unnoticed: 'agent',
  checks_failed: 'agent',
  answer_refused: 'agent',
  agent_silent: 'agent',
  agent_overtime: 'agent',
  agent_failed: 'agent',
  agent_killed: 'agent',

  host_refused: 'host',
  model_rejected: 'host',
  conversation_gone: 'host',
  hosts_unusable: 'host',

  not_started: 'machine',
  cannot_run: 'machine',
  proof_never_ends: 'machine',
  not_judged: 'machine',
  cannot_land: 'machine',
  files_kept_changing: 'machine',
  used_your_server: 'machine',
  setup_failed_after_landing: 'machine',
  runner_failed: 'machine',

  out_of_scope: 'user',
  only_new_files_outside: 'user',
  proof_may_need_files: 'user',
  conflict: 'user',
  given_back: 'user',
  blind_proof: 'user',
  already_built: 'user',
  needs_in_place: 'user',
  edited_real_folder: 'user',
  proof_disputed: 'user',
  patch_review: 'user',
  accepted_work_failed: 'user',
  blocked_by_user: 'user',
  undone: 'user',
  missing_skills: 'user',
  cap_reached: 'user',
  planning_calls_used: 'user',
  host_not_approved: 'user',
  folder_in_use: 'user',
  proofs_due: 'user',
  imported: 'user',
  recorded: 'user',

  stopped: 'nobody',
  claim_released: 'nobody',
  note_arrived: 'nobody',
  // The attempt only pauses. The scheduler then finds the same reason, and stops the run for the user.
  other_branch: 'nobody',
  needs_network: 'nobody',
  agent_never_started: 'nobody',
  agent_ended_from_outside: 'nobody',
  agent_died_unwatched: 'nobody',
};

export const moveOf = ({ kind }: Reason): Move => MOVES[kind];

/** Only `failed` uses up one of the unit's attempts. `blocked` holds the unit until the user acts. */
export type Outcome = 'done' | 'failed' | 'blocked' | 'handed_off' | 'interrupted';

const OUTCOMES: Record<Move, Exclude<Outcome, 'done'>> = {
  agent: 'failed',
  host: 'interrupted',
  machine: 'blocked',
  user: 'blocked',
  nobody: 'interrupted',
};

/** How an attempt ends for this reason. */
export const outcomeOf = (reason: Reason) => OUTCOMES[moveOf(reason)];

/** The paths outside the scope that a hold asks the user to let in. */
export function requestedPaths(hold: Reason | undefined): string[] {
  switch (hold?.kind) {
    case 'out_of_scope':
    case 'only_new_files_outside':
    case 'proof_may_need_files':
      return hold.paths;
    default:
      return [];
  }
}

export const conflictsOf = (hold: Reason | undefined): Conflict[] => (hold?.kind === 'conflict' ? hold.conflicts : []);
