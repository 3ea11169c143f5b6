import fs from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import { namesIn, readText } from '../../store/files';
import { orElse } from '../../workflow/errors';

/** Folders that hold no part of a project with checks of its own. */
const NOT_A_PART =
  /^(\..*|node_modules|vendor|venv|env|target|build|dist|src|docs?|examples?|samples?|tests?|fixtures|testdata|templates?|third_party)$/;

/** A look at the few files by which a project says how it is checked. */
export class ProjectFiles {
  constructor(readonly root: string) {}

  has(...names: string[]): boolean {
    return names.some((name) => fs.existsSync(path.join(this.root, name)));
  }

  /** The text of these files, one after another. Those that are missing or unreadable add nothing. */
  read(...names: string[]): string {
    return names.map((name) => orElse(() => readText(path.join(this.root, name)), undefined) ?? '').join('\n');
  }

  namesIn(folder: string): string[] {
    return orElse(() => namesIn(path.join(this.root, folder)), []).sort();
  }

  /** The root, as `''`, and the folders that may hold a package or a module, nearest first. */
  folders(depth: number): string[] {
    const ignored = ignore().add(this.read('.gitignore'));
    const found = [''];
    for (const folder of found) {
      if (folder !== '' && folder.split('/').length >= depth) break;
      const entries = orElse(() => fs.readdirSync(path.join(this.root, folder), { withFileTypes: true }), []);
      const inside = entries.filter((entry) => entry.isDirectory() && !NOT_A_PART.test(entry.name));
      const names = inside.map(({ name }) => path.posix.join(folder, name));
      found.push(...names.filter((name) => !ignored.ignores(`${name}/`)).sort());
    }
    return found;
  }
}
