// The two halves of a patch: its tests and its code. Each half lists every file of the patch, with the other half's
// files unchanged, so applying it also takes the other half out of a lane that has the whole patch.
import type { ContentStore } from '../store/content';
import type { FileChange, FileState, Patch } from '../workflow/patch';
import type { FileAnalysis, Layout, PatchAnalysis } from './analysis';
import { fileTextOf } from './source';
import { applyEdits, insert, replace } from './syntax/edits';
import { contains, type Span } from './syntax/node';

/** The patch's tests and manifests, on the old code. */
export function testsSide({ files }: PatchAnalysis, content: ContentStore): Patch {
  const addsTestsToCode = files.some((file) => file.kind === 'code' && file.changesTests);
  return files.map((file) => {
    const { change, kind, layout } = file;
    if (kind === 'tests' || kind === 'manifest') return change;
    if (!layout || !change.after) return takenBack(change);
    const mixed = codeWithTests(versionOf(file, 'before', content), versionOf(file, 'after', content), addsTestsToCode);
    // A new Rust file stays, even if it is now empty, since a `mod` line that the tests need may name it.
    const isNeeded = change.before !== null || file.changesTests || (addsTestsToCode && change.path.endsWith('.rs'));
    return isNeeded ? { ...change, after: stored(mixed, change.before ?? change.after, content) } : takenBack(change);
  });
}

/** The patch's code, with the old tests. */
export function codeSide({ files }: PatchAnalysis, content: ContentStore): Patch {
  return files.map((file) => {
    const { change, kind, layout } = file;
    if (kind === 'tests') return takenBack(change);
    if (!layout || !change.after || !file.changesTests) return change;
    const mixed = codeWithTests(versionOf(file, 'after', content), versionOf(file, 'before', content), false);
    return { ...change, after: stored(mixed, change.after, content) };
  });
}

const takenBack = (change: FileChange): FileChange => ({ ...change, after: change.before });

interface Version extends Layout {
  text: string;
  encoding: BufferEncoding;
}

function versionOf({ change, layout }: FileAnalysis, side: 'before' | 'after', content: ContentStore): Version {
  const text = fileTextOf(change[side], content);
  if (!text || !layout) throw new Error(`${change.path} was not parsed.`);
  return { ...text, ...layout[side] };
}

/** One version's code with the other's tests, which take the place of its own or else go at its end. */
function codeWithTests(code: Version, tests: Version, withNewModules: boolean): Buffer {
  const textsOf = (from: Version, spans: Span[]) => spans.map(({ start, end }) => from.text.slice(start, end));
  const theirs = textsOf(tests, tests.inlineTests);
  const own = code.inlineTests;
  const isSameShape = own.length === theirs.length;
  const edits = own.map((span, at) =>
    replace(span, isSameShape ? (theirs[at] ?? '') : at === 0 ? theirs.join('\n\n') : ''),
  );

  const declared = textsOf(code, code.moduleDeclarations);
  const modules = tests.moduleDeclarations.filter((span) => !tests.inlineTests.some((test) => contains(test, span)));
  const newModules = withNewModules ? textsOf(tests, modules).filter((text) => !declared.includes(text)) : [];
  const appended = [...newModules, ...(own.length === 0 ? theirs : [])];
  if (appended.length > 0) edits.push(insert(code.text.length, `\n${appended.join('\n\n')}\n`));
  return Buffer.from(applyEdits(code.text, edits), code.encoding);
}

function stored(bytes: Buffer, like: FileState, content: ContentStore): FileState {
  return like.kind === 'file' ? { ...like, hash: content.put(bytes) } : like;
}
