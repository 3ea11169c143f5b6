// Time limits count only the time in which Baton was awake. No system clock gives that: all of them run on while a
// process is suspended, and some while the machine sleeps. So the time is read often, and a long gap is left out.

/** Read a stopwatch at least this often. */
export const READ_EVERY_MS = 500;
/** The most that the time between two readings counts for. */
const LONGEST_STEP_MS = 2 * READ_EVERY_MS;

/** Returns a function that gives the milliseconds awake since now. Setting the date does not move it. */
export function startStopwatch(): () => number {
  let awakeMs = 0;
  let readAt = performance.now();
  return () => {
    const now = performance.now();
    awakeMs += Math.min(now - readAt, LONGEST_STEP_MS);
    readAt = now;
    return awakeMs;
  };
}
