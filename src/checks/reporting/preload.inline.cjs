// Loaded into a check's Node processes through NODE_OPTIONS, so it reaches a test runner behind any script.
// It asks the runner for a report in this folder. Which tests run, and whether the run passes, stay as they were.
const fs = require('node:fs');
const path = require('node:path');
const { isMainThread } = require('node:worker_threads');

/** Programs that only start others. */
const LAUNCHERS =
  /^(npm|npx|pnpm|yarn|corepack|npm-run-all2?|concurrently|turbo|nx|lerna|wireit|cross-env|dotenv(-cli)?|nyc|c8)\b/;

const reportOf = (tool) => path.join(__dirname, `${tool}-${process.pid}.json`);
const has = (args, flag) => args.some((arg) => flag.test(arg));

/** A runner that stops at an old failure would hide a new one. */
function withoutBail(args) {
  const isBail = (arg) => /^(--bail(=.*)?|-b)$/.test(arg);
  const isItsNumber = (arg, index) => /^\d+$/.test(arg) && isBail(args[index - 1] ?? '');
  return [...args.filter((arg, index) => !isBail(arg) && !isItsNumber(arg, index)), '--bail=0'];
}

const jest = (args) =>
  has(args, /^--(json|outputFile)/) ? args : [...withoutBail(args), '--json', `--outputFile=${reportOf('jest')}`];

const TOOLS = {
  jest,
  'jest-cli': jest,
  vitest(args) {
    if (has(args, /^--outputFile/)) return args;
    const forPeople = has(args, /^--reporter/) ? [] : ['--reporter=default'];
    return [...withoutBail(args), ...forPeople, '--reporter=json', `--outputFile.json=${reportOf('vitest')}`];
  },
  mocha: (args) => [...args, `--require=${path.join(__dirname, 'mocha-listener.cjs')}`],
  // Biome shows twenty diagnostics, and a new one could be the twenty-first.
  '@biomejs/biome': (args) => (has(args, /^--max-diagnostics/) ? args : [...args, '--max-diagnostics=10000']),
  // In a workspace, pnpm stops at the first package that fails.
  pnpm: (args) => (has(args, /^(-r|--recursive)$/) ? ['--no-bail', ...args] : args),
};

function rewriteArguments(rewrite) {
  const end = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
  process.argv.splice(2, end - 2, ...rewrite(process.argv.slice(2, end)));
}

/** The package that this process runs, or else its script's name. */
function programName() {
  const given = process.argv[1] ?? '';
  const script = (fs.existsSync(given) ? fs.realpathSync(given) : given).replaceAll('\\', '/');
  return /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(script)?.[1] ?? path.basename(script);
}

const program = programName();
if (isMainThread && !LAUNCHERS.test(program)) {
  // The project's own programs, and all that they start, must run untouched.
  const others = (process.env.NODE_OPTIONS ?? '').replace(/ ?--require "[^"]*baton-preload\.cjs"/, '');
  if (others) process.env.NODE_OPTIONS = others;
  else delete process.env.NODE_OPTIONS;
}
if (isMainThread && Object.hasOwn(TOOLS, program)) rewriteArguments(TOOLS[program]);
