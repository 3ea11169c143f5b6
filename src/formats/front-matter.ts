import { isRecord } from './document';
import { plainText } from './text';
import { readYaml } from './yaml-document';
import { errorAt } from './plan-error';

/** The YAML header of a Markdown file, and the text below it. A broken header is an error with its line. */
export function readFrontMatter(written: string, file: string): { header: Record<string, unknown>; body: string } {
  const text = plainText(written);
  const opening = /^\s*---[ \t]*(?=\n)/.exec(text)?.[0];
  if (opening === undefined) return { header: {}, body: text.trim() };
  const closing = /\n---[ \t]*(\n|$)/.exec(text.slice(opening.length));
  if (!closing) throw errorAt({ file, text }, 'The front matter has no closing "---" line.');
  const end = opening.length + closing.index;
  const { value } = readYaml({ file, text: text.slice(0, end) });
  return { header: isRecord(value) ? value : {}, body: text.slice(end + closing[0].length).trim() };
}
