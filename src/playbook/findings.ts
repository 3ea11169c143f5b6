// What a result points at and asks to have checked.
import type { AgentResult, Finding } from '../workflow/events';

export interface Citation {
  path: string;
  line?: number;
}

export const citationText = ({ path, line }: Citation) => (line === undefined ? path : `${path}:${line}`);

export const findingText = ({ path, line, text }: Finding) => (path ? `${citationText({ path, line })} ${text}` : text);

/** The `path:line` that a piece of evidence starts with, if any. */
export function leadingCitation(evidence: string): Citation | undefined {
  const [, path, line] = /^`?((?:[A-Za-z]:[\\/])?[^\s:`]+):(\d+)(?![\d/]|\.\d)/.exec(evidence) ?? [];
  // "10:30", "127.0.0.1:80" and "localhost:3000" are no files.
  return path && /[A-Za-z]/.test(path) && /[./\\]|file$/.test(path) ? { path, line: Number(line) } : undefined;
}

export function citationsOf(result: AgentResult): Citation[] {
  return [
    ...result.findings.flatMap(({ path, line }) => (path === undefined ? [] : [{ path, line }])),
    ...result.evidence.flatMap((entry) => leadingCitation(entry) ?? []),
  ];
}

/** A test writer's checks. */
export function checklistOf(result: AgentResult): string[] {
  return result.findings.length > 0 ? result.findings.map((finding) => finding.text) : result.evidence;
}
