import { scopeMatcher, type Scope } from '../../workflow/scope';
import { isGitData } from '../disk/paths';
import type { IgnoredAt } from './rules';

/** Tells which files belong to a scope. An ignored one does only if an entry names it, or its ignored folder. */
export class ScopeFilter {
  private readonly matches: (path: string) => boolean;
  private readonly matchersByName = new Map<string, ((path: string) => boolean) | null>();

  constructor(
    private readonly scope: Scope,
    private readonly foldCase: boolean,
  ) {
    this.matches = scopeMatcher(scope, foldCase);
  }

  holds(path: string, ignored: IgnoredAt): boolean {
    return ignored ? (this.namingMatcher(path, ignored)?.(path) ?? false) : this.matches(path) && !isGitData(path);
  }

  /** Whether the scope would hold a path if it were not ignored. */
  covers(path: string): boolean {
    return this.holds(path, 0);
  }

  /** Whether an ignored folder may have files that the scope holds. */
  reaches(path: string, ignored: IgnoredAt): boolean {
    return this.namingMatcher(path, ignored) !== null;
  }

  private namingMatcher(path: string, ignored: IgnoredAt) {
    if (isGitData(path)) return null;
    const name = this.fold(path.split('/')[ignored - 1] ?? '');
    const key = `${ignored}/${name}`;
    let matcher = this.matchersByName.get(key);
    if (matcher === undefined) {
      const naming = this.scope.filter((entry) => {
        const segments = this.fold(entry).split('/');
        const anyDepth = segments.indexOf('**');
        return segments[ignored - 1] === name || (anyDepth >= 0 && segments.includes(name, anyDepth));
      });
      matcher = naming.length > 0 && name !== '__pycache__' ? scopeMatcher(naming, this.foldCase) : null;
      this.matchersByName.set(key, matcher);
    }
    return matcher;
  }

  private fold(text: string): string {
    return (this.foldCase ? text.toLowerCase() : text).normalize('NFC');
  }
}
