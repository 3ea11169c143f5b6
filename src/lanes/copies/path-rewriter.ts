import nodePath from 'node:path';
import { pathToFileURL } from 'node:url';
import { pathWithin, resolveExisting } from '../disk/paths';

/** Before a path: no part of a longer path or name, though a compiler flag or `file://` may touch it. */
const STARTS = String.raw`(?:(?<![\w.~@*/\\)}\]\x80-\xff-])|(?<=(?:^|[\s"'=,;])-[A-Za-z]{1,12})|(?<=file:///?))`;
const ENDS = String.raw`(?![\w+@~\x80-\xff-]|\.\w)`;

const escape = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const asBytes = (text: string) => Buffer.from(text).toString('latin1');

/** As typed, with forward slashes, escaped in a string, and in a URL. Mostly these are all the same. */
function spellings(folder: string): string[] {
  const forms = [folder, folder.replaceAll('\\', '/'), folder.replaceAll('\\', '\\\\'), pathToFileURL(folder).pathname];
  return forms.map(asBytes);
}

/** Rewrites mentions of one folder as mentions of another. */
export class PathRewriter {
  private readonly replacements = new Map<string, string>();
  private readonly needles: Buffer[];
  private readonly pattern: RegExp;

  /** `kept` is a folder inside `from` that has no counterpart in `to`. */
  constructor(
    private readonly from: string,
    private readonly to: string,
    private readonly kept?: string,
  ) {
    const targets = spellings(to);
    for (const [index, spelling] of spellings(from).entries()) {
      if (!this.replacements.has(spelling)) this.replacements.set(spelling, targets[index] ?? spelling);
    }
    this.needles = [...this.replacements.keys()].map((spelling) => Buffer.from(spelling, 'latin1'));
    const known = [...(kept === undefined ? [] : spellings(kept)), ...this.replacements.keys()];
    this.pattern = new RegExp(`${STARTS}(?:${known.map(escape).join('|')})${ENDS}`, 'g');
  }

  /** Binary content is returned as it is, since its offsets would break. */
  bytes(bytes: Buffer): Buffer {
    if (!this.needles.some((needle) => bytes.includes(needle)) || bytes.includes(0)) return bytes;
    const text = bytes.toString('latin1').replace(this.pattern, (found) => this.replacements.get(found) ?? found);
    return Buffer.from(text, 'latin1');
  }

  text(text: string): string {
    return this.bytes(Buffer.from(text)).toString();
  }

  /** Maps a whole absolute name, such as a link's target, also one that reaches the folder through another link. */
  file(file: string): string {
    if (!nodePath.isAbsolute(file)) return file;
    return this.moved(file) ?? this.moved(resolveExisting(file)) ?? file;
  }

  private moved(file: string): string | undefined {
    if (this.kept !== undefined && pathWithin(this.kept, file) !== undefined) return undefined;
    const path = pathWithin(this.from, file);
    return path === undefined ? undefined : nodePath.join(this.to, path);
  }
}
