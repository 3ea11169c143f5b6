import type { Entry } from './inventory';

let lastRollCall = 0;

/**
 * Which of an inventory's entries a walk has met. It marks the entries themselves, since a set of them would leave
 * megabytes of garbage after each walk. Where two walks overlap, the earlier also counts what the later has met, so
 * that neither takes a file for deleted.
 */
export class RollCall {
  count = 0;
  private readonly id = ++lastRollCall;

  mark(entry: Entry): void {
    entry.lastRollCall = Math.max(entry.lastRollCall ?? 0, this.id);
    this.count++;
  }

  has(entry: Entry): boolean {
    return (entry.lastRollCall ?? 0) >= this.id;
  }
}
