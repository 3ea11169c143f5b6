// Text from users and agents must stay text wherever it is shown.

// oxlint-disable no-control-regex
const COLOUR_CODES = /\u001b\[[\d;]*m/g;
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;
/** What takes no room, or looks like a plain space and is none. */
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Z}/gu;

/** Drops colour codes, and spells out other control and direction characters, which could rewrite or hide a line. */
export function printable(text: string): string {
  return text.replace(COLOUR_CODES, '').replaceAll('\r\n', '\n').replace(CONTROLS, spelledOut);
}

function spelledOut(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
  return code.length > 4 ? `\\u{${code}}` : `\\u${code}`;
}

/** A command for approval, with nothing left out: a colour code, line break or invisible character in it is spelled out too. */
export function exactly(command: string): string {
  const oneLine = command.replaceAll('\u001b', '\\u001b').replaceAll('\r', '\\r').replaceAll('\n', ' ⏎ ');
  return printable(oneLine.replace(INVISIBLE, spelledOut));
}

/** One line of Markdown that renders as the text itself: no HTML, link, mention or table break. */
export function markdownText(text: string): string {
  return printable(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]|~#!$]|^[-+=]|(?<=^\d+)[.)](?= )/g, '\\$&')
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character] ?? '')
    .replace(/@(?=\w)/g, '@&#8203;');
}
