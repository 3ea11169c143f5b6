import escape from 'escape-string-regexp';
import path from 'node:path';
import { readProject, readSettings } from './files';
import { remember } from './memory';
import { secretsByShape } from './shapes';
import { PLAIN_WORD, secretsIn, spellings } from './values';

export type Mask = (text: string) => string;

const MASKED = '[masked]';

export interface MaskOptions {
  /** The project's folder in the store. With it, a secret stays masked after it has left its file. */
  memory?: string;
  /** More values to mask. */
  also?: string[];
}

/** Masks the secret values of the project's settings files and of the environment, and any token of a known form. */
export function secretMask(repo: string, env: NodeJS.ProcessEnv, { memory, also = [] }: MaskOptions = {}): Mask {
  const { settings, names } = readProject(repo);
  const home = env.HOME ?? env.USERPROFILE;
  const usersOwn = home ? readSettings(path.join(home, '.npmrc')) : [];
  // `DB_PASSWORD=shop` in a project with `src/shop` keeps nothing secret, and masking it would garble every path.
  const wordsOf = (name: string) => name.toLowerCase().split(/[^a-z]/);
  const isProjectWord = (value: string) =>
    PLAIN_WORD.test(value) && names.some((name) => wordsOf(name).includes(value));
  const values = [...Object.entries(env), ...settings, ...usersOwn]
    .flatMap(([name, value]) => secretsIn(name, value?.trim() ?? ''))
    .filter((secret) => !isProjectWord(secret));

  const current = [...values, ...also].flatMap(spellings);
  const earlierIn = memory === undefined ? () => [] : remember(path.join(memory, 'secret-traces'), current);
  const maskCurrent = maskOf(current);
  return (text) => {
    const found = [...earlierIn(text), ...secretsByShape(text).flatMap(spellings)];
    return found.length === 0 ? maskCurrent(text) : maskOf([...current, ...found])(text);
  };
}

function maskOf(secrets: string[]): Mask {
  if (secrets.length === 0) return (text) => text;
  // The longest goes first, so that a secret which starts with another is masked whole.
  const longestFirst = [...new Set(secrets)].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(patternOf).join('|'), 'g');
  return (text) => text.replace(pattern, MASKED);
}

/** A short secret is matched only as a whole word, so that it does not eat into longer ones. */
function patternOf(secret: string): string {
  const literal = escape(secret);
  return /^\w{1,7}$/.test(secret) ? `(?<![a-zA-Z\\d])${literal}(?![a-zA-Z\\d])` : literal;
}
