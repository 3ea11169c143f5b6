import { createLogUpdate } from 'log-update';
import { latestSteps } from '../actions/look/observe';
import type { Engine } from '../runner/engine';
import { printable } from '../view/escape';
import { historyOf } from '../view/history';
import { duration } from '../view/labels';
import { workflowSummary } from '../view/workflow-view';
import { newFailuresOf } from '../workflow/checks';
import type { WorkflowEvent } from '../workflow/events';
import { wantsRunner, type Workflow } from '../workflow/state';
import { clip, oneLine } from '../workflow/words';
import { columns, tell } from './output';
import { historyLine } from './render';

const TICK_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Steps that a later line sums up. `baton history` has them all. */
const QUIET = new Set<WorkflowEvent['type']>([
  'approval_asked',
  'approved',
  'started',
  'paused',
  'stopped',
  'completed',
  'baseline_taken',
  'checked_before',
  'agent_started',
  'agent_ended',
  'captured',
  'control_ran',
  'verified',
  'reproved',
  'job_ended',
]);

function isSummedUpLater(event: WorkflowEvent): boolean {
  // The end of the attempt names the proof or check that failed.
  if (event.type === 'proof_ran') return event.run.verdict !== 'holds';
  if (event.type === 'checked') return event.results.some((result) => newFailuresOf(result).length > 0);
  // Whatever waits for the host, or takes over from it, says until when it is paused.
  if (event.type === 'host_paused') return event.until !== undefined;
  return QUIET.has(event.type);
}

/** Shows a workflow's changes on stderr while `work` runs: a line each, and on a terminal the running agents below. */
export async function withProgress<Result>(
  engine: Engine,
  id: string,
  work: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const live = process.stderr.isTTY ? createLogUpdate(process.stderr) : undefined;
  const print = (line: string) => (live?.clear(), tell(line));
  const journal = engine.store.journal(id);
  journal.read();
  const stopListening = journal.listen((change, workflow) => {
    const events = change.events.filter((event) => !isSummedUpLater(event));
    for (const entry of historyOf({ ...change, events }, workflow)) print(historyLine(entry));
  });
  const draw = () => {
    try {
      const workflow = journal.read();
      // Until then the terminal may be asking for approval.
      if (wantsRunner(workflow) || workflow.open.size > 0) live?.(runningText(engine, workflow));
    } catch {
      // The work itself reports a journal that cannot be read.
    }
  };
  const timer = setInterval(draw, TICK_MS);
  try {
    return await work({ ...engine, notify: print });
  } finally {
    clearInterval(timer);
    draw();
    stopListening();
    live?.clear();
    live?.done();
  }
}

function runningText(engine: Engine, workflow: Workflow): string {
  const steps = latestSteps(engine, workflow);
  const { done, total } = workflowSummary(workflow, true).progress;
  const spinner = SPINNER[Math.floor(Date.now() / TICK_MS) % SPINNER.length];
  const rows = Array.from(workflow.open, ({ id, task, agent, claimedAt }) => [
    `  ${task}`,
    duration(Date.now() - claimedAt),
    agent ? 'verifying' : oneLine(steps.get(id) ?? ''),
  ]);
  const lines = printable(`${spinner} ${total === 0 ? 'Planning' : `${done}/${total} done`}\n${columns(rows)}`)
    .trimEnd()
    .split('\n');
  return lines.map((line) => clip(line, process.stderr.columns - 1)).join('\n');
}
