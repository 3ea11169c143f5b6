import { resolveCommand } from 'package-manager-detector/commands';
import { detect } from 'package-manager-detector/detect';
import type { Agent } from 'package-manager-detector';
import { checksTypes, onlyLooks } from '../programs';
import { scriptsIn, stepsOf, type Scripts } from '../scripts';
import type { Found, Purpose } from './found';
import type { ProjectFiles } from './project-files';

/** The names that scripts go by, the likeliest first. */
const NAMES: Record<Purpose, string[]> = {
  test: ['test', 'test:ci', 'test:run', 'test:once', 'test:unit', 'test-unit', 'unit', 'tests'],
  types: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'types:check',
    'test:types',
    'lint:types',
    'types',
    'tsc',
  ],
  lint: ['lint', 'lint:check', 'lint:ci', 'check:lint', 'test:lint', 'eslint', 'check'],
};

/** Runners that watch unless they are told not to. */
const RUN_ONCE = [
  { runner: /\bvitest(?!.*\s(run|--run|--watch=false|--no-watch)\b)/, flag: '--run' },
  { runner: /\b(react-scripts|craco|react-app-rewired) test(?!.*--watchAll=false)/, flag: '--watchAll=false' },
  { runner: /\bng test(?!.*--(watch[= ]false|no-watch))/, flag: '--watch=false' },
];

export async function packageManagerOf(files: ProjectFiles): Promise<Agent | undefined> {
  if (!files.has('package.json')) return undefined;
  const strategies = ['lockfile', 'packageManager-field', 'devEngines-field', 'install-metadata'] as const;
  return (await detect({ cwd: files.root, strategies: [...strategies] }))?.agent ?? 'npm';
}

export async function findJavaScript(files: ProjectFiles): Promise<Found> {
  const manager = await packageManagerOf(files);
  if (!manager) return {};
  const scripts = scriptsIn(files.read('package.json'));
  const found: Found = {};
  const covered: string[] = [];
  for (const purpose of ['test', 'types', 'lint'] as const) {
    const [script] = NAMES[purpose].flatMap((name) => usableScript(name, scripts) ?? []);
    // A test script often lints and checks types too.
    if (!script || script.steps.every((step) => covered.includes(step))) continue;
    covered.push(...script.steps);
    found[purpose] = commandFor(manager, 'run', [script.name, ...script.flags]);
  }
  if (!found.types && !covered.some(checksTypes) && files.has('tsconfig.json') && files.has('node_modules/.bin/tsc')) {
    found.types = commandFor(manager, 'execute-local', ['tsc', '--noEmit']);
  }
  return found;
}

function usableScript(name: string, scripts: Scripts) {
  const text = scripts.get(name);
  if (!text?.trim() || /no test specified|^(echo\b[^&;|]*|true|exit \d+)$/i.test(text.trim())) return undefined;
  const steps = stepsOf(`npm run ${name}`, scripts);
  if (!onlyLooks(steps)) return undefined;
  // Flags that follow a script's name reach only the last command of its text.
  const lastCommand = text.split('&&').at(-1)?.trim();
  const watching = steps.flatMap((step) =>
    RUN_ONCE.flatMap(({ runner, flag }) => (runner.test(step) ? { step, flag } : [])),
  );
  if (watching.some(({ step }) => step !== lastCommand)) return undefined;
  return { name, steps, flags: watching.map(({ flag }) => flag) };
}

function commandFor(manager: Agent, action: 'run' | 'execute-local', args: string[]): string | undefined {
  const resolved = resolveCommand(manager, action, args);
  const line = resolved && [resolved.command, ...resolved.args].join(' ');
  // `bun test` would be Bun's own runner, and not the script.
  return line?.replace(/^(npm|pnpm|yarn) run test(?= |$)/, '$1 test');
}
