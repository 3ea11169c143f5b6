import type { Draft } from '../workflow/plan';
import type { Edit } from './imports/ticks';

/** How to tick one task off. It has no edits if the file has no box or status for it. */
export interface Tick {
  /** Absent for a parent task. */
  unit?: string;
  file: string;
  edits: Edit[];
}

export interface ImportedPlan {
  /** For people: "Baton plan", "Spec Kit tasks". */
  format: string;
  /** Which of a Task Master file's plans was read. */
  tag?: string;
  draft: Draft;
  /** What was left out or guessed, a sentence each. */
  warnings: string[];
  /** The ticks that the file lacks for these finished units. Only a task list has any. */
  ticksFor?: (finished: ReadonlySet<string>) => Tick[];
  /** The Agent Coordinator workflow that the draft carries on, and its nodes whose agents may still be at work. */
  coordinator?: { id: string; repo: string; openLaunches: string[] };
}
