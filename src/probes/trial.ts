import type { ContentStore } from '../store/content';
import type { ProbeResults } from '../workflow/probes';
import type { PatchAnalysis } from './analysis';
import { failsToLoad } from './load-failure';
import type { Probe } from './probe';
import { fileTextOf } from './source';
import { spread } from './spread';
import { applyEdits, type Edit } from './syntax/edits';

const LEAST_TOTAL_MS = 60_000;
const TIMES_THE_PROOF = 3;
/** Added to the limit of one run, so that a quick proof on a busy machine is not taken for an endless loop. */
const GRACE_MS = 5000;

/** What one run of the proof came to. */
export interface Observation {
  /** `error` is a run with no verdict, other than by its time limit. */
  verdict: 'holds' | 'fails' | 'timed_out' | 'error';
  output: string;
  ms: number;
  /** How many tests it reports as failed, if its output can be read. */
  failedTests?: number;
}

export interface Trial {
  analysis: PatchAnalysis;
  content: ContentStore;
  /** The proof as it ran on the unbroken patch. */
  proof: { command: string; output: string; ms: number };
  /** Runs the proof with one file replaced, and puts the file back. */
  runWith(path: string, bytes: Buffer, timeoutMs: number): Promise<Observation>;
  /** Ends the trial at the first probe that decides it. */
  until?: 'first_catch';
}

export interface TrialResult extends ProbeResults {
  /** Whether the proof noticed a probe in the changed functions. `unasked` if the patch changes none. */
  functions: 'noticed' | 'unnoticed' | 'unasked';
}

type Outcome = 'caught' | 'unnoticed' | 'not_counted';

/** Breaks the patch's code, one probe at a time, and sees what the proof notices. */
export async function runProbes(trial: Trial): Promise<TrialResult> {
  const groups = trial.analysis.files.flatMap((file) => file.probes);
  const placeOf = new Map(groups.flatMap(({ probes, place }) => probes.map((probe) => [probe, place])));
  const chosen = spread(groups);
  const prober = new Prober(trial, chosen);

  const counted: { probe: Probe; outcome: Outcome; decides: boolean }[] = [];
  for (const probe of chosen) {
    if (!prober.hasTime()) break;
    const outcome = await prober.judge(probe);
    if (outcome === 'not_counted') continue;
    const decides = placeOf.get(probe) !== 'outside_functions';
    counted.push({ probe, outcome, decides });
    if (trial.until === 'first_catch' && decides && outcome === 'caught') break;
  }

  const caught = counted.filter(({ outcome }) => outcome === 'caught');
  const untested = counted
    .filter(({ outcome }) => outcome === 'unnoticed')
    .map(({ probe: { path, line, breakage, subject, text } }) => ({ path, line, breakage, subject, text }))
    .sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
  // Where Baton does not parse, a hunk is taken to lie in a function if the code compiles without it.
  const isAsked = groups.some(({ place }) => place === 'function') || counted.some(({ decides }) => decides);
  const functions = !isAsked ? 'unasked' : caught.some(({ decides }) => decides) ? 'noticed' : 'unnoticed';
  return { tried: counted.length, caught: caught.length, untested, functions };
}

class Prober {
  /** Only runs of the proof use this up, so waiting for a turn on a busy machine costs no probes. */
  private msLeft: number;
  private readonly runLimitMs: number;
  private readonly imported: string[];
  /** For each file, whether the proof holds with the harmless edits of all its probes at once. */
  private readonly ignoresText = new Map<string, boolean>();

  constructor(
    private readonly trial: Trial,
    private readonly chosen: Probe[],
  ) {
    const { analysis, proof } = trial;
    this.msLeft = Math.max(LEAST_TOTAL_MS, TIMES_THE_PROOF * proof.ms);
    this.runLimitMs = TIMES_THE_PROOF * proof.ms + GRACE_MS;
    const code = analysis.files.filter(({ kind }) => kind === 'code').map(({ change }) => change.path);
    this.imported = code.filter((path) => !proof.command.includes(path));
  }

  hasTime(): boolean {
    return this.trial.proof.ms <= this.msLeft;
  }

  async judge(probe: Probe): Promise<Outcome> {
    const timeoutMs = Math.min(this.runLimitMs, this.msLeft);
    const broken = await this.run(probe.path, probe.edits, timeoutMs);
    switch (broken.verdict) {
      case 'holds':
        return 'unnoticed';
      case 'error':
        return 'not_counted';
      case 'timed_out':
        // A test that never ends has noticed. One that was cut short for want of time has said nothing.
        return timeoutMs === this.runLimitMs ? 'caught' : 'not_counted';
      case 'fails':
        if (failsToLoad(broken.output, this.trial.proof.output, this.imported)) return 'not_counted';
        return (await this.isAboutBehaviour(probe, broken)) ? 'caught' : 'not_counted';
    }
  }

  /** Whether the proof failed on what the probe does, rather than on how it is written. */
  private async isAboutBehaviour({ path, harmless }: Probe, broken: Observation): Promise<boolean> {
    if (!harmless || (await this.holdsWithAllHarmless(path))) return true;
    const control = await this.run(path, harmless, this.runLimitMs);
    // A linter or a coverage threshold fails both runs. It still counts if tests fail in the broken one alone.
    return control.verdict === 'holds' || (broken.failedTests ?? 0) > (control.failedTests ?? Infinity);
  }

  /** Most proofs only run the code. One run with all of a file's harmless edits shows that, and saves a run per probe. */
  private async holdsWithAllHarmless(path: string): Promise<boolean> {
    const known = this.ignoresText.get(path);
    if (known !== undefined) return known;
    const edits = this.chosen.filter((probe) => probe.path === path).flatMap((probe) => probe.harmless ?? []);
    const holds = (await this.run(path, edits, this.runLimitMs)).verdict === 'holds';
    this.ignoresText.set(path, holds);
    return holds;
  }

  private async run(path: string, edits: Edit[], timeoutMs: number): Promise<Observation> {
    const { analysis, content } = this.trial;
    const change = analysis.files.find((file) => file.change.path === path)?.change;
    const file = change && fileTextOf(change.after, content);
    if (!file) throw new Error(`The patch has no text for ${path}.`);
    const bytes = Buffer.from(applyEdits(file.text, edits), file.encoding);
    const observation = await this.trial.runWith(path, bytes, timeoutMs);
    this.msLeft -= observation.ms;
    return observation;
  }
}
