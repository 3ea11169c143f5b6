// What the runner reads from the disk for a brief. The rest comes from the workflow.
import type { RecordedRun } from '../../workflow/events';
import type { Wait } from '../../workflow/readiness';
import type { Doubt, Reason } from '../../workflow/reasons';
import type { Playbook } from '../rules';

/** What every agent is told of the project, whatever its task. */
export interface ProjectFacts {
  playbook: Playbook;
  platform: string;
  /** Its package manager and interpreter, a sentence each. */
  tools: string[];
  /** Its test, type and lint commands, each with what its scripts come down to. */
  commands: { command: string; steps: string[] }[];
  /** Agents are told reasons in the same words as users. */
  reasonText: (reason: Reason | Doubt | Wait) => string;
}

/** One file of the patch under review. */
export interface FileDiff {
  path: string;
  diff: string;
  /** The file's first lines, where a generator says that it wrote it. */
  opening: string;
}

export interface BriefFacts extends ProjectFacts {
  inPlace: boolean;
  /** The work is done in a chat or by a person, so the user is at hand. */
  inline: boolean;
  /** For a reviewer: the patch of the writers under it. */
  reviewed: FileDiff[];
  /** Reads a command's output from the content store. */
  outputOf(run: RecordedRun): string;
  /** The files that an interrupted attempt left changed, which this one starts from. */
  carried?: string[];
}

/** What a planner is shown of the project without having to look. */
export interface ProjectOutline {
  /** AGENTS.md and the like, by name. */
  instructions: Record<string, string>;
  /** Some of its files, the shallowest first. */
  files: string[];
}

export interface PlanningFacts extends ProjectFacts {
  outline: ProjectOutline;
  /** For a follow-up: what the workflow has changed so far. */
  landed: FileDiff[];
  /** The last answer, and why Baton refused it. */
  rejected?: { answer: string; reason: string };
}
