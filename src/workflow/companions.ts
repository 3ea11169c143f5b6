// Files that a tool writes when a file in the scope changes. Nobody lists them, and the work is not whole without them.
import type { Scope } from './scope';

const LOCK_FILES: [manifests: string[], locks: string[]][] = [
  [
    ['package.json'],
    ['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock', 'bun.lockb'],
  ],
  [['pnpm-workspace.yaml'], ['pnpm-lock.yaml']],
  [['deno.json', 'deno.jsonc'], ['deno.lock']],
  [['pyproject.toml'], ['uv.lock', 'poetry.lock', 'pdm.lock', 'pylock.toml']],
  [['Pipfile'], ['Pipfile.lock']],
  [['requirements.in'], ['requirements.txt']],
  [['Cargo.toml'], ['Cargo.lock']],
  [
    ['go.mod', 'go.work'],
    ['go.sum', 'go.work.sum'],
  ],
  [['Gemfile'], ['Gemfile.lock']],
  [['composer.json'], ['composer.lock']],
  [['mix.exs'], ['mix.lock']],
  [['pubspec.yaml'], ['pubspec.lock']],
  [['Package.swift'], ['Package.resolved']],
  [['Podfile'], ['Podfile.lock']],
  [['build.gradle', 'build.gradle.kts'], ['gradle.lockfile']],
  [['flake.nix'], ['flake.lock']],
];

/** Each pattern matches a snapshot's path, and its replacement gives the test that writes it. */
const SNAPSHOTS: [snapshot: RegExp, test: string][] = [
  // Jest, Vitest and Bun; node:test; Playwright.
  [/(^|\/)__snapshots__\/([^/]+)\.snap$/, '$1$2'],
  [/\.snapshot$/, ''],
  [/(\.[cm]?[jt]sx?)-snapshots\/.+$/, '$1'],
  // syrupy; go-snaps; insta, whose names start with the test's module; swift-snapshot-testing; Verify.
  [/(^|\/)__snapshots__\/([^/]+?)(\.ambr|\/.+)$/, '$1$2.py'],
  [/(^|\/)__snapshots__\/([^/]+)\.snap$/, '$1$2.go'],
  [/(^|\/)snapshots\/(?:[^/]+?__)?([^/]+?)__(?:tests?__)?(?:(?!__)[^/])+\.snap$/, '$1$2.rs'],
  [/(^|\/)__Snapshots__\/([^/]+)\/.+$/, '$1$2.swift'],
  [/(^|\/)([^/.]+)\.[^/]*verified\.\w+$/, '$1$2.cs'],
];

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);

/**
 * Widens a scope's matcher to the lock file beside a manifest, and to the snapshots of a test. A workspace keeps one
 * lock file at its root, which goes with any manifest below it that is among the `changed` paths.
 */
export function withCompanions(inScope: (path: string) => boolean, changed: string[]): (path: string) => boolean {
  const isLock = (path: string) => {
    const manifests = LOCK_FILES.flatMap(([names, locks]) => (locks.includes(nameOf(path)) ? names : []));
    const isMember = (other: string) => manifests.includes(nameOf(other)) && other.startsWith(folderOf(path));
    const beside = manifests.map((name) => folderOf(path) + name);
    return manifests.length > 0 && [...beside, ...changed.filter(isMember)].some(inScope);
  };
  const isSnapshot = (path: string) =>
    SNAPSHOTS.some(([snapshot, test]) => snapshot.test(path) && inScope(path.replace(snapshot, test)));
  return (path) => inScope(path) || isLock(path) || isSnapshot(path);
}

/** A scope with the lock files that its manifests may change, so that two units do not rewrite one at once. */
export function withLockFiles(scope: Scope): Scope {
  return scope.flatMap((entry) => {
    const locks = LOCK_FILES.flatMap(([manifests, names]) => (manifests.includes(nameOf(entry)) ? names : []));
    return [entry, ...locks.flatMap((lock) => [folderOf(entry) + lock, lock])];
  });
}
