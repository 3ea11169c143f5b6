// Telling a command that cannot run on this machine from one that merely fails before the work is done.
import path from 'node:path';
import which from 'which';
import type { UnitSpec } from '../../workflow/plan';
import type { CommandEnd } from '../../workflow/reasons';
import { normaliseScopeEntry, scopeMatcher, type Scope } from '../../workflow/scope';
import { isManifest } from '../../workflow/test-files';

/** In the error that Baton's own shell gave for the command. */
const SHELL_COMPLAINTS = [
  /\((.+?): (?:command )?not found\)/,
  /\((\S+): Permission denied\)/,
  /\('(.+?)' is not recognized\)/,
];

/** In the output of a tool that the command starts, and that starts the real runner in turn. */
const TOOL_COMPLAINTS = [
  /^(?:\/bin\/)?sh: (?:(?:line )?1: )?(\S+): (?:command )?not found$/m,
  /^make(?:\[\d+\])?: (\S+): (?:No such file or directory|Command not found)$/m,
  /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
  /Missing script: "?([\w:.-]+)/,
  /^error: no such (?:sub)?command: `(.+?)`/m,
];

/** No unit writes one of these itself. */
const RUNNERS = /^(pytest|mypy|ruff|tox|jest|vitest|mocha|ava|tap|tsc|tsx|eslint|playwright|nextest)$/;

/** These run in the shell itself, or say too little about what comes after them. */
const SHELL_WORDS =
  /^(!|\.|:|\[\[?|cd|test|true|false|echo|printf|export|source|set|exec|eval|exit|if|for|while|until|case|command|type|time|read|trap|ulimit|umask|unset|call|dir|del|copy|pushd)$/i;

/** The program, module or script that a failed command says is not there. */
export function missingIn({ error, exitCode }: CommandEnd, output: string): string | undefined {
  if (exitCode === 0 && error === undefined) return undefined;
  const found = (patterns: RegExp[], text: string) => patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return found(SHELL_COMPLAINTS, error ?? '') ?? found(TOOL_COMPLAINTS, output.replaceAll('\r', ''));
}

const wordsOf = (command: string) =>
  (command.match(/"[^"]*"|'[^']*'|[^\s;&|()]+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, '$2'));

const isRelativePath = (word: string) => /[\\/]/.test(word) && !path.isAbsolute(word);

function namesFileIn(scope: Scope, words: string[]): boolean {
  const inScope = scopeMatcher(scope);
  const looksLikeFile = (word: string) => /^[^-].*[./\\]/.test(word) && !path.isAbsolute(word);
  return words.filter(looksLikeFile).map(normaliseScopeEntry).some(inScope);
}

/** Whether the unit's own work could make `missing` appear. Where that is open, the answer is yes. */
export function mayBring({ scope, setup }: UnitSpec, command: string, missing: string): boolean {
  const words = wordsOf(command);
  const startsTheCommand = words[0] === missing;
  const isLookedUpOnPath = startsTheCommand && !isRelativePath(missing);
  // The command runs a file of the unit's, which may be what asks for it.
  if (!isLookedUpOnPath && !RUNNERS.test(missing) && namesFileIn(scope, words)) return true;
  // What comes before it in the command may build it, or change the folder that it is looked for in.
  if (!startsTheCommand && isRelativePath(missing)) return true;

  const hasManifest = scope.some(isManifest);
  if (setup !== undefined) {
    // The unit may change what its setup installs.
    const hasFolder = scope.some((entry) => !/\.\w+$/.test(entry));
    return hasManifest || hasFolder || namesFileIn(scope, wordsOf(setup));
  }
  // A script is written in a manifest, and a module run by name may be the unit's own.
  const [topModule = missing] = missing.split('.');
  const isOwnModule = scope.some((entry) => entry.split(/[/.]/).includes(topModule));
  return !startsTheCommand && (hasManifest || isOwnModule);
}

/** The program with which a command line starts, if it is certainly not to be found. It runs nothing. */
export function absentProgram(command: string, cwd: string, env: NodeJS.ProcessEnv): string | undefined {
  const [first] = wordsOf(command);
  // A variable, a wildcard or an assignment leaves it open what will run.
  if (first === undefined || SHELL_WORDS.test(first) || /[$%`=*~<>{#]/.test(first)) return undefined;
  const folders = [env.PATH ?? env.Path ?? '', ...(process.platform === 'win32' ? [cwd] : [])].join(path.delimiter);
  const found = which.sync(isRelativePath(first) ? path.resolve(cwd, first) : first, { path: folders, nothrow: true });
  return found ? undefined : first;
}
