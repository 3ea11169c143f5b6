// What Baton knows of the programs that a project's scripts run.

const program = (names: string) => new RegExp(String.raw`(?:^|[\s/\\])(?:${names})(?:\.js)?(?:\s|$)`);

const TEST_RUNNERS = program(
  String.raw`_?mocha|jest|vitest|ava|tape?|uvu|jasmine|borp|pytest|unittest|(?:node|tsx)\b.* --test|(?:bun|go|cargo) test`,
);
const TYPE_CHECKERS = program('tsc|tsgo|vue-tsc|svelte-check|mypy|pyright');
const LINTERS = program(
  'eslint|xo|standard|biome|oxlint|stylelint|prettier|tsd|ruff|flake8|pylint|go vet|cargo clippy',
);

export const runsTests = (step: string) => TEST_RUNNERS.test(step);
export const checksTypes = (step: string) => TYPE_CHECKERS.test(step);
export const onlyLints = (step: string) => (checksTypes(step) || LINTERS.test(step)) && !runsTests(step);

/** Whether a step judges the project, as one that builds or cleans it does not. */
export function isJudging(step: string): boolean {
  const runsOwnCheck = /^(node|tsx|python3?|sh|bash) .*(test|spec|lint|check)/.test(step);
  return runsTests(step) || onlyLints(step) || runsOwnCheck;
}

const TEXT_TOOLS = String.raw`[ef]?grep|git grep|rg|findstr|cat|head|tail|wc|test|\[|cut|tr|sort|uniq|diff|cmp|ls|stat`;
const SHELL_GLUE = 'cd|echo|printf|exit|true|false';
/** For the languages that Baton does not parse. In the others, a harmless edit shows up any such tool. */
const UNPARSED_LINTERS = [
  'shellcheck|shfmt|rubocop|standardrb|clang-tidy|clang-format|cppcheck|cpplint|phpcs|phpstan|psalm|php-cs-fixer',
  'ktlint|detekt|swiftlint|swiftformat|luacheck|perlcritic|hlint|sqlfluff|eslint|prettier',
  'dotnet format|dart (?:analyze|format)|mix (?:credo|format)',
  String.raw`(?:ba|z)?sh -n|ruby -w?c|php -l|perl -w?c|(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+) (?:.* )?-fsyntax-only`,
].join('|');
const READS_TEXT = new RegExp(
  String.raw`^[\s!(]*(?:${TEXT_TOOLS}|${SHELL_GLUE}|(?:bundle exec |npx |\S*bin/)?(?:${UNPARSED_LINTERS}))(?:[\s)]|$)`,
);

/** Whether a command only looks at the text of files, and runs none of the project's code. */
export function onlyReadsText(command: string): boolean {
  const withoutLiterals = command.replace(/'[^']*'|"[^"$`]*"|\d?>&\d/g, '_');
  // Each of these starts another program: a list, a pipe or a substitution.
  const steps = withoutLiterals.split(/[;&|\n`]+|[$<]\(/);
  return steps.every((step) => step.trim() === '' || READS_TEXT.test(step));
}

const REWRITES = [
  /\s--(fix|write|apply|apply-unsafe|fix-only|in-place|autocorrect(-all)?|auto-correct)(=true)?(?=[\s"']|$)/,
  /\s--(updateSnapshot|update-snapshots?|snapshot-update|test-update-snapshots)\b/,
  /\b(jest|vitest|ava)\b.*\s(-u|--update)(\s|$)/,
  /\b(prettier|gofmt|gofumpt|goimports|shfmt)\b.*\s-[a-z]?w[a-z]?(\s|$)/,
  /\b(clang-format|autopep8|yapf|sed)\b.*\s-i(\s|$)/,
  /(^|[\s/])(black|isort|ruff format|cargo( \+\S+)? fmt|rustfmt|deno fmt|oxfmt)(?=\s|$)(?!.*\s(--check|--diff|-c\b))/,
  /\b(go fmt|go mod tidy(?! -diff)|dprint fmt|gts fix|pre-commit run|lint-staged)\b/,
];

const WATCHES = [
  /\s--(watch|watchAll|ui|looponfail)(=true)?(?![\w-]|[= ]false)/,
  /\b(tsc|mocha|vitest|ava|tap|rollup)\b.*\s-w(\s|$)/,
  /\b(nodemon|ptw|watchexec|entr|(vitest|tsx|cargo) (watch|dev)|cypress open)\b/,
];

const rewritesFiles = (step: string) => REWRITES.some((pattern) => pattern.test(step));
export const watches = (step: string) => WATCHES.some((pattern) => pattern.test(step));

/** Whether steps end by themselves and leave the source as it is. */
export function onlyLooks(steps: string[]): boolean {
  return !steps.some((step) => rewritesFiles(step) || watches(step));
}
