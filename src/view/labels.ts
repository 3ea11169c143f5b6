import type { Cost } from '../workflow/cost';
import type { ProofStatus } from '../workflow/proof-status';
import type { UnitStatus } from '../workflow/readiness';
import type { Outcome } from '../workflow/reasons';
import type { Role } from '../workflow/roles';
import type { WorkflowStatus } from '../workflow/state';
import { count } from '../workflow/words';

/** Only `proved` is drawn green. */
export type Tone = 'proved' | 'settled' | 'active' | 'ready' | 'attention' | 'failed' | 'quiet';

/** A status in words, as a codicon and as a tone, so that no front end tells it by colour alone. */
export interface Look {
  label: string;
  icon: string;
  tone: Tone;
}

const look = (label: string, icon: string, tone: Tone): Look => ({ label, icon, tone });

export const UNIT_LOOKS: Record<UnitStatus, Look> = {
  waiting: look('waiting', 'circle-large-outline', 'quiet'),
  ready: look('ready', 'play-circle', 'ready'),
  running: look('running', 'sync', 'active'),
  verifying: look('verifying', 'beaker', 'active'),
  reconciling: look('reconciling', 'debug-disconnect', 'attention'),
  done: look('done', 'pass', 'settled'),
  failed: look('failed', 'error', 'failed'),
  blocked: look('blocked', 'circle-slash', 'attention'),
  needs_refinement: look('needs refinement', 'question', 'attention'),
  needs_split: look('needs split', 'type-hierarchy-sub', 'attention'),
  replaced: look('replaced', 'arrow-swap', 'quiet'),
  cancelled: look('cancelled', 'close', 'quiet'),
};

export const PROOF_LOOKS: Record<ProofStatus, Look & { meaning: string }> = {
  none: { ...look('no proof', 'dash', 'quiet'), meaning: 'It has no proof command.' },
  pending: {
    ...look('proof pending', 'circle-large-outline', 'quiet'),
    meaning: 'Its proof has not run yet, or its work has not landed.',
  },
  failed: { ...look('proof failed', 'error', 'failed'), meaning: 'Its proof did not pass.' },
  proved: { ...look('proved', 'pass-filled', 'proved'), meaning: 'Its proof fails on the old code, and passes now.' },
  preserved: {
    ...look('preserved', 'pass-filled', 'proved'),
    meaning: 'Its proof passed before the work and passes now, and no test was weakened.',
  },
  weak: {
    ...look('weak proof', 'warning', 'attention'),
    meaning: 'Its proof passes, but it might pass even if the change were wrong.',
  },
  stale: { ...look('stale proof', 'history', 'attention'), meaning: 'The project has changed since its proof passed.' },
  exempt: { ...look('exempt', 'law', 'quiet'), meaning: 'It comes from a document that predates proofs.' },
  claimed: { ...look('claimed', 'comment', 'quiet'), meaning: 'It was marked as done, and Baton ran no proof.' },
};

export const WORKFLOW_LOOKS: Record<WorkflowStatus, Look> = {
  draft: look('draft', 'edit', 'quiet'),
  active: look('running', 'sync', 'active'),
  paused: look('paused', 'debug-pause', 'quiet'),
  stopped: look('needs you', 'bell-dot', 'attention'),
  completed: look('completed', 'pass', 'settled'),
  aborted: look('aborted', 'close', 'quiet'),
};

interface Progressing {
  status: WorkflowStatus;
  progress: { done: number; total: number };
}

/** An imported plan whose tasks were all done elsewhere. */
export const isTickedOff = ({ status, progress: { done, total } }: Progressing) =>
  status === 'draft' && done > 0 && done === total;

export const workflowLook = (workflow: Progressing): Look =>
  isTickedOff(workflow) ? look('nothing to do', 'pass', 'settled') : WORKFLOW_LOOKS[workflow.status];

const OUTCOME_LOOKS: Record<Outcome, Look> = {
  done: UNIT_LOOKS.done,
  failed: UNIT_LOOKS.failed,
  blocked: UNIT_LOOKS.blocked,
  handed_off: look('handed off', 'arrow-right', 'quiet'),
  interrupted: look('interrupted', 'debug-pause', 'quiet'),
};

export const attemptLook = ({ outcome }: { outcome?: Outcome }) =>
  outcome ? OUTCOME_LOOKS[outcome] : UNIT_LOOKS.running;

export const ROLE_LABELS: Record<Role, string> = {
  explorer: 'explorer',
  technical_analyst: 'analyst',
  implementer: 'implementer',
  code_reviewer: 'reviewer',
  test_writer: 'test writer',
};

/** An alias, or `planner`, stands as it is. */
export const roleLabel = (name: string) => (Object.hasOwn(ROLE_LABELS, name) ? ROLE_LABELS[name as Role] : name);

/** How a unit is drawn as a whole: once it is done, its proof decides. */
export function unitLook({ status, proof }: { status: UnitStatus; proof: ProofStatus }): Look {
  const { icon, tone } = PROOF_LOOKS[proof];
  return status === 'done' && tone !== 'quiet' ? look('done', icon, tone) : UNIT_LOOKS[status];
}

/** Nothing where a unit has no proof, or waits for none since it will not be worked on. */
export function proofLook({ status, proof }: { status: UnitStatus; proof: ProofStatus }) {
  const isDropped = status === 'replaced' || status === 'cancelled';
  return proof === 'none' || (proof === 'pending' && isDropped) ? undefined : PROOF_LOOKS[proof];
}

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(Math.max(0, ms) / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const dollarText = (dollars: number) => (dollars < 0.005 ? 'under $0.01' : `$${dollars.toFixed(2)}`);

export function costText({
  calls,
  tokens,
  cachedTokens,
  premiumRequests,
  credits,
  dollars,
  partial,
  ms,
}: Cost): string {
  const parts = [count(calls, 'call')];
  if (calls > 0)
    parts.push(tokens === null ? 'tokens unknown' : `${partial ? 'at least ' : ''}${count(tokens, 'token')}`);
  if (cachedTokens) parts.push(count(cachedTokens, 'cached token'));
  if (credits) parts.push(count(credits, 'AI credit'));
  if (premiumRequests) parts.push(count(premiumRequests, 'premium request'));
  if (dollars) parts.push(`${dollarText(dollars)} at list prices`);
  if (ms > 0) parts.push(duration(ms));
  return parts.join(' · ');
}

/** "Codex is paused until 3:05 PM", with the date if that is not today. */
export function pauseText(host: string, until: number | undefined): string {
  if (until === undefined) return `${host} is paused`;
  const end = new Date(until);
  const isToday = end.toDateString() === new Date().toDateString();
  return `${host} is paused until ${end.toLocaleString(undefined, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' })}`;
}
