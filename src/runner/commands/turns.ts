/** Lets proofs run side by side, and lets one run with no other, since tests share ports and temporary files. */
export class Turns {
  private readonly running = new Set<Promise<unknown>>();
  private started = 0;
  private solo?: Promise<unknown>;

  /** `crowded` says that another proof ran at some time during this one. */
  async shared<Value>(work: () => Promise<Value>): Promise<{ value: Value; crowded: boolean }> {
    while (this.solo) await this.solo;
    const joinedOthers = this.running.size > 0;
    const mine = ++this.started;
    const task = work();
    this.running.add(task);
    try {
      return { value: await task, crowded: joinedOthers || this.started > mine };
    } finally {
      this.running.delete(task);
    }
  }

  async alone<Value>(work: () => Promise<Value>): Promise<Value> {
    while (this.solo) await this.solo;
    const task = Promise.allSettled(this.running).then(work);
    const open = () => (this.solo = undefined);
    this.solo = task.then(open, open);
    return task;
  }
}
