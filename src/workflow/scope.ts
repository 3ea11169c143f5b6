import picomatch from 'picomatch/posix';

/** Files, folders or globs, relative to the project and normalised. `.` is the whole project. */
export type Scope = readonly string[];

export function normaliseScopeEntry(typed: string): string {
  const segments = typed.trim().normalize('NFC').split(/[\\/]/);
  return segments.filter((segment) => segment !== '' && segment !== '.').join('/') || '.';
}

/** Why a typed entry cannot be part of a scope, if it cannot. */
export function scopeEntryProblem(typed: string): string | undefined {
  const entry = typed.trim();
  if (entry === '' || entry.includes('\0')) return 'is not a path';
  if (/^([\\/]|[A-Za-z]:|~([\\/]|$))/.test(entry)) return 'is absolute; write it relative to the project';
  if (entry.split(/[\\/{},]/).includes('..')) return 'leads above the project; write it without ".."';
  if (entry.startsWith('!')) return 'is an exclusion; list what the unit may change instead';
  if (/^\.git(\/|$)/i.test(normaliseScopeEntry(entry))) return 'is version control data, which no unit may change';
  return undefined;
}

const GLOB = /[*?[{]/;
const fold = (path: string, foldCase: boolean) => (foldCase ? path.toLowerCase() : path).normalize('NFC');
const globMatcher = (glob: string | string[]) => picomatch(glob, { dot: true, nonegate: true });

/** The part of an entry before its first wildcard: all that it matches lies at or under this path ('' is the root). */
export function scopeRoot(entry: string): string {
  const segments = entry === '.' ? [] : entry.split('/');
  const wild = segments.findIndex((segment) => GLOB.test(segment));
  return (wild < 0 ? segments : segments.slice(0, wild)).join('/');
}

/** Tells whether a `/`-separated project path is in a scope. `app/[id]` matches as a name as well as a glob. */
export function scopeMatcher(scope: Scope, foldCase = false): (path: string) => boolean {
  if (scope.includes('.')) return () => true;
  const entries = scope.map((entry) => fold(entry, foldCase));
  const globs = entries.filter((entry) => GLOB.test(entry));
  const matchesGlob = globs.length > 0 ? globMatcher(globs.flatMap((glob) => [glob, `${glob}/**`])) : () => false;
  return (typed) => {
    const path = fold(typed, foldCase);
    return entries.some((entry) => path === entry || path.startsWith(`${entry}/`)) || matchesGlob(path);
  };
}

/** Whether some path could be in both scopes. Where two globs leave that open, the answer is yes. */
export function scopesOverlap(a: Scope, b: Scope, foldCase = false): boolean {
  return a.some((left) => b.some((right) => entriesOverlap(fold(left, foldCase), fold(right, foldCase))));
}

function entriesOverlap(a: string, b: string): boolean {
  if (a === '.' || b === '.') return true;
  const others = b.split('/');
  for (const [depth, segment] of a.split('/').entries()) {
    const other = others[depth];
    if (other === undefined || spansFolders(segment) || spansFolders(other)) return true;
    if (!segmentsOverlap(segment, other)) return false;
  }
  return true;
}

const spansFolders = (segment: string) => segment.includes('**') || /\{[^}]*$/.test(segment);

function segmentsOverlap(a: string, b: string): boolean {
  if (a === b) return true;
  if (!GLOB.test(a)) return GLOB.test(b) && globMatcher(b)(a);
  if (!GLOB.test(b)) return globMatcher(a)(b);
  const [left, right] = [fixedEnds(a), fixedEnds(b)];
  return (
    (left.start.startsWith(right.start) || right.start.startsWith(left.start)) &&
    (left.end.endsWith(right.end) || right.end.endsWith(left.end))
  );
}

function fixedEnds(glob: string) {
  const parts = glob.split(/[*?[\]{}()]/);
  return { start: parts[0] ?? '', end: parts.at(-1) ?? '' };
}
