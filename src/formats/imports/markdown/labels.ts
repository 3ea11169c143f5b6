import { withoutMarkup } from './lead';
import { isTitle, type Block } from './outline';

/** What the label of a line, or the heading over it, says that it holds. */
export const LABELS = {
  files:
    /^((target|affected|new|modified|changed) )?(files?|file\(s\)|paths?)( (to \w+([ /]+\w+){0,2}|changed|affected|involved|touched|modified))?$/i,
  change: /^(create|modify|edit|update|delete|remove|move|rename|new|tests?|scope|location)$/i,
  citation:
    /^(leverage|references?|refs?|see( also)?|read( first)?|requirements?|spec|patterns?|context|consumes|examples?|notes?|source|related.*|why|rationale|out of scope)$/i,
  check:
    /^(verify|(automated |manual )?verification|validation|expected outcome|acceptance( criteria)?|success criteria|done when|definition of done)$/i,
  run: /^(run|command)$/i,
  expected: /^expected( (output|result))?$/i,
  status: /^(status|state)$/i,
};

const LABELLED = /^_?([\p{L}][\p{L} ()/]{0,40})_?:_?(?:\s+|$)/u;

/** `**Verify**: it builds` has the label "Verify" and the value "it builds". A heading is all label. */
export function labelOf(block: Pick<Block, 'kind' | 'text'>): { label: string; value: string } {
  const words = withoutMarkup(block.text.replace(/^\[.?\]\s*(#\d+\s)?/, ''));
  const [whole, label] = LABELLED.exec(words) ?? [];
  if (whole !== undefined && label !== undefined) return { label: label.trim(), value: words.slice(whole.length) };
  return isTitle(block) ? { label: words, value: '' } : { label: '', value: words };
}
