import { nameOf, plainText } from '../../formats/text';
import { paragraphs } from '../../playbook/template';
import { InputError } from '../../workflow/errors';
import { count } from '../../workflow/words';

/** Every agent gets the whole request, so a longer one would be paid for at each call. */
const LONGEST_DOCUMENT = 100_000;

/** The title that `gh issue view` prints first, as text or as JSON, or a first heading. */
const TITLE = /^title:\s+(.+)|^\{.*?"title":\s*"([^"\\]+)"|^#{1,3} +(.+)/m;

export interface Document {
  text: string;
  /** Absent for pasted or piped text. */
  file?: string;
}

/** A request to do what a design note, an issue or any other text says. `words` are the user's own. */
export function requestFrom({ text: written, file }: Document, words?: string): { title: string; request: string } {
  const text = plainText(written).trim();
  const name = file === undefined ? 'The document' : nameOf(file);
  if (text === '') throw new InputError(`${name} is empty.`);
  if (text.includes('\0')) throw new InputError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  if (text.length > LONGEST_DOCUMENT) {
    const limit = count(LONGEST_DOCUMENT, 'character');
    throw new InputError(`${name} is longer than the limit of ${limit}. Give the part that is to be done.`);
  }
  const heading = TITLE.exec(text)?.slice(1).join('');
  const lead = `The work is described in this document${file === undefined ? '' : `, ${name}`}:`;
  return { title: heading ?? words ?? text.slice(0, 200), request: paragraphs(words, lead, text) };
}
