import fs from 'node:fs';
import path from 'node:path';
import { decodeLine, encodeLine } from '../../src/store/journal-line';

/** Stores a project's workflow again under this many new ids. */
export function copyWorkflow(project, copies) {
  const changes = fs.readFileSync(project.journal, 'utf8').trimEnd().split('\n').map(decodeLine);
  for (let copy = 0; copy < copies; copy++) {
    const id = `c${1000 + copy}`;
    changes[0].events[0].id = id;
    fs.writeFileSync(path.join(path.dirname(project.journal), `${id}.jsonl`), changes.map(encodeLine).join(''));
  }
}
