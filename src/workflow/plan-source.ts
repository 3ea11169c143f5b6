// What a workflow remembers of the plan that it was read from, so that the same file can be read again after an edit.
import type { Draft, UnitSpec } from './plan';

export interface PlanSource {
  /** For people: "Baton plan", "Spec Kit tasks". */
  format: string;
  /** The file or folder: relative to the project if it lies there, with `/`. Absent for pasted or piped text. */
  path?: string;
  /** Which of a Task Master file's plans it is. */
  tag?: string;
  /** Another tool's list of tasks, which have boxes to tick and seldom a proof. */
  isTaskList: boolean;
}

/** A unit as its plan last had it, before any refining or editing in Baton. */
export interface Written {
  /** Its id is the one in the file. Its dependencies are units of the workflow. */
  spec: UnitSpec;
  /** What an edit of the file did to it since it was last done. */
  edit?: 'changed' | 'removed';
}

/** A new reading of the plan, with only the units that differ from the last one. */
export interface Rereading {
  source: PlanSource;
  digest: string;
  /** The plan's own keys as they are written, and with what was set in Baton kept. */
  writtenPlan: Omit<Draft, 'units'>;
  plan: Omit<Draft, 'units'>;
  units: ({ unit: string } & Written)[];
}
