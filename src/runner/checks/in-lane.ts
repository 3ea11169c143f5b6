// Checking a patch in its lane, on the tree that it is going to land on.
import { compareRuns, confirmed } from '../../checks/comparing/compare';
import type { CheckRun } from '../../checks/run-check';
import type { Lane } from '../../lanes/lane';
import { codeSide } from '../../probes/sides';
import { invertPatch, type Patch } from '../../workflow/patch';
import { runSetup } from '../commands/execute';
import type { Candidate } from '../gates/candidate';
import { runCheckIn } from './execute';
import { tryNewChecks } from './first-run';
import { changeIn, judge, type Judged } from './judge';
import type { Forecast } from './landing-line';
import { checksFor, failingOldTestsOf, type Checked } from './of-candidate';
import { knownRun } from './results';

/** A user who keeps typing does not hold a patch up for ever. Closeout checks what this could not. */
const MOST_RESTARTS_FOR_EDITS = 2;
/** A patch may make a test hang. A check that was quick gets ten times as long as before, and at least this. */
const LEAST_PATIENCE_MS = 120_000;

/** Resolves when the candidate is first in line to land, with what the checks say of it there. */
export async function checkInLane(candidate: Candidate, lane: Lane): Promise<Checked> {
  const { run, attempt, toWrite } = candidate;
  await tryNewChecks(run, () => lane.sync(run.signal).then(() => lane));
  const commands = checksFor(candidate);
  if (commands.length === 0) return { judged: [], oldTests: [] };

  await run.line.join({ attempt: attempt.id, patch: toWrite });
  let oldTests: Checked['oldTests'] | undefined;
  for (let restarts = 0; ;) {
    const forecast = run.line.forecast(attempt.id);
    const checks = new ChecksOnForecast(candidate, lane, forecast);
    const judged = await checks.judge(commands);
    if (judged.every(({ comparison }) => comparison.verdict !== 'worse')) oldTests ??= await checks.tryOldTests(judged);

    const turn = await run.line.awaitTurn(attempt.id, forecast);
    const hasWaitedEnough = turn === 'folder_edited' && restarts++ === MOST_RESTARTS_FOR_EDITS;
    if (turn !== 'as_forecast' && !hasWaitedEnough) continue;
    run.knownRuns.keepOnly(run.line.trees());
    return { judged, oldTests: oldTests ?? [] };
  }
}

/** The checks of one patch on one forecast. */
class ChecksOnForecast {
  constructor(
    private readonly candidate: Candidate,
    private readonly lane: Lane,
    private readonly forecast: Forecast,
  ) {}

  private get run() {
    return this.candidate.run;
  }

  /** The next patch in line can wait for these runs at once, and take them as its "before". */
  judge(commands: string[]): Promise<Judged[]> {
    const judging = this.judgeAll(commands);
    for (const [index, command] of commands.entries()) {
      this.run.knownRuns.set(
        this.forecast.tree,
        command,
        judging.then((judged) => judged[index]?.now),
      );
    }
    return judging;
  }

  tryOldTests(judged: Judged[]) {
    return failingOldTestsOf(this.candidate, judged, async (analysis, work) => {
      await this.applyAndSetUp(codeSide(analysis, this.run.content));
      return work(this.lane);
    });
  }

  private async judgeAll(commands: string[]): Promise<Judged[]> {
    const { toWrite } = this.candidate;
    await this.lane.sync(this.run.signal);
    await this.applyAndSetUp([...this.forecast.ahead.flatMap(({ patch }) => patch), ...toWrite]);
    const runs: CheckRun[] = [];
    for (const command of commands) runs.push(await this.runPatched(command));

    const judged: Judged[] = [];
    for (const now of runs) judged.push(await this.judgeOne(now));
    return judged;
  }

  private async judgeOne(now: CheckRun): Promise<Judged> {
    const { command } = now;
    const change = changeIn(
      this.lane.path,
      this.candidate.toWrite.map(({ path }) => path),
    );
    const known = await this.knownBefore(command);
    const judged = await judge(known ?? (await this.runUnpatched(command)), now, change, async () => {
      await this.applyAndSetUp(this.candidate.toWrite);
      return this.runPatched(command, 'none');
    });
    if (judged.comparison.verdict !== 'worse' || !known) return judged;

    // An agent is about to be paid. What is installed, or the date, may have changed since the earlier run.
    const before = await this.runUnpatched(command);
    const comparison = confirmed(judged.comparison.failures, compareRuns(before, judged.now, change));
    return { before, now: judged.now, comparison };
  }

  /** A run that failed without the unit's setup may have lacked only what that installs. */
  private async knownBefore(command: string): Promise<CheckRun | undefined> {
    const known = await knownRun(this.run, this.forecast.base, command);
    return known?.status === 'passes' || this.candidate.spec.setup === undefined ? known : undefined;
  }

  private runPatched(command: string, company?: 'none'): Promise<CheckRun> {
    const check = this.run.workflow.checks.find((each) => each.command === command);
    const usualMs = check?.pace === 'quick' ? check.before?.ms : undefined;
    const timeoutMs = usualMs === undefined ? undefined : Math.max(LEAST_PATIENCE_MS, 10 * usualMs);
    return runCheckIn(this.run, this.lane, command, { timeoutMs, company });
  }

  private async runUnpatched(command: string): Promise<CheckRun> {
    const { toWrite } = this.candidate;
    await this.applyAndSetUp(invertPatch(toWrite));
    const before = await runCheckIn(this.run, this.lane, command, { company: 'none_if_it_fails' });
    this.run.knownRuns.set(this.forecast.base, command, before);
    // The comparison reads the patched files.
    await this.lane.apply(toWrite, this.run.content, this.run.signal);
    return before;
  }

  /** Applying a patch clears what commands have left, so the setups are run again. */
  private async applyAndSetUp(patch: Patch): Promise<void> {
    await this.lane.apply(patch, this.run.content, this.run.signal);
    for (const setup of this.setups()) await runSetup(this.run, this.lane, setup);
  }

  /** The unit's own, after those that earlier patches need and that the real folder has yet to get. */
  private setups(): Set<string> {
    const { run, attempt } = this.candidate;
    const landed = [...run.workflow.open].filter(({ phase }) => phase === 'landed');
    const ahead = this.forecast.ahead.map((entry) => run.attempt(entry.attempt));
    return new Set([...landed, ...ahead, attempt].flatMap(({ task }) => run.unit(task).spec.setup ?? []));
  }
}
