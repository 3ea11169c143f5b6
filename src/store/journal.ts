import fs from 'node:fs';
import { Refusal, messageOf } from '../workflow/errors';
import type { Change, WorkflowEvent } from '../workflow/events';
import { applyChange } from '../workflow/fold/workflow';
import type { Workflow } from '../workflow/state';
import { JOURNAL_FORMAT, NewerFormat, decodeLine, encodeLine } from './journal-line';
import { withLock } from './lock';

/** Guards for a change. */
export interface Expectation {
  /** Refuse the change unless the workflow is still at this revision. */
  revision?: number;
  /** A change with an id seen before is not applied again. */
  mutation?: string;
}

/** Is given the workflow with the change applied. */
export type Listener = (change: Change, workflow: Workflow) => void;

type Decide = (workflow: Workflow) => WorkflowEvent[];

const NEWLINE = 10;

/** A workflow's append-only file of changes, one a line. Readers take no lock and read only new bytes. */
export class Journal {
  private workflow?: Workflow;
  private offset = 0;
  private inode = 0;
  private reported = 0;
  private readonly listeners = new Set<Listener>();

  constructor(
    readonly file: string,
    private readonly lock: string,
  ) {}

  /** Reports each change that this reader has yet to see, once, as it reads or writes it. Returns how to stop that. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** The workflow as of now. The object is brought up to date in place, unless the file has been replaced. */
  read(): Workflow {
    const { size, ino } = fs.statSync(this.file);
    if (ino !== this.inode || size < this.offset) this.forget(ino);
    if (size > this.offset)
      this.fold(this.readFrom(this.offset, size), (change, workflow) => this.report(change, workflow));
    if (!this.workflow) throw new Refusal(`${this.file} holds no complete line. It was left as it is.`);
    return this.workflow;
  }

  /** Appends, as one change, the events that `decide` derives from the latest state. Flushed before it resolves. */
  change(decide: Decide, expected: Expectation = {}): Promise<Workflow> {
    return withLock(this.lock, () => this.write(decide, expected));
  }

  /** Like `change`, and calls `then` once that is saved, before any other change can be made. */
  changeThen(decide: Decide, then: () => void): Promise<Workflow> {
    return withLock(this.lock, () => {
      const workflow = this.write(decide);
      then();
      return workflow;
    });
  }

  record(...events: WorkflowEvent[]): Promise<Workflow> {
    return this.change(() => events);
  }

  private write(decide: Decide, expected: Expectation = {}): Workflow {
    const workflow = this.read();
    if (expected.mutation !== undefined && workflow.mutations.has(expected.mutation)) return workflow;
    if (expected.revision !== undefined && expected.revision !== workflow.revision) {
      throw new Refusal(
        `Workflow ${workflow.id} has changed: it is at revision ${workflow.revision}, not ${expected.revision}.`,
      );
    }
    const events = decide(workflow);
    if (events.length === 0) return workflow;
    const change = { revision: workflow.revision + 1, at: Date.now(), mutation: expected.mutation, events };
    this.append(Buffer.from(encodeLine(change)));
    this.report(change, workflow);
    return workflow;
  }

  private append(line: Buffer): void {
    const start = this.offset;
    const descriptor = fs.openSync(this.file, 'r+');
    try {
      // Folding first keeps a change that cannot be replayed out of the file.
      this.fold(line);
      // Whatever follows the last whole line was left by a writer that died, and was never acknowledged.
      if (fs.fstatSync(descriptor).size > start) fs.ftruncateSync(descriptor, start);
      for (let done = 0; done < line.length;) done += fs.writeSync(descriptor, line, done, undefined, start + done);
      fs.fdatasyncSync(descriptor);
    } catch (error) {
      this.forget(0);
      fs.ftruncateSync(descriptor, start);
      throw new Refusal(`The change was not saved in ${this.file}: ${messageOf(error)}`);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  private report(change: Change, workflow: Workflow): void {
    // After an error the file is read again from its start.
    if (change.revision <= this.reported) return;
    this.reported = change.revision;
    for (const listener of this.listeners) listener(change, workflow);
  }

  private fold(bytes: Buffer, onChange?: Listener): void {
    for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const revision = (this.workflow?.revision ?? 0) + 1;
      let change: Change;
      try {
        change = decodeLine(bytes.toString('utf8', start, end), this.workflow);
        if (change.revision !== revision)
          throw new Error(`it holds revision ${change.revision}, so a line is missing or repeated`);
        this.workflow = applyChange(this.workflow, change);
      } catch (error) {
        this.forget(0);
        throw this.unreadable(revision, error);
      }
      this.offset += end + 1 - start;
      onChange?.(change, this.workflow);
    }
  }

  private unreadable(line: number, error: unknown): Refusal {
    return new Refusal(
      error instanceof NewerFormat
        ? `${this.file} has journal format ${error.message}; this Baton reads up to ${JOURNAL_FORMAT}. Update Baton.`
        : `${this.file} is damaged at line ${line}: ${messageOf(error)}. It was left as it is.`,
    );
  }

  private readFrom(start: number, end: number): Buffer {
    const bytes = Buffer.allocUnsafe(end - start);
    const descriptor = fs.openSync(this.file, 'r');
    try {
      return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, start));
    } finally {
      fs.closeSync(descriptor);
    }
  }

  private forget(inode: number): void {
    this.workflow = undefined;
    this.offset = 0;
    this.inode = inode;
  }
}
