import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
/** Each line starts with the letter for how many bytes it holds: A for 1, z for 52. */
const LENGTH_LETTERS = BASE_85.slice(10, 62);

/** What `git diff --binary` prints after a file's header. Null is "absent". The old content lets `-R` reverse it. */
export function gitBinaryPatch(before: Buffer | null, after: Buffer | null): string {
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n${literal(after)}${literal(before)}`;
}

function blobId(bytes: Buffer | null): string {
  if (!bytes) return '0'.repeat(40);
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

function literal(bytes: Buffer | null): string {
  const deflated = deflateSync(bytes ?? '');
  const lines = [`literal ${bytes?.length ?? 0}`];
  for (let start = 0; start < deflated.length; start += LENGTH_LETTERS.length) {
    const chunk = deflated.subarray(start, start + LENGTH_LETTERS.length);
    lines.push(LENGTH_LETTERS.charAt(chunk.length - 1) + base85(chunk));
  }
  return `${lines.join('\n')}\n\n`;
}

/** Five digits for every four bytes, which are padded with zeros. */
function base85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let digits = '';
  for (let offset = 0; offset < padded.length; offset += 4) {
    const word = padded.readUInt32BE(offset);
    for (let power = 4; power >= 0; power--) digits += BASE_85.charAt(Math.floor(word / 85 ** power) % 85);
  }
  return digits;
}
