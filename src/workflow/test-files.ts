const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|testdata|fixtures|e2e)(\/|$)/i;
const TEST_NAME = /(^|\/)(test[._-][^/]*|[^/]*[._-](test|spec)s?\.[^/]+)$/i;
const TEST_CLASS = /[a-z\d](Tests?|Spec)\.(java|kt|cs|swift|scala|php)$/;
const TEST_CONFIGURATION =
  /(^|\/)(conftest\.py|pytest\.ini|tox\.ini|\.mocharc\.\w+|\.rspec|phpunit\.xml[.\w]*|(jest|vitest|karma|playwright|cypress|ava)\.(conf|config|setup)\.\w+)$/;

/** Whether a path is, by the common conventions, a test or a test runner's configuration. */
export function isTestFile(path: string): boolean {
  return [TEST_FOLDER, TEST_NAME, TEST_CLASS, TEST_CONFIGURATION].some((pattern) => pattern.test(path));
}

/** Manifests say how tests run, and also what the code depends on, so they count as neither tests nor code. */
export function isManifest(path: string): boolean {
  return /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|pom\.xml|Makefile)$|[.-]lock(\.json|\.yaml)?$/.test(
    path,
  );
}
