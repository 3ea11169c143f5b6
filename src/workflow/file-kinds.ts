import type { Scope } from './scope';
import { isManifest, isTestFile } from './test-files';

/** What a file is, going by its path. Data and settings count as code, since a program may depend on them. */
export type FileKind = 'code' | 'tests' | 'manifest' | 'documentation';

const DOCUMENT = /\.(md|mdx|markdown|rst|adoc|asciidoc|\{(mdx?|rst|adoc)(,(mdx?|rst|adoc))*\})$/i;
const NOTICE = /(^|\/)(README|CHANGELOG|CHANGES|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTING)(\.txt)?$/;
/** A folder of documentation, whole, or the text and pictures in it. */
const IN_DOCS = /(^|\/)(docs?|documentation)(\/\*\*(\/\*)?|\/\*|\/.*\.(txt|png|jpe?g|gif|svg|webp))?$/i;
/** `src/docs` is a feature about documents. */
const IN_SOURCE = /(^|\/)(src|lib|app|internal|pkg)\//;

export function kindOfFile(path: string): FileKind {
  // A test may read Markdown as its input, but `docs/test-plan.md` is no test.
  if (DOCUMENT.test(path)) return /(^|\/)(tests?|__tests__|testdata|fixtures)\//.test(path) ? 'tests' : 'documentation';
  if (NOTICE.test(path) || (IN_DOCS.test(path) && !IN_SOURCE.test(path))) return 'documentation';
  if (isTestFile(path)) return 'tests';
  return isManifest(path) ? 'manifest' : 'code';
}

/** What interpreters, compilers, linters and test runners keep for themselves, and write anew whenever they run. */
const TOOL_CACHES = [
  /(^|\/)(__pycache__|\.[\w-]*cache|\.hypothesis|\.turbo|\.gradle|\.nyc_output|coverage|htmlcov)\//,
  /(^|\/)(node_modules\/\.vite[\w-]*|\.next\/cache|\.nx|target\/(debug|release))\//,
  /(\.pyc|\.tsbuildinfo|(^|\/)\.([\w.-]*cache|coverage|rustc_info\.json|DS_Store))$/,
];

/** For a path that is ignored. */
export const isToolCache = (path: string) => TOOL_CACHES.some((pattern) => pattern.test(path));

export const isDocumentationScope = (scope: Scope) =>
  scope.length > 0 && scope.every((entry) => kindOfFile(entry) === 'documentation');
