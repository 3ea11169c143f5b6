// What an agent may run on a host that works from a list of commands.
import type { AgentRequest } from '../host';

/** The hosts check the paths that these name, and some models have no other way to move or delete a file. */
const FILE_COMMANDS = ['mkdir', 'touch', 'cp', 'mv', 'rm', 'rmdir', 'chmod'];
/** A writer that may run one of these can run the same code by the others. */
const NODE_TESTS = ['node', 'npm test', 'npm run'];
/** These can publish or push, so only the approved subcommand is allowed. */
const HAS_SUBCOMMANDS = ['git', 'gh', 'npm'];
/** Their options that may come before the subcommand, and take the next word as a value. */
const TAKES_VALUE = ['-C', '-c', '--git-dir', '--work-tree', '--prefix', '-w', '--workspace', '-R', '--repo'];

/** A reader of the real folder gets no shell, since an allowed program could change the folder. */
export const mayRunCommands = ({ access, inRealFolder }: AgentRequest) => access === 'write' || !inRealFolder;

/** The beginnings of the commands that the agent may run. */
export function allowedStems(request: AgentRequest): string[] {
  if (!mayRunCommands(request)) return [];
  const stems = request.commands.flatMap(commandStems);
  if (request.access === 'write') {
    const usesNode = stems.some((stem) => NODE_TESTS.includes(stem));
    stems.push(...FILE_COMMANDS, ...(usesNode ? NODE_TESTS : []));
  }
  return [...new Set(stems)];
}

/** How each command in a line begins: `CI=1 npm -w api test | tail -3` has `npm -w api test` and `tail`. */
export function commandStems(line: string): string[] {
  const tokens = line.replace(/\d*>&\d/g, '').match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s;&|()])+|[;&|()\n]/g) ?? [];
  const commands: string[][] = [[]];
  for (const token of tokens) {
    if (/^[;&|()\n]$/.test(token)) commands.push([]);
    else commands.at(-1)?.push(token);
  }
  return commands.flatMap((words) => stemOf(words) ?? []);
}

function stemOf(words: string[]): string | undefined {
  const start = words.findIndex((word) => !/^(!$|\w+=)/.test(word));
  const [program = '', ...args] = words.slice(start);
  if (!/^[\p{L}\p{N}_./\\:@+~-]+$/u.test(program)) return undefined;
  if (!HAS_SUBCOMMANDS.includes(program)) return program;
  const subcommand = args.findIndex((word, at) => !word.startsWith('-') && !TAKES_VALUE.includes(args[at - 1] ?? ''));
  const stem = [program, ...args.slice(0, subcommand + 1)].join(' ');
  // A host would read these characters as part of its rule.
  return subcommand < 0 || /[*(),]/.test(stem) ? undefined : stem;
}
