// The places that a task's words name. Better none than a wrong one: an analyst fills in what is missing.
import { normaliseScopeEntry, scopeEntryProblem } from '../../workflow/scope';

/** A code span, the target of a link, or a word. Braces may hold commas. */
const TOKEN =
  /`([^`]{1,300})`(?!\]\()|\[[^[\]]{0,300}\]\(([^\s()]{1,300})\)|((?:\{[^\s{}]{0,99}\}|[^\s`,;"'“”‘’|、，。：（）])+)/g;
const MAY_BE_PATH = /[./\\]|file\b/;
const PATH_CHARACTERS = /^[\p{L}\p{M}\p{N}_.@$+*,()[\]{}/-]+$/u;
const EXTENSION = /\.[a-z][a-z\d]{0,9}$/;
const SOURCE_FOLDER = /^(src|lib|app|apps|tests?|docs|packages|crates|internal|pkg|cmd|scripts)\/[^/]/;

const NOT_A_PLACE = [
  /^[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev|in)\//,
  // A package, an import alias or an environment variable.
  /^[@$]/,
  /(^|\/)path\/to\/|(^|\/)\.{3}(\/|$)|\{[^,}]*\}/,
  /(^|\/)(Node|Next|Nuxt|Vue|React|Express|Nest|Three|Chart|D3)\.js(\/|$)/,
  // A task cites these, and does not change them.
  /^(spec|plan|tasks|research|data-model|quickstart|requirements|design)\.md$|^contracts\//,
];
/** Names that lie at the top of a project. Any other name without a folder could be anywhere. */
const ROOT_FILE =
  /^([\w.-]+\.(md|json|ya?ml|toml|mod)|[\w-]+\.config\.[cm]?[jt]s|\.(env(\.\w+)?|\w+(rc|ignore)(\.\w+)?)|Makefile|Dockerfile|Gemfile|pom\.xml|requirements[\w-]*\.txt)$/;

const CITES =
  /\b(see|like|as in|e\.g\.|such as|for example|similar to|same as|based on|according to|(described|defined|documented|specified|shown|pattern|patterns) (in|from|of)|per|following|mirror(s|ing)?|cf\.)[\s:,(]{1,4}$/i;
const FORBIDS = /\b(not|never|without|don['’]t) (touch|chang|modif|edit)|\bexcept\b/i;
const ACTS_ON = /\b(in|under|across|only|delete|remove|update|edit|modify|move|rename|touch|change)\s{1,4}$/i;
/** "Run scripts/lint.sh" names a file and changes none. */
const ONLY_READS = /^[\s*_]{0,6}(run|verify|confirm|review|see|follow|reference|(check|validate) (that|if|whether))\b/i;
/** "Check the postcode in src/address.js" changes the file, and "Check src/address.js" does not. */
const MAY_ONLY_READ = /^[\s*_]{0,6}(check|validate|read|import)\b/i;

interface Mention {
  path: string;
  /** The words just before it. */
  before: string;
}

function* mentionsIn(sentence: string): Generator<Mention> {
  const allowed = sentence.split(FORBIDS, 1)[0] ?? '';
  for (const { 1: code, 2: target, 3: word, index } of allowed.matchAll(TOKEN)) {
    const written = code ?? target ?? word ?? '';
    if (written.length >= 300 || !MAY_BE_PATH.test(written)) continue;
    const path = pathOf(written);
    if (!PATH_CHARACTERS.test(path) || NOT_A_PLACE.some((pattern) => pattern.test(path))) continue;
    if (scopeEntryProblem(path) || normaliseScopeEntry(path) === '.') continue;
    yield { path, before: allowed.slice(Math.max(0, index - 30), index) };
  }
}

/** A path without the punctuation around it, and without a line number, a test's name or a particle after it. */
function pathOf(written: string): string {
  return written
    .replace(/\\(?=[_*])/g, '')
    .replaceAll('\\', '/')
    .replace(/^\*\*(?![/.])(.+?)\*\*[.:]?$/, '$1')
    .replace(/^[([](?![^/]*[)\]]\/)/, '')
    .replace(/::.*|#.*|:L?\d.*|(?<=\.\w+):\w.*/, '')
    .replace(/(?<=\.[a-z\d]{1,10})[^\p{ASCII}][^/]*$/u, '')
    .replace(/[.:!?)]+$/, '');
}

const isGlob = (path: string) => path.includes('*');
const hasFolder = (path: string) => /[^.]\//.test(path) || path.startsWith('./');
const isFullPath = (path: string) =>
  hasFolder(path) && (path.endsWith('/') || EXTENSION.test(path) || SOURCE_FOLDER.test(path));

/** The path of the file with this bare name, unless none or several have it. */
export type KnownFiles = (name: string) => string | undefined;

/** A plan gives a file's path once, and from then on only its name. Its text is searched only if a task does so. */
export function filesNamedIn(sentences: string[]): KnownFiles {
  let paths: Map<string, string | undefined> | undefined;
  return (name) => (paths ??= pathsByName(sentences)).get(name);
}

function pathsByName(sentences: string[]): Map<string, string | undefined> {
  const known = new Map<string, string | undefined>();
  for (const sentence of sentences) {
    for (const { path } of sentence.includes('/') ? mentionsIn(sentence) : []) {
      if (!hasFolder(path) || !EXTENSION.test(path) || isGlob(path)) continue;
      const name = path.slice(path.lastIndexOf('/') + 1);
      known.set(name, known.has(name) && known.get(name) !== path ? undefined : path);
    }
  }
  return known;
}

/** The places that a sentence says to change, and not those that it cites, forbids or gives as an example. */
export function placesIn(sentence: string, known?: KnownFiles): string[] {
  if (ONLY_READS.test(sentence)) return [];
  const saysRoot = /\b(at|in) (the )?(\w+ )?root\b/i.test(sentence);
  const places = [...mentionsIn(sentence)].flatMap(({ path, before }) => {
    if (CITES.test(before) || (MAY_ONLY_READ.test(sentence) && !/\bin\s+$/.test(before))) return [];
    if (isGlob(path)) return /^[\w.-]+\//.test(path) && ACTS_ON.test(before) ? path : [];
    if (isFullPath(path) || ROOT_FILE.test(path) || (saysRoot && EXTENSION.test(path))) return path;
    return known?.(path) ?? [];
  });
  return [...new Set(places.map(normaliseScopeEntry))];
}

/** The places in one line of a list of files, where bare names and globs are meant as written. */
export function listedPlacesIn(line: string): string[] {
  // What follows the files describes the change, and its code is no path.
  const [files = '', ...remarks] = line.split(/\s(?:[-–—]\s|\()/);
  const listed = [...mentionsIn(files)]
    .map(({ path }) => path)
    .filter((path) => (line.includes(`\`${path}`) && path.includes('/')) || looksListed(path));
  return [...new Set([...listed.map(normaliseScopeEntry), ...(listed.length > 0 ? [] : placesIn(remarks.join(' ')))])];
}

const looksListed = (path: string) =>
  isFullPath(path) ||
  ROOT_FILE.test(path) ||
  /\/\*+$/.test(path) ||
  (EXTENSION.test(path) && !/^(e\.g|i\.e)$/.test(path));
