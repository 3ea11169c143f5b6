import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { orElse } from '../workflow/errors';

export type Mask = (text: string) => string;

const MASKED = '[masked]';
const ENV_FILE = /^\.env(\.|$)|\.env$/;
const TEMPLATE = /\.(example|sample|template|dist|defaults|schema)(\.|$)/i;
const NOT_SEARCHED = /^(\.|node_modules$|vendor$|target$|dist$|build$|venv$)/;
/** Enough for `packages/api/.env` in a large monorepo, while a tree of data folders stays cheap. */
const MOST_FOLDERS = 2000;

const SECRET_NAME =
  /secret|passw|passphrase|credential|apikey|(token|(^|_)(key|pass|pwd|pw|pat|auth|salt|pepper|cookie|dsn|signature))s?(_|\d|$)/i;
/** Says something about a secret without being one: `TOKEN_TTL`, `AUTH_PROVIDER`, `GIT_CONFIG_KEY_0`. */
const ABOUT_A_SECRET =
  /_(file|path|dir|name|type|mode|provider|method|header|ttl|expiry|length|host|domain|sock|user|username|prefix|bucket|region)$|^GIT_CONFIG_KEY|^(max|min)_/i;
/** Placeholders are among these: masking "password" would also hide `src/password.js` from an agent. */
const ORDINARY =
  /^(true|false|null|none|undefined|(en|dis)abled|development|production|staging|test|local|localhost|password|secret|token|changeme|example|admin|root|postgres|\d{1,5})$/i;
const PLAIN_WORD = /^[a-z]{1,10}$/;
/** Only under such a name is a plain word a secret: `SESSION_COOKIE=session` names a cookie. */
const SURELY_SECRET_NAME = /(secret|pass(word|wd|phrase)?|pwd?|token|key)s?(_|\d|$)/i;
const PATH = /^(\.{1,2}[\\/]|~[\\/]|[a-z]:[\\/]|\/[a-z._-]+(\/|$)|\/(Users|Applications|Library|Volumes)\/)/;
const URL_START = /^[a-z][\w+.:-]*:\/\//i;
/** Baton's own values and those of the session are ids, which may look random. */
const NEVER_SECRET = /^(BATON_|VSCODE_|XDG_|DBUS_|npm_package_|(OLD)?PWD$)|_(SHA|COMMIT)$/;

/** Masks the secret-looking values of the project's `.env` files and of the environment, as they are now. */
export function secretMask(repo: string, env: NodeJS.ProcessEnv): Mask {
  const { envFiles, names } = survey(repo);
  const settings = [env, ...envFiles.map(readEnvFile)].flatMap((values) => Object.entries(values));
  // `DB_PASSWORD=shop` in a project with `src/shop` keeps nothing secret, and masking it would garble every path.
  const isProjectWord = (value: string) =>
    PLAIN_WORD.test(value) &&
    names.some((name) =>
      name
        .toLowerCase()
        .split(/[^a-z]/)
        .includes(value),
    );
  const secrets = settings
    .flatMap(([name, value]) => secretsIn(name, value?.trim() ?? ''))
    .filter((secret) => !isProjectWord(secret))
    .flatMap(spellings);
  if (secrets.length === 0) return (text) => text;
  // The longest goes first, so that a secret which starts with another is masked whole.
  const pattern = new RegExp(
    [...new Set(secrets)]
      .sort((a, b) => b.length - a.length)
      .map(patternOf)
      .join('|'),
    'g',
  );
  return (text) => text.replace(pattern, MASKED);
}

// Unreadable files are passed over: an agent or proof with the same rights cannot print them either.
function survey(repo: string): { envFiles: string[]; names: string[] } {
  const envFiles: string[] = [];
  const names = [path.basename(repo)];
  const folders = [{ folder: repo, depth: 0 }];
  for (const { folder, depth } of folders) {
    for (const entry of orElse(() => fs.readdirSync(folder, { withFileTypes: true }), [])) {
      names.push(entry.name);
      if (!entry.isDirectory()) {
        if (ENV_FILE.test(entry.name) && !TEMPLATE.test(entry.name)) envFiles.push(path.join(folder, entry.name));
      } else if (depth < 2 && folders.length < MOST_FOLDERS && !NOT_SEARCHED.test(entry.name)) {
        folders.push({ folder: path.join(folder, entry.name), depth: depth + 1 });
      }
    }
  }
  return { envFiles, names };
}

function readEnvFile(file: string): NodeJS.Dict<string> {
  // Some secret managers make `.env` a named pipe, and reading that would block.
  return orElse(
    () => (fs.statSync(file).isFile() ? parseEnv(new TextDecoder().decode(fs.readFileSync(file))) : {}),
    {},
  );
}

function secretsIn(name: string, value: string): string[] {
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
  if (URL_START.test(value)) found.push(...value.split(/[/:@?&=]/).filter(looksRandom));
  else if (named || looksRandom(value) || value.includes('PRIVATE KEY-----')) found.push(value);
  return found.filter((secret) => secret.length >= 4 && !ORDINARY.test(secret));
}

/** A long token in which letters and digits keep changing places, unlike a name, a version or a host. */
function looksRandom(value: string): boolean {
  if (!/^[\w+/=.~-]{20,}$/.test(value)) return false;
  const changes = (run: string) => run.match(/\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z]/g)?.length ?? 0;
  return value.split(/[^a-zA-Z\d]/).some((run) => run.length >= 12 && /\d/.test(run) && changes(run) >= 3);
}

/** As it is, in JSON and in a URL; and the lines of a key, which may be printed or cut apart. */
function spellings(secret: string): string[] {
  const lines = secret.split(/\r?\n|\\n/).filter((line) => line.length >= 16 && !line.startsWith('-----'));
  const inUrls = orElse(() => [encodeURIComponent(secret), decodeURIComponent(secret)], []);
  // A regular expression cannot hold a literal of any length.
  return [secret, JSON.stringify(secret).slice(1, -1), ...inUrls, ...lines].flatMap((text) =>
    text.length > 8000 ? (text.match(/[^]{16,4000}/g) ?? []) : [text],
  );
}

/** A short secret is matched only as a whole word, so that it does not eat into longer ones. */
function patternOf(secret: string): string {
  const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return /^\w{1,7}$/.test(secret) ? `(?<![a-zA-Z\\d])${literal}(?![a-zA-Z\\d])` : literal;
}
