import path from 'node:path';
import { go } from './go';
import { java } from './java';
import { javascript, tsx, typescript } from './javascript';
import type { Language } from './language';
import { python } from './python';
import { rust } from './rust';

function byExtension<Value>(groups: [Value, string][]): Map<string, Value> {
  return new Map(groups.flatMap(([value, extensions]) => extensions.split(' ').map((name) => [`.${name}`, value])));
}

const PARSED = byExtension([
  [javascript, 'js cjs mjs jsx'],
  [typescript, 'ts cts mts'],
  [tsx, 'tsx'],
  [python, 'py'],
  [go, 'go'],
  [rust, 'rs'],
  [java, 'java'],
]);

// Only comments that start a line are matched, because without a parser a `#` or `//` later on may be inside a string.
const SLASHES = /^[ \t]*(\/\/.*|\/\*[^]*?\*\/)/gm;
const HASH = /^[ \t]*#(?!!).*/gm;
const DASHES = /^[ \t]*--.*/gm;

const OTHER_PROGRAMS = byExtension([
  [SLASHES, 'c h cc cpp cxx hpp m mm cs kt kts scala groovy swift dart php zig sol vue svelte astro'],
  [HASH, 'rb sh bash zsh pl pm r ex exs jl ps1 nim cr tcl'],
  [DASHES, 'lua sql hs elm'],
]);

const SETTINGS = byExtension([
  [HASH, 'yml yaml toml ini cfg conf properties cmake mk tf'],
  [SLASHES, 'css scss less jsonc json5 gradle proto'],
]);

const extensionOf = (file: string) => path.posix.extname(file).toLowerCase();

export const languageOf = (file: string): Language | undefined => PARSED.get(extensionOf(file));

/** Whether a file is a program in a language that Baton does not parse. */
export const isOtherProgram = (file: string) => OTHER_PROGRAMS.has(extensionOf(file));

/** Matches the comments of a file that Baton does not parse. */
export const commentPatternOf = (file: string): RegExp | undefined =>
  OTHER_PROGRAMS.get(extensionOf(file)) ?? SETTINGS.get(extensionOf(file));
