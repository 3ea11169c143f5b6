// Secrets that give themselves away by their form, wherever they came from. The forms are secretlint's.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { HEADER_TOKEN, looksRandom } from './values';

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

/** These take any password in a URL for a secret, also that of a test's own database. `values.ts` knows better. */
const URL_RULES = /basicauth|database-connection-string/;
const RANDOM_URL_PASSWORD = /:\/\/[^\s/:@]{0,200}:([^\s/@]{20,500})@/g;
/** Every known form has a run of at least this kind. Most short texts have none, which spares trying each rule. */
const MAY_HOLD_ONE = /[\w+/=.-]{16}/;

const reported: (readonly [number, number])[] = [];
const context: Context = {
  sharedOptions: {},
  createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
  report: ({ range }) => void reported.push(range),
  ignore() {},
};
// secretlint's own runner is asynchronous, but for plain text its rules are not.
const scanners = rules
  .filter(({ meta }) => meta.type === 'scanner' && !URL_RULES.test(meta.id))
  .map((rule) => rule.create(context, { enableIDScanRule: false }));

/** The tokens and keys in a text. */
export function secretsByShape(text: string): string[] {
  if (!MAY_HOLD_ONE.test(text)) return [];
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- Scanners read nothing else of a text with no file.
  const source = { content: text, ext: '' } as Source;
  for (const scanner of scanners) void scanner.file?.(source);
  const known = reported.splice(0).map(([start, end]) => text.slice(start, end) + restOfToken(text, end));
  const candidates = [...text.matchAll(HEADER_TOKEN), ...text.matchAll(RANDOM_URL_PASSWORD)];
  return [...known, ...candidates.map(([, token = '']) => token).filter(looksRandom)];
}

/** A rule that starts at a key's name may report a range that ends inside its value. */
function restOfToken(text: string, from: number): string {
  return /^[\w+/=-]*/.exec(text.slice(from, from + 200))?.[0] ?? '';
}
