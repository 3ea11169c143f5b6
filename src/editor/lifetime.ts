import type * as vscode from 'vscode';

/** Disposes of what it owns, in reverse order and once. */
export class Owner implements vscode.Disposable {
  private readonly owned: vscode.Disposable[] = [];

  protected own<Resource extends vscode.Disposable>(resource: Resource): Resource {
    this.owned.push(resource);
    return resource;
  }

  dispose(): void {
    while (this.owned.length > 0) this.owned.pop()?.dispose();
  }
}

/** Does its work at once when asked, then rests. What is asked during the work or the rest is served by one more run. */
export class Throttle implements vscode.Disposable {
  private state: 'idle' | 'busy' | 'asked again' | 'disposed' = 'idle';
  private rest?: NodeJS.Timeout;

  constructor(
    private readonly restMs: number,
    private readonly work: () => void | Promise<void>,
  ) {}

  ask(): void {
    if (this.state === 'idle') void this.run();
    else if (this.state === 'busy') this.state = 'asked again';
  }

  dispose(): void {
    this.state = 'disposed';
    clearTimeout(this.rest);
  }

  private async run(): Promise<void> {
    this.state = 'busy';
    try {
      // Lets the caller finish, so that all it asks for in one go is served together.
      await Promise.resolve();
      await this.work();
    } finally {
      this.rest = setTimeout(() => {
        if (this.state === 'asked again') void this.run();
        else if (this.state === 'busy') this.state = 'idle';
      }, this.restMs);
    }
  }
}
