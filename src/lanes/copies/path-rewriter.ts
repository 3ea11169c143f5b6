import escape from 'escape-string-regexp';
import fs from 'node:fs';
import os from 'node:os';
import nodePath from 'node:path';
import { pathToFileURL } from 'node:url';
import { orElse } from '../../workflow/errors';
import { pathWithin, resolveExisting } from '../disk/paths';

/** What stands before a path in `file:///app`, `sqlite:////app` or `file://localhost/app`. */
const IN_URL = String.raw`(?<=[A-Za-z\d]:(?:///?|//localhost/?))`;
/** Before a path: no part of a longer path or name, though a compiler flag or a URL's start may touch it. */
const STARTS = String.raw`(?:(?<![\w.~@*/\\)}\]\x80-\xff-])|(?<=(?:^|[\s"'=,;])-[A-Za-z]{1,12})|${IN_URL})`;
const ENDS = String.raw`(?![\w+@~\x80-\xff-]|\.\w)`;
const ANY_PATH = new RegExp(String.raw`${STARTS}(?:/[\w.@+~\x80-\xff-]+)+`, 'g');

// Text is handled as Latin-1, in which any bytes survive.
const asBytes = (text: string) => Buffer.from(text).toString('latin1');
const fromBytes = (text: string) => Buffer.from(text, 'latin1').toString();

/** The ways to write a path: as typed, with forward slashes, escaped in a string or in JSON, and in a URL. */
const FORMS: ((folder: string) => string)[] = [
  (folder) => folder,
  (folder) => folder.replaceAll('\\', '/'),
  (folder) => folder.replaceAll('\\', '\\\\'),
  (folder) => folder.replaceAll('/', '\\/'),
  (folder) => folder.replaceAll(' ', '\\ '),
  (folder) => pathToFileURL(folder).pathname,
  encodeURIComponent,
];

/** Each spelling of `from`, with the same spelling of `to`. */
function spellingPairs(from: string, to: string): [string, string][] {
  const otherDriveCase = from.replace(/^[a-z](?=:)/i, (drive) => String.fromCharCode(drive.charCodeAt(0) ^ 32));
  const pairs = [from, otherDriveCase].flatMap((name) => FORMS.map((form): [string, string] => [form(name), form(to)]));
  const inHome = pathWithin(resolveExisting(os.homedir()), from);
  const homeNames = inHome ? ['~', '$HOME', '${HOME}'] : [];
  return [...pairs, ...homeNames.map((home): [string, string] => [`${home}/${inHome}`, to])];
}

/** Rewrites mentions of one folder as mentions of another. Binary content stays as it is: its offsets would break. */
export class PathRewriter {
  private readonly replacements = new Map<string, string>();
  private readonly needles: Buffer[];
  private readonly anywhere: RegExp;
  private readonly inUrls: RegExp;
  private readonly realPaths = new Map<string, string | undefined>();

  /** `kept` is a folder inside `from` that has no counterpart in `to`. */
  constructor(
    private readonly from: string,
    private readonly to: string,
    private readonly kept?: string,
  ) {
    const pairs = [...(kept ? FORMS.map((form) => [form(kept), form(kept)]) : []), ...spellingPairs(from, to)];
    for (const [spelling = '', replacement = ''] of pairs) {
      if (!this.replacements.has(asBytes(spelling))) this.replacements.set(asBytes(spelling), asBytes(replacement));
    }
    const name = nodePath.basename(from);
    const names = [name, encodeURIComponent(name), name.replaceAll(' ', '\\ '), pathToFileURL(from).pathname];
    this.needles = names.filter((text, at) => at === 0 || !text.includes(name)).map((text) => Buffer.from(text));
    const spellings = `(?:${[...this.replacements.keys()].map(escape).join('|')})`;
    this.anywhere = new RegExp(`${STARTS}${spellings}${ENDS}`, 'g');
    this.inUrls = new RegExp(`${IN_URL}${spellings}${ENDS}`, 'g');
  }

  /** Rewrites every mention. */
  bytes(bytes: Buffer): Buffer {
    return this.mayMention(bytes) ? edit(bytes, (text) => this.replace(text, this.anywhere)) : bytes;
  }

  /**
   * Also finds paths that reach the folder through a link. That costs a look at the disk for each path, so it is done
   * only where the folder's name appears, or `always`, as for a file like `.env`.
   */
  bytesThroughLinks(bytes: Buffer, always: boolean): Buffer {
    if (!always && !this.mayMention(bytes)) return bytes;
    const rewrite = (text: string) =>
      this.replace(
        text.replace(ANY_PATH, (path) => this.withoutLink(path)),
        this.anywhere,
      );
    return edit(bytes, rewrite);
  }

  /** For source files, where `/app/users` may well be a route, and only a URL such as `file:///app` is sure. */
  urls(bytes: Buffer): Buffer {
    return this.mayMention(bytes) ? edit(bytes, (text) => this.replace(text, this.inUrls)) : bytes;
  }

  text(text: string): string {
    return this.bytes(Buffer.from(text)).toString();
  }

  /** Maps a whole absolute name, such as a link's target, also one that reaches the folder through another link. */
  file(file: string): string {
    if (!nodePath.isAbsolute(file)) return file;
    return this.moved(file) ?? this.moved(resolveExisting(file)) ?? file;
  }

  private mayMention(bytes: Buffer): boolean {
    return this.needles.some((needle) => bytes.includes(needle));
  }

  private replace(text: string, pattern: RegExp): string {
    return text.replace(pattern, (found) => this.replacements.get(found) ?? found);
  }

  /** Spells a path that enters the folder through a link with the folder's own name. */
  private withoutLink(path: string): string {
    let start = '';
    for (const name of path.split('/').slice(1)) {
      start += `/${name}`;
      if (!this.realPaths.has(start)) {
        const file = fromBytes(start);
        this.realPaths.set(start, fs.existsSync(file) ? orElse(() => fs.realpathSync.native(file), file) : undefined);
      }
      const real = this.realPaths.get(start);
      if (real === undefined) break;
      if (pathWithin(this.from, real) !== undefined) return asBytes(real) + path.slice(start.length);
    }
    return path;
  }

  private moved(file: string): string | undefined {
    if (this.kept !== undefined && pathWithin(this.kept, file) !== undefined) return undefined;
    const path = pathWithin(this.from, file);
    return path === undefined ? undefined : nodePath.join(this.to, path);
  }
}

/** Gives the same buffer back if nothing changes. */
function edit(bytes: Buffer, change: (text: string) => string): Buffer {
  if (bytes.includes(0)) return bytes;
  const text = bytes.toString('latin1');
  const changed = change(text);
  return changed === text ? bytes : Buffer.from(changed, 'latin1');
}
