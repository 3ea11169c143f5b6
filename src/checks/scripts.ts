import '../workflow/zod';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';

export type Scripts = Map<string, string>;

const packageSchema = z.object({ scripts: z.record(z.string(), z.unknown()) }).catch({ scripts: {} });

/** The scripts of a `package.json`; none if it is missing or broken. */
export function scriptsIn(packageJson: string | undefined): Scripts {
  const { scripts } = packageSchema.parse(parse(packageJson ?? '{}'));
  return new Map(Object.entries(scripts).flatMap(([name, text]) => (typeof text === 'string' ? [[name, text]] : [])));
}

const RUNS_SCRIPT =
  /^(?:npm|pnpm|yarn|bun(?= run)|node(?= --run))(?: (?:run|run-script|--run|-s|--silent))* (?<name>[^\s-]\S*)(?: --(?= ))?(?<rest>.*)$/s;
const RUNS_SEVERAL = /^(?:npm-run-all|run-s|run-p|concurrently) (?<names>.+)$/s;

/** The commands that a line joins with `&&`. */
function chainOf(line: string): string[] {
  const steps = line.match(/(?:'[^']*'|"[^"]*"|[^&]|&(?!&))+(?:&&|$)/g) ?? [];
  return steps.map((step) => step.replace(/&&$/, '').trim()).filter(Boolean);
}

/**
 * What a command line comes down to, in order, once each script that it calls is replaced by its text.
 * `npm test` with `pretest: eslint .` and `test: tsc && mocha` gives `eslint .`, `tsc` and `mocha`.
 */
export function stepsOf(line: string, scripts: Scripts, callers: string[] = []): string[] {
  const stepsOfScript = (name: string, rest = ''): string[] => {
    if (callers.includes(name)) return [];
    const texts = [scripts.get(`pre${name}`), `${scripts.get(name)}${rest}`, scripts.get(`post${name}`)];
    return texts.flatMap((text) => stepsOf(text ?? '', scripts, [...callers, name]));
  };
  return chainOf(line).flatMap((step) => {
    const { name, rest } = RUNS_SCRIPT.exec(step)?.groups ?? {};
    if (name !== undefined && scripts.has(name)) return stepsOfScript(name, rest);
    const several = scriptsNamedIn(RUNS_SEVERAL.exec(step)?.groups?.names ?? '', scripts);
    return several.length > 0 ? several.flatMap((each) => stepsOfScript(each)) : [step];
  });
}

/** The scripts among a task runner's arguments, where `lint:*` stands for all that start so. */
function scriptsNamedIn(args: string, scripts: Scripts): string[] {
  const patterns = args.split(/[\s"'\\]+/).map((word) => word.replace(/^(npm|pnpm|yarn|bun):/, ''));
  return patterns
    .filter((pattern) => /^[\w*]/.test(pattern))
    .flatMap((pattern) => [...scripts.keys()].filter((name) => picomatch.isMatch(name, pattern)));
}
