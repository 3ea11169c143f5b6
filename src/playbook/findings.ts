// What a result points at and asks to have checked.
import type { AgentResult, Finding } from '../workflow/events';

export interface Citation {
  path: string;
  line?: number;
}

export const citationText = ({ path, line }: Citation) => (line === undefined ? path : `${path}:${line}`);

export const findingText = ({ path, line, text }: Finding) => (path ? `${citationText({ path, line })} ${text}` : text);

/** Endings such as `.py`, `.rs` and `.sh` are also those of countries, and count as files. */
const HOST_NAME =
  /^[\w@.-]+\.(com|net|org|edu|gov|io|dev|app|ai|co|cloud|info|local|localhost|internal|lan|svc|test|example|invalid|eu|uk|de|fr|nl|jp|cn|us|ca|au)$/i;

/** The `path:line` that a piece of evidence starts with, if any. */
export function leadingCitation(evidence: string): Citation | undefined {
  const [, path, line] = /^`?((?:[A-Za-z]:[\\/])?[^\s:`]+):(\d+)(?![\d/]|\.\d)/.exec(evidence) ?? [];
  // "10:30", "127.0.0.1:80", "localhost:3000" and "api.example.com:443" are no files.
  const isFile = path && /[A-Za-z]/.test(path) && /[./\\]|file$/.test(path) && !HOST_NAME.test(path);
  return isFile ? { path, line: Number(line) } : undefined;
}

/** A complaint about a file as a whole may well be that it is missing, so it is no claim that the file exists. */
const isAboutWholeFile = ({ kind, line = 1 }: Finding) => (kind === 'defect' || kind === 'test_gap') && line === 1;

/** The places that a result says exist. */
export function citationsOf(result: AgentResult | undefined): Citation[] {
  if (!result) return [];
  const located = result.findings.filter((finding) => !isAboutWholeFile(finding));
  return [
    ...located.flatMap(({ path, line }) => (path === undefined ? [] : [{ path, line }])),
    ...result.evidence.flatMap((entry) => leadingCitation(entry) ?? []),
  ];
}

/** A test writer's checks. */
export function checklistOf(result: AgentResult): string[] {
  return result.findings.length > 0 ? result.findings.map((finding) => finding.text) : result.evidence;
}

/** Every `path:line` in a Markdown text, outside its code blocks. */
export function citationsIn(markdown: string): Citation[] {
  const words = markdown.replace(/^\s*```[^]*?^\s*```/gm, '').split(/[\s`*"',;]+/);
  // Brackets may also be part of a path, as in `app/(shop)/[id]/page.tsx`.
  return words.flatMap((word) => leadingCitation(word.replace(/^[([](?![^:]*[)\]]\/)/, '')) ?? []);
}
