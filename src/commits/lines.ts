// Whole lines of a file, whatever their place, indentation or line ends. A diff cannot follow lines that have moved.
import type { ContentStore } from '../store/content';
import type { Version } from './replay';

export function linesOf(version: Version, content: ContentStore): Set<string> {
  const text = version?.kind === 'file' ? content.get(version.hash).toString('latin1') : '';
  return new Set(text.split('\n').flatMap((line) => line.trim() || []));
}

export function linesAdded(before: Version, after: Version, content: ContentStore): string[] {
  const old = linesOf(before, content);
  return [...linesOf(after, content)].filter((line) => !old.has(line));
}
