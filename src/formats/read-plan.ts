import { readBatonPlan } from './baton-plan';
import type { ImportedPlan } from './imported-plan';
import { readJson } from './json-document';
import { plainText } from './text';
import { readYaml } from './yaml-document';

export type { ImportedPlan };

export function readPlan(text: string, file: string, _options: { tag?: string } = {}): ImportedPlan {
  const source = { file, text: plainText(text) };
  const document = /^\s*[{[/]/.test(source.text) ? readJson(source) : readYaml(source);
  return { format: 'Baton plan', draft: readBatonPlan(document), warnings: [] };
}
