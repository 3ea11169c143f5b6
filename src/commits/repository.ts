import fs from 'node:fs';
import path from 'node:path';
import { runGit, type GitCall } from '../process/git';
import { Refusal } from '../workflow/errors';
import { clipStart } from '../workflow/words';

/** A file as a tree or the index has it. */
export interface Entry {
  mode: string;
  oid: string;
}

/** Paths here are relative to the repository's top folder. Null is "absent". */
export interface EntryChange {
  path: string;
  from: Entry | null;
  to: Entry | null;
}

export const MODES = { file: '100644', executable: '100755', link: '120000' } as const;
const NO_MODE = '000000';

/** A file in Git's own folder that shows an operation to be under way. A commit now would become part of it. */
const OPERATIONS = {
  MERGE_HEAD: 'A merge',
  CHERRY_PICK_HEAD: 'A cherry-pick',
  REVERT_HEAD: 'A revert',
  'rebase-merge': 'A rebase',
  'rebase-apply': 'A rebase',
};

/** The Git repository that holds a project, with one index. */
export class Repository {
  private constructor(
    readonly top: string,
    /** The project's place in it: empty, or ending in `/`. */
    readonly prefix: string,
    private readonly call: GitCall,
  ) {}

  static async holding(folder: string, { env, signal }: Pick<GitCall, 'env' | 'signal'>): Promise<Repository> {
    const found = await runGit(['rev-parse', '--show-toplevel', '--show-prefix'], { folder, env, signal });
    if (found.exitCode !== 0) throw new Refusal(`Git finds no repository to use at ${folder}: ${found.stderr.trim()}`);
    const [top = '', prefix = ''] = found.stdout.toString().split('\n');
    return new Repository(top, prefix, { folder: top, env, signal });
  }

  withIndex(file: string): Repository {
    return new Repository(this.top, this.prefix, { ...this.call, env: { ...this.call.env, GIT_INDEX_FILE: file } });
  }

  /** For steps that must not be left half done, whatever the user cancels. */
  uninterrupted(): Repository {
    return new Repository(this.top, this.prefix, { ...this.call, signal: undefined });
  }

  /** A failure is refused in Git's own words, or a hook's. */
  async bytes(args: string[], input?: GitCall['input']): Promise<Buffer> {
    const { exitCode, stdout, stderr } = await runGit(args, { ...this.call, input });
    if (exitCode === 0) return stdout;
    throw new Refusal(`git ${args[0]} failed:\n${clipStart((stderr || stdout.toString()).trim(), 4000)}`);
  }

  async text(args: string[], input?: GitCall['input']): Promise<string> {
    return (await this.bytes(args, input)).toString().trimEnd();
  }

  /** For a question to which Git says "none" by its exit code. */
  async textIfAny(args: string[], input?: GitCall['input']): Promise<string | undefined> {
    const { exitCode, stdout } = await runGit(args, { ...this.call, input });
    return exitCode === 0 ? stdout.toString().trimEnd() : undefined;
  }

  /** Undefined on a branch that has no commit yet. */
  head(): Promise<string | undefined> {
    return this.textIfAny(['rev-parse', '--quiet', '--verify', 'HEAD']);
  }

  /** Undefined where HEAD is detached. */
  async branch(): Promise<string | undefined> {
    return (await this.text(['branch', '--show-current'])) || undefined;
  }

  /** What stands for HEAD before the first commit. */
  emptyTree(): Promise<string> {
    return this.text(['mktree'], '');
  }

  /** Where Git keeps a file of its own. A linked worktree has some of these to itself. */
  async ownFile(name: string): Promise<string> {
    return path.resolve(this.top, await this.text(['rev-parse', '--git-path', name]));
  }

  async requireNoOperation(): Promise<void> {
    const folder = await this.text(['rev-parse', '--absolute-git-dir']);
    for (const [file, operation] of Object.entries(OPERATIONS)) {
      if (fs.existsSync(path.join(folder, file)))
        throw new Refusal(`${operation} is under way in this repository. Finish or abort it first.`);
    }
    if (await this.text(['ls-files', '--unmerged']))
      throw new Refusal('This repository has files with unresolved conflicts. Resolve them first.');
  }

  async entriesOf(tree: string): Promise<Map<string, Entry>> {
    const records = fieldsOf(await this.text(['ls-tree', '-r', '-z', tree]));
    return new Map(
      records.map((record) => {
        const tab = record.indexOf('\t');
        const [mode = '', , oid = ''] = record.slice(0, tab).split(' ');
        return [record.slice(tab + 1), { mode, oid }];
      }),
    );
  }

  async changesBetween(from: string, to: string): Promise<EntryChange[]> {
    return parseRawDiff(await this.text(['diff-tree', '-r', '-z', from, to]));
  }

  /** How the index differs from a tree. A file that is only announced with `git add -N` is not staged. */
  async stagedOver(tree: string): Promise<EntryChange[]> {
    return parseRawDiff(await this.text(['diff-index', '--cached', '--ita-invisible-in-index', '-z', tree]));
  }

  /** The files whose content in the folder is not what the index has, new ones included. */
  async unstagedPaths(): Promise<Set<string>> {
    return new Set(fieldsOf(await this.text(['ls-files', '-z', '--modified', '--others', '--exclude-standard'])));
  }

  async ignoredAmong(paths: string[]): Promise<Set<string>> {
    // `./` keeps a name that starts with a colon from being read as a pattern.
    const input = paths.map((each) => `./${each}\0`).join('');
    const ignored = fieldsOf((await this.textIfAny(['check-ignore', '--stdin', '-z'], input)) ?? '');
    return new Set(ignored.map((each) => each.slice('./'.length)));
  }

  /** Sets entries of the index. The folder's files are not read. */
  async stage(changes: EntryChange[]): Promise<void> {
    const records = changes.map(({ path: name, from, to }) => {
      // Mode 0 removes an entry, though Git still wants an object's name.
      const { mode, oid } = to ?? { ...from, mode: NO_MODE };
      return `${mode} ${oid}\t${name}\0`;
    });
    await this.bytes(['update-index', '-z', '--index-info'], records.join(''));
  }
}

const fieldsOf = (output: string) => output.split('\0').slice(0, -1);

/** Each change is two fields: `:MODE MODE OID OID STATUS`, then its path. */
function parseRawDiff(output: string): EntryChange[] {
  const entry = (mode = NO_MODE, oid = '') => (mode === NO_MODE ? null : { mode, oid });
  return Array.from(output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g), (fields) => ({
    path: fields[5] ?? '',
    from: entry(fields[1], fields[3]),
    to: entry(fields[2], fields[4]),
  }));
}
