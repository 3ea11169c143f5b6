// Windows shows no environments and has no groups, but an orphan keeps its parent's pid. Only PowerShell tells when a
// process was created. It takes half a second to start and may be forbidden, so it is asked as seldom as possible.
import { outputOf, outputOfSync, type Query } from './query';
import { NO_ANSWER, type ProcessTable, type Rows } from './row';

/** Prints pid, parent and creation time in epoch milliseconds, with only the types that Constrained Language Mode allows. */
export const TABLE_SCRIPT = `$epoch = [datetime]'1970-01-01'
Get-CimInstance Win32_Process -Property ProcessId,ParentProcessId,CreationDate | Where-Object CreationDate | ForEach-Object {
  '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, [long]($_.CreationDate.ToUniversalTime() - $epoch).TotalMilliseconds }`;

const QUERY: Query = [
  `${process.env.SystemRoot}\\System32\\WindowsPowerShell\\v1.0\\powershell.exe`,
  ['-NoProfile', '-NonInteractive', '-EncodedCommand', Buffer.from(TABLE_SCRIPT, 'utf16le').toString('base64')],
];

/** Node's clock and the system's differ by a few ticks. */
const CLOCK_SLACK_MS = 100;

/** An answer that lacks the caller itself is not the whole table. */
function rowsIn(text: string, since: number): Rows {
  const rows = [...text.matchAll(/^(\d+) (\d+) (\d+)/gm)].map(([, pid, parent, started = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    started,
  }));
  const starts = new Map(rows.map((row) => [row.pid, Number(row.started)]));
  if (!starts.has(process.pid)) return NO_ANSWER;
  return rows
    .filter((row) => Number(row.started) >= since - CLOCK_SLACK_MS)
    .map((row) => {
      // A "parent" that is younger than its child only has the pid of the real one.
      const parent = (starts.get(row.parent) ?? 0) > Number(row.started) ? 0 : row.parent;
      return { ...row, parent, group: parent };
    });
}

export const windows: ProcessTable = {
  trustMs: 30_000,
  showsTags: false,
  // Any moment at which the process had its pid will do, since the pid's next owner is created later.
  startOf: () => String(Date.now()),
  aliveAt: Number,
  isSame: (row, started) => Number(row.started) <= Number(started) + CLOCK_SLACK_MS,
  lookUp: () => rowsIn(outputOfSync(QUERY), 0),
  list: async (since) => rowsIn(await outputOf(QUERY), since),
};
