// Text from users and agents must stay text, and VS Code finds markup in many plain strings.
import { printable } from '../view/escape';
import { clip, oneLine } from '../workflow/words';

const ZERO_WIDTH_SPACE = '\u200b';

/** For a tooltip or a dialog. `$(icon)` and `[label](command:…)` read the same, but are no longer recognised. */
export function inert(text: string, most = 2000): string {
  return printable(clip(text, most)).replace(/[$\]](?=\()/g, `$&${ZERO_WIDTH_SPACE}`);
}

/** For a label, a title or a notification. */
export function inertLine(text: string, most = 300): string {
  return inert(oneLine(text), most);
}

/** The parts that are present, as one description. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
