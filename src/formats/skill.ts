import { oneLine } from '../workflow/words';
import { readFrontMatter } from './front-matter';
import { PlanError } from './plan-error';

/** The name and description in a SKILL.md. With a broken header, the skill still goes by its folder's name. */
export function readSkill(text: string, folderName: string): { name: string; description: string } {
  const { name, description } = headerOf(text);
  return { name: lineOf(name) || folderName, description: lineOf(description) };
}

const lineOf = (value: unknown) => (typeof value === 'string' ? oneLine(value) : '');

function headerOf(text: string): Record<string, unknown> {
  try {
    return readFrontMatter(text, 'SKILL.md').header;
  } catch (error) {
    if (error instanceof PlanError) return {};
    throw error;
  }
}
