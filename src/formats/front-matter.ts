import { isRecord } from './document';
import { plainText } from './text';
import { readYaml } from './yaml-document';
import { errorAt } from './plan-error';

/** The YAML header of a Markdown file, and the text below it. A broken header is an error with its line. */
export function readFrontMatter(written: string, file: string): { header: Record<string, unknown>; body: string } {
  const text = plainText(written);
  const end = frontMatterEnd(text);
  if (end === 0 && OPENING.test(text)) throw errorAt({ file, text }, 'The front matter has no closing "---" line.');
  const { value } = readYaml({ file, text: text.slice(0, end) });
  return { header: isRecord(value) ? value : {}, body: text.slice(end).trim() };
}

const OPENING = /^\s*---[ \t]*(?=\n)/;

/** Where the front matter of a plain text ends, after its closing line. 0 if there is none. */
export function frontMatterEnd(text: string): number {
  const opening = OPENING.exec(text)?.[0];
  const closing = opening === undefined ? null : /\n---[ \t]*(?=\n|$)/.exec(text.slice(opening.length));
  return opening !== undefined && closing ? opening.length + closing.index + closing[0].length : 0;
}
