import type { Proof } from '../../workflow/plan';
import { normaliseScopeEntry, scopeEntryProblem } from '../../workflow/scope';

// Both readers would rather find nothing than guess wrong: an analyst fills in what is missing.

const PATH_CHARACTERS = /^[\p{L}\p{N}_.@*[\]/\\-]+$/u;
const HOST = /^[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev|in)\//;
const ROOT_FILE = /^[\w.-]+\.(md|json|ya?ml|toml|mod)$/;
/** A task cites these, and does not change them. */
const SPEC_FILE = /^(spec|plan|tasks|research|data-model|quickstart|requirements|design)\.md$|^contracts\//;

/** The project paths that a sentence names: files with their folder, `folders/`, and well-known kinds of root file. */
export function pathsIn(sentence: string): string[] {
  // A code span with spaces is a command or a signature.
  const words = sentence.replace(/`[^`]*`/g, (code) => (/\s/.test(code) ? ' ' : code)).split(/[\s`,;"']+/);
  const paths = words
    .filter((word) => word.length < 300)
    .map((word) => word.replace(/^\(|[.:)]+$/g, '').replace(/:\d[\d-]*$/, ''))
    .map((word) => word.replaceAll('\\', '/'))
    .filter((word) => PATH_CHARACTERS.test(word) && !HOST.test(word) && !SPEC_FILE.test(word))
    .filter((word) => (word.includes('/') ? /\/$|\/\*+$|\/[^/]*\.[a-z][a-z\d]{0,7}$/.test(word) : ROOT_FILE.test(word)))
    .filter((word) => scopeEntryProblem(word) === undefined)
    .map(normaliseScopeEntry);
  return [...new Set(paths)].filter((path) => path !== '.');
}

const RUNNER =
  /^(npm|npx|pnpm|yarn|bun|node|deno|python3?|pytest|uv|go|cargo|make|just|mvn|gradle|dotnet|bundle|\.\/\S+)(\s|$)/;
const SUCCEEDS = /^\s*($|[.;,]\s*$|and\s*$|(must |should )?(pass|succeed|exits? 0|(is|are|stays?) green))/i;

/** The commands in code spans that a sentence expects to succeed, as one proof. */
export function proofIn(sentence: string): Proof | undefined {
  const parts = sentence.split('`');
  const commands = parts.filter((part, index) => index % 2 === 1 && RUNNER.test(part));
  const allSucceed = parts.every(
    (part, index) => index % 2 === 0 || !RUNNER.test(part) || SUCCEEDS.test(parts[index + 1] ?? ''),
  );
  if (commands.length === 0 || !allSucceed || /\bfail/i.test(sentence.replace(/`[^`]*`/g, ''))) return undefined;
  return { positive: commands.join(' && ') };
}
