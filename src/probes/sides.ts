// The two halves of a patch. Each is itself a patch of the same tree, with every file of the whole in it, so that it
// can also be laid over the whole.
import type { ContentStore } from '../store/content';
import type { FileChange, FileState, Patch } from '../workflow/patch';
import type { FileAnalysis, Layout, PatchAnalysis } from './analysis';
import { readText } from './source';
import { applyEdits, insert, replace } from './syntax/edits';
import { contains, type Span } from './syntax/node';

/** The patch's tests and manifests, on the old code. */
export function testsSide({ files }: PatchAnalysis, content: ContentStore): Patch {
  const addsTestsToCode = files.some((file) => file.kind === 'code' && file.changesTests);
  return files.map((file) => {
    const { change, kind, layout } = file;
    if (kind === 'tests' || kind === 'manifest') return change;
    if (!layout || !change.after) return takenBack(change);
    const mixed = mix(version(file, 'before', content), version(file, 'after', content), addsTestsToCode);
    // A new file stays, even with nothing in it, if a declaration that stays may name it.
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
    const mixed = mix(version(file, 'after', content), version(file, 'before', content), false);
    return { ...change, after: stored(mixed, change.after, content) };
  });
}

const takenBack = (change: FileChange): FileChange => ({ ...change, after: change.before });

interface Version extends Layout {
  text: string;
  encoding: BufferEncoding;
}

function version({ change, layout }: FileAnalysis, side: 'before' | 'after', content: ContentStore): Version {
  const text = readText(change[side], content);
  if (!text || !layout) throw new Error(`${change.path} was not parsed.`);
  return { ...text, ...layout[side] };
}

/** One version's code with the other's tests, which take the place of its own or else go at its end. */
function mix(code: Version, tests: Version, withNewModules: boolean): Buffer {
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
