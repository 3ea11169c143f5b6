/** Fills `{{name}}` slots in one pass, so that braces in a value stay text. */
export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (slot, name: string) => String(values[name] ?? slot)).trim();
}

/** Joins the parts that are present with blank lines. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function section(title: string, body: string | undefined): string | undefined {
  return body ? `## ${title}\n\n${body}` : undefined;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => listItem('- ', item)).join('\n');
}

export function numbered(items: readonly string[]): string {
  return items.map((item, at) => listItem(`${at + 1}. `, item)).join('\n');
}

/** An item's later lines are indented, so that they stay part of it. */
function listItem(marker: string, item: string): string {
  return marker + item.replace(/\n(?=[^\n])/g, `\n${' '.repeat(marker.length)}`);
}

/** A code block whose fence is longer than any run of backticks inside it. */
export function fenced(text: string, language = 'text'): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
