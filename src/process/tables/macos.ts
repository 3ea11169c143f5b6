import { TAG } from '../environment';
import { outputOf, outputOfSync, type Query } from './query';
import { NO_ANSWER, type ProcessTable, type Rows } from './row';

const ROW = new RegExp(String.raw`^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w.{23})(?:.* ${TAG}=(\S*))?`, 'gm');

const ps = (...selection: string[]): Query => [
  '/bin/ps',
  [...selection, '-ww', '-o', 'pid=,ppid=,pgid=,stat=,lstart=,command='],
];

/** Every query includes the caller, so an answer without rows is no answer. */
function rowsIn(text: string): Rows {
  const rows = [...text.matchAll(ROW)].map(([, pid, parent, group, started = '', tag]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    started,
    tag,
  }));
  return rows.length > 0 ? rows : NO_ANSWER;
}

const lookUp = (pid: number) => rowsIn(outputOfSync(ps('-p', `${pid},${process.pid}`)));

export const macOS: ProcessTable = {
  trustMs: 2000,
  showsTags: true,
  startOf(pid) {
    const rows = lookUp(pid);
    if (rows === NO_ANSWER) throw new Error('/bin/ps gave no answer.');
    return rows.find((row) => row.pid === pid)?.started;
  },
  isSame: (row, started) => row.started === started,
  lookUp,
  // `-E` prints each environment after its command.
  list: async () => rowsIn(await outputOf(ps('-x', '-E'))),
};
