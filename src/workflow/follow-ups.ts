// What the user asks for once a workflow has a plan: more work, a note, or comments on lines.

/** A comment of the user's on one line. */
export interface LineComment {
  path: string;
  line: number;
  text: string;
  /** The line as the user saw it. */
  quote?: string;
  /** The file as the user saw it, in the content store, by which the line is found again after it has moved. */
  version?: string;
  /** The thread that it continues. Without one, it starts its own. */
  thread?: string;
}

export interface FollowUp {
  /** The unit, or the planner's job, that is to deal with it. */
  task: string;
  text?: string;
  comments: LineComment[];
}

/** An agent's answer to a comment, by the comment's number in its brief. Without one, it answers the rest. */
export interface Reply {
  comment?: number;
  text: string;
}

/** The planner's own answer to a question, in Markdown. */
export interface Answer {
  text: string;
  /** The places that it cites, as `path:line`, and those of them that point at nothing. */
  citations: string[];
  badCitations: string[];
}
