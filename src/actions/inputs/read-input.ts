import fs from 'node:fs';
import { MAX_PLAN_BYTES } from '../../formats/limits';
import { InputError, hasCode, messageOf } from '../../workflow/errors';

/** The text of a file that the user names, such as a plan. `-` is standard input. To write it back, keep its byte order mark. */
export function readInput(file: string, { keepMark = false } = {}): string {
  try {
    if (file !== '-' && fs.statSync(file).size > MAX_PLAN_BYTES)
      throw new Error(`it is larger than the limit of ${MAX_PLAN_BYTES >> 20} MB`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepMark }).decode(
      fs.readFileSync(file === '-' ? 0 : file),
    );
  } catch (error) {
    const known = [
      hasCode(error, 'ENOENT') && 'there is no such file',
      hasCode(error, 'EISDIR') && 'it is a folder',
      hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA') && 'it is not UTF-8 text. Save it as UTF-8',
    ];
    throw new InputError(
      `${file === '-' ? 'The input' : file} cannot be read: ${known.find(Boolean) || messageOf(error)}.`,
    );
  }
}
