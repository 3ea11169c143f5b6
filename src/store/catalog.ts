import fs from 'node:fs';
import path from 'node:path';
import { Refusal, messageOf } from '../workflow/errors';
import type { Workflow } from '../workflow/state';
import { fileStamp, namesIn, readText } from './files';
import type { Store } from './store';

export type CatalogEntry = { file: string; workflow: Workflow } | { file: string; error: string };

// Agent Coordinator writes at most 4 MiB.
const MAX_DOCUMENT_BYTES = 16 << 20;

export function coordinatorDocuments({ coordinatorFolder }: Store): string[] {
  const names = namesIn(coordinatorFolder).filter((name) => name.endsWith('.json') && !name.startsWith('.'));
  return names.map((name) => path.join(coordinatorFolder, name));
}

/** Every workflow that can be shown: Baton's own, and Agent Coordinator's. Unchanged files are not read again. */
export class Catalog {
  private readonly documents = new Map<string, { stamp?: string; workflow: Workflow }>();

  constructor(
    private readonly store: Store,
    /** Without it, only Baton's own workflows are in the catalog. */
    private readonly readDocument?: (text: string, file: string) => Workflow,
  ) {}

  files(): string[] {
    const journals = this.store.ids().map((id) => this.store.journalFile(id));
    return this.readDocument ? [...journals, ...coordinatorDocuments(this.store)] : journals;
  }

  read(file: string): CatalogEntry {
    try {
      const { name, ext } = path.parse(file);
      return { file, workflow: ext === '.jsonl' ? this.store.journal(name).read() : this.document(file) };
    } catch (error) {
      return { file, error: messageOf(error) };
    }
  }

  entries(): CatalogEntry[] {
    return this.files().map((file) => this.read(file));
  }

  /** Those that can be read, the newest first. */
  workflows(): Workflow[] {
    return this.entries()
      .flatMap((entry) => ('workflow' in entry ? entry.workflow : []))
      .sort((a, b) => b.createdAt - a.createdAt);
  }

  /** A workflow of either source. */
  workflow(id: string): Workflow {
    if (this.store.has(id)) return this.store.journal(id).read();
    const documents = this.files().filter((file) => file.endsWith('.json'));
    const named = documents.find((file) => path.parse(file).name === id);
    if (named) return this.document(named);
    for (const file of documents) {
      const entry = this.read(file);
      if ('workflow' in entry && entry.workflow.id === id) return entry.workflow;
    }
    // Throws, with the nearest id as a suggestion.
    return this.store.journal(id).read();
  }

  private document(file: string): Workflow {
    if (!this.readDocument) throw new Refusal(`${file} is not a Baton workflow.`);
    if (fs.statSync(file).size > MAX_DOCUMENT_BYTES)
      throw new Refusal(`${file} is too large to be an Agent Coordinator document.`);
    const stamp = fileStamp(file);
    const known = this.documents.get(file);
    if (known && known.stamp === stamp) return known.workflow;
    const workflow = this.readDocument(readText(file) ?? '', file);
    this.documents.set(file, { stamp, workflow });
    return workflow;
  }
}
