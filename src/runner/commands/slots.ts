/** Lets only so many commands run at once. The others wait their turn, in order, before their clocks start. */
export class Slots {
  private taken = 0;
  private readonly waiting: (() => void)[] = [];

  async use<Value>(limit: number, work: () => Promise<Value>): Promise<Value> {
    if (this.taken < limit) this.taken++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.taken--;
    }
  }
}
