// Users and agents write Markdown. Its code, emphasis and lists are kept, and whatever could act is taken out of it.
import { fenced } from '../playbook/template';
import { printable } from './escape';

/** GitHub draws these instead of showing their text. */
const DRAWN_LANGUAGES = /^(mermaid|math|geojson|topojson|stl)$/i;
const OPENING_FENCE = /^(\s*)(`{3,}(?=[^`]*$)|~{3,})\s*([\w+#.-]*)/;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const TABLE_RULE = /^[\s>|:-]*-[\s|:-]*$/;

/** Markdown that reads as its author wrote it, but has no HTML, image, disguised link or mention. */
export function inertMarkdown(text: string): string {
  const lines = printable(text).split('\n');
  const hasTable = lines.some((line) => TABLE_RULE.test(line));
  const blocks: string[] = [];
  let prose: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [, indent = '', fence, language = ''] = OPENING_FENCE.exec(line) ?? [];
    if (!fence) {
      prose.push(inertLine(line, hasTable));
      continue;
    }
    const end = closingLine(lines, at, fence);
    const code = lines.slice(at + 1, end).map((each) => (each.startsWith(indent) ? each.slice(indent.length) : each));
    // Set apart at the margin, where no renderer can take its content for anything but code.
    blocks.push(prose.join('\n'), fenced(code.join('\n'), DRAWN_LANGUAGES.test(language) ? 'text' : language));
    prose = [];
    at = end;
  }
  blocks.push(prose.join('\n'));
  return blocks
    .map((block) => block.trim())
    .filter(Boolean)
    .join('\n\n');
}

function closingLine(lines: string[], opening: number, fence: string): number {
  const closing = new RegExp(`^\\s*${fence}+\\s*$`);
  let at = opening + 1;
  while (at < lines.length && !closing.test(lines[at] ?? '')) at++;
  return at;
}

function inertLine(line: string, hasTable: boolean): string {
  let result = '';
  let done = 0;
  for (const { 0: span, index } of line.matchAll(CODE_SPAN)) {
    // In a table a bar ends the cell, even inside code, and what follows would no longer be code.
    if (hasTable && span.includes('|')) continue;
    result += inertProse(line.slice(done, index), true) + span;
    done = index + span.length;
  }
  // An author's headings go below those of the page that quotes them.
  return (result + inertProse(line.slice(done), false)).replace(/^ {0,3}#{1,3}(?= )/, '####');
}

/** Entities are used for what must not act, since a bare web address would swallow a backslash before it. */
function inertProse(prose: string, beforeCode: boolean): string {
  const inert = prose
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/\\(?=[!-/:-@[-`{-~]|$)/g, '&#92;')
    .replace(/<(?![\s=])/g, '&lt;')
    .replace(/<(?==)(?=\S*@)/g, '&lt;')
    .replaceAll('`', '&#96;')
    .replace(/~(?=~~)/g, '&#126;')
    .replace(/\](?=[(:])/g, '&#93;')
    .replace(/(?<!\w)@(?=\w)/g, '@&#8203;');
  if (!beforeCode) return inert;
  // Such an address would also swallow the backtick that opens the code.
  const lastWord = inert.search(/(?<!\S)\S*$/);
  const defused = inert.slice(lastWord).replace(/:(?=\/\/)|(?<=www)\./gi, (sign) => `&#${sign.charCodeAt(0)};`);
  return inert.slice(0, lastWord) + defused;
}

/** A path or a command, as code within a line. */
export function codeSpan(text: string): string {
  const line = printable(text).replaceAll('\n', ' ');
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [ticks, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return `${ticks}${space}${line}${space}${ticks}`;
}

export function quoted(markdown: string): string {
  return markdown.replace(/^/gm, '> ').replace(/^> $/gm, '>');
}
