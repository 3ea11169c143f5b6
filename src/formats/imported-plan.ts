import type { Draft } from '../workflow/plan';

export interface ImportedPlan {
  /** For people: "Baton plan", "Spec Kit tasks". */
  format: string;
  draft: Draft;
  /** What was left out or guessed, a sentence each. */
  warnings: string[];
  /** The Agent Coordinator workflow that the draft carries on, and its nodes whose agents may still be at work. */
  coordinator?: { id: string; repo: string; openLaunches: string[] };
}
