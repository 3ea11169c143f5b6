const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|testdata|fixtures|e2e)(\/|$)/i;
const TEST_NAME = /(^|\/)(test[._-][^/]*|tests\.[^/]+|[^/]*[._-](test|spec)s?\.[^/]+)$/i;
const TEST_CLASS = /[a-z\d](Tests?|Spec)\.(java|kt|cs|swift|scala|php)$/;
const TEST_CONFIGURATION =
  /(^|\/)(conftest\.py|pytest\.ini|tox\.ini|\.mocharc\.\w+|\.rspec|phpunit\.xml[.\w]*|(jest|vitest|karma|playwright|cypress|ava)\.(conf|config|setup)\.\w+)$/;

/** Whether a path is, by the common conventions, a test or a test runner's configuration. */
export function isTestFile(path: string): boolean {
  return [TEST_FOLDER, TEST_NAME, TEST_CLASS, TEST_CONFIGURATION].some((pattern) => pattern.test(path));
}

const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|requirements[\w.-]*\.txt|Cargo\.toml|go\.(mod|sum)|pom\.xml|build\.gradle(\.kts)?|Gemfile|Makefile|CMakeLists\.txt)$/;
const LOCK_FILE = /[.-]lock(\.json|\.yaml)?$/;

/** Manifests say how tests run, and also what the code depends on, so they count as neither tests nor code. */
export const isManifest = (path: string) => MANIFEST.test(path) || LOCK_FILE.test(path);
