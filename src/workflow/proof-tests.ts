// Which tests a unit's proof runs, as far as its words and the unit's files tell.
import { kindOfFile } from './file-kinds';
import type { UnitSpec } from './plan';
import { normaliseScopeEntry, scopeMatcher, scopesOverlap } from './scope';
import type { UnitState, Workflow } from './state';

const isTests = (path: string) => kindOfFile(path) === 'tests';

/** The test files, folders and globs in a proof's command. A bare word, such as the `test` of `npm test`, is none. */
function namedTests({ proof }: UnitSpec): string[] {
  const words = proof?.positive?.split(/::\S*|[\s"'=;&|()<>]+/) ?? [];
  const paths = words.filter((word) => /[\\/]|\.\w{1,4}$/.test(word));
  return paths.map(normaliseScopeEntry).filter(isTests);
}

/** Whether the unit's agent could add a test that its proof runs. `changed` are the paths that it has changed. */
export function mayWriteItsTests(spec: UnitSpec, changed: string[]): boolean {
  const named = namedTests(spec);
  if (named.length > 0) return scopesOverlap(spec.scope, named);
  // Rust's tests lie in the file that they test, and Go's beside it.
  const inScope = scopeMatcher(spec.scope);
  const holdsItsTests = (path: string) =>
    path.endsWith('.rs') || (path.endsWith('.go') && inScope(path.replace(/\.go$/, '_test.go')));
  return spec.scope.includes('.') || [...spec.scope, ...changed].some(isTests) || changed.some(holdsItsTests);
}

/** Tests that a later unit has weakened. */
export interface Weakening {
  unit: string;
  paths: string[];
}

/** Gives, for any done unit, the later landings that weakened tests which its proof may rest on. */
export function weakeningsIn(workflow: Workflow): (unit: UnitState) => Weakening[] {
  const all = [...workflow.units.values()].flatMap(({ spec, landed }) =>
    landed.flatMap(({ weakenedTests: paths, revision }) => (paths ? [{ unit: spec.unit, paths, revision }] : [])),
  );
  return ({ spec, landed }) => {
    const landedAt = landed.at(-1)?.revision ?? Infinity;
    const later = all.filter(({ revision }) => revision > landedAt);
    if (later.length === 0) return [];
    const named = namedTests(spec);
    const own = [...named, ...landed.flatMap(({ files }) => files)];
    // A proof that names no tests, of a unit that wrote none, may run any.
    const restsOn = own.some(isTests) ? scopeMatcher(own) : () => true;
    return later
      .map(({ unit, paths }) => ({ unit, paths: paths.filter(restsOn) }))
      .filter(({ paths }) => paths.length > 0);
  };
}
