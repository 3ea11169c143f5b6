/** One living process. */
export interface ProcessRow {
  pid: number;
  parent: number;
  /** The pid of its leader, which stays the same when the process is orphaned. */
  group: number;
  started: string;
  tag?: string;
}

/** The system gave no answer. That says nothing about any process: above all, not that it is dead. */
export const NO_ANSWER = 'no_answer';
export type Rows = ProcessRow[] | typeof NO_ANSWER;

/** What one operating system says about its processes. Zombies are left out. */
export interface ProcessTable {
  /** How long a process that was seen alive is believed to be, since asking again has a cost. */
  trustMs: number;
  /** Whether rows have tags. Without them, a tree can be found only from its leader. */
  showsTags: boolean;
  /** A text that tells this process from any later one with its pid. Only for the caller or a child that it just started. */
  startOf(pid: number): string | undefined;
  /** When a process with this `started` was certainly alive, in epoch milliseconds, if the text says so. */
  aliveAt?(started: string): number;
  /** Whether a row is the process that had its pid and this `started`. */
  isSame(row: ProcessRow, started: string): boolean;
  /** Rows that include this process, if it lives. The caller waits for them. */
  lookUp(pid: number): Rows;
  /** All rows. Those that started before `since`, in epoch milliseconds, may be left out. */
  list(since: number): Promise<Rows>;
}
