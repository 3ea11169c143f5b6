import { readJson } from './json-document';
import { plainText } from './text';
import { readYaml } from './yaml-document';

/** A piece of a plan, such as one unit, written as forgivingly as a whole plan may be. */
export function readValue(written: string, file: string): unknown {
  const source = { file, text: plainText(written) };
  return (/^\s*([{[]|\/[/*])/.test(source.text) ? readJson(source) : readYaml(source)).value;
}
