import * as vscode from 'vscode';
import type { LineComment } from '../../workflow/follow-ups';
import { Owner } from '../lifetime';

const KEY = 'draftComments';

/** A comment that has not been sent. */
export interface Draft extends LineComment {
  key: string;
  workflow: string;
  /** The unit whose work it is about, where that has not landed. */
  unit?: string;
}

/** Comments wait here, also across a reload, until the user sends them together. */
export class Drafts extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;

  constructor(private readonly memory: vscode.Memento) {
    super();
  }

  get all(): Draft[] {
    return this.memory.get(KEY, []);
  }

  add(draft: Omit<Draft, 'key'>): Promise<void> {
    return this.save([...this.all, { ...draft, key: crypto.randomUUID() }]);
  }

  remove(keys: string[]): Promise<void> {
    return this.save(this.all.filter(({ key }) => !keys.includes(key)));
  }

  private async save(drafts: Draft[]): Promise<void> {
    await this.memory.update(KEY, drafts);
    this.changed.fire();
  }
}
