import { orElse } from '../../workflow/errors';

const SECRET_NAME =
  /secret|passw|passphrase|credential|apikey|(token|(^|_)(key|pass|pwd|pw|pat|auth|salt|pepper|cookie|dsn|signature))s?(_|\d|$)/i;
/** Says something about a secret without being one: `TOKEN_TTL`, `AUTH_PROVIDER`, `GIT_CONFIG_KEY_0`. */
const ABOUT_A_SECRET =
  /_(file|path|dir|name|type|mode|provider|method|header|ttl|expiry|length|host|domain|sock|user|username|prefix|bucket|region)$|^GIT_CONFIG_KEY|^(max|min)_/i;
/** Placeholders are among these: masking "password" would also hide `src/password.js` from an agent. */
const ORDINARY =
  /^(true|false|null|none|undefined|(en|dis)abled|development|production|staging|test|local|localhost|password|secret|token|changeme|example|admin|root|postgres|\d{1,5})$/i;
export const PLAIN_WORD = /^[a-z]{1,10}$/;
/** Only under such a name is a plain word a secret: `SESSION_COOKIE=session` names a cookie. */
const SURELY_SECRET_NAME = /(secret|pass(word|wd|phrase)?|pwd?|token|key)s?(_|\d|$)/i;
const PATH = /^(\.{1,2}[\\/]|~[\\/]|[a-z]:[\\/]|\/[a-z._-]+(\/|$)|\/(Users|Applications|Library|Volumes)\/)/;
/** The token of an authorization header, which may be written as in a URL. A word after "basic" is no token. */
export const HEADER_TOKEN = /\b(?:[Bb]earer|[Bb]asic)(?: +|%20)((?![a-z]+(?![\w.~+/=-]))[\w.~+/=-]{8,})/g;
const URL_START = /^[a-z][\w+.:-]*:\/\//i;
/** Baton's own values and those of the session are ids, which may look random. */
const NEVER_SECRET = /^(BATON_|VSCODE_|XDG_|DBUS_|npm_package_|(OLD)?PWD$)|_(SHA|COMMIT)$/;

/** The secrets in one setting, going by its name and by what its value looks like. */
export function secretsIn(name: string, value: string): string[] {
  if (NEVER_SECRET.test(name) || PATH.test(value)) return [];
  const embedded = [...value.matchAll(/:\/\/[^\s/:@]*:([^\s/]+)@|(?:password|pwd|secret|token|key|sig)=([^\s&;]+)/gi)];
  const named =
    (PLAIN_WORD.test(value) ? SURELY_SECRET_NAME : SECRET_NAME).test(name) &&
    SECRET_NAME.test(name) &&
    !ABOUT_A_SECRET.test(name);
  const found = embedded.map(([whole, password, parameter]) =>
    // A password such as "postgres" is also an everyday word, so it is masked only where it stands as one.
    password && PLAIN_WORD.test(password)
      ? whole.slice(whole.lastIndexOf(`:${password}@`))
      : (password ?? parameter ?? ''),
  );
  for (const [, token = ''] of value.matchAll(HEADER_TOKEN)) found.push(token);
  if (URL_START.test(value)) found.push(...value.split(/[/:@?&=]/).filter(looksRandom));
  else if (named || looksRandom(value) || value.includes('PRIVATE KEY-----')) found.push(value);
  return found.filter((secret) => secret.length >= 4 && !ORDINARY.test(secret));
}

/** A long token in which letters and digits keep changing places, unlike a name, a version or a host. */
export function looksRandom(value: string): boolean {
  if (!/^[\w+/=.~-]{20,}$/.test(value)) return false;
  const changes = (run: string) => run.match(/\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z]/g)?.length ?? 0;
  return value.split(/[^a-zA-Z\d]/).some((run) => run.length >= 12 && /\d/.test(run) && changes(run) >= 3);
}

/** As it is, in JSON and in a URL; and the lines of a key, which may be printed or cut apart. */
export function spellings(secret: string): string[] {
  const lines = secret.split(/\r?\n|\\n/).filter((line) => line.length >= 16 && !line.startsWith('-----'));
  const inUrls = orElse(() => [encodeURIComponent(secret), decodeURIComponent(secret)], []);
  // A regular expression cannot hold a literal of any length.
  return [secret, JSON.stringify(secret).slice(1, -1), ...inUrls, ...lines].flatMap((text) =>
    text.length > 8000 ? (text.match(/[^]{16,4000}/g) ?? []) : [text],
  );
}
