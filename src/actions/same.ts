import { isDeepStrictEqual } from 'node:util';

/** Values that went through JSON have lost their undefined keys. */
export const isSame = (a: unknown, b: unknown) =>
  isDeepStrictEqual(JSON.parse(JSON.stringify([a])), JSON.parse(JSON.stringify([b])));
