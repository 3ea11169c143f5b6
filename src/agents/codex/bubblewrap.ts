import fs from 'node:fs';
import path from 'node:path';
import { namesIn } from '../../store/files';

/** The bubblewrap that Codex carries on Linux, for each way in which Codex is installed. */
export function codexBubblewraps(program: string): string[] {
  const bin = path.dirname(fs.realpathSync(program));
  const root = path.dirname(bin);
  // npm puts the platform's package inside Codex's own, or beside it.
  const platformPackage = `codex-linux-${process.arch}`;
  const vendors = [path.join(root, 'node_modules', '@openai'), path.dirname(root)].map((scope) =>
    path.join(scope, platformPackage, 'vendor'),
  );
  const fromNpm = vendors.flatMap((vendor) => namesIn(vendor).map((target) => path.join(vendor, target)));
  return [bin, root, ...fromNpm]
    .map((folder) => path.join(folder, 'codex-resources', 'bwrap'))
    .filter((file) => fs.existsSync(file));
}
