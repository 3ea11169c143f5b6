/** Flags that make a runner name every test, or go on after a failure. None changes whether the run passes. */
const ADDITIONS = [
  { runner: /^go test\b/, flag: '-json', unless: /\s-json\b/ },
  { runner: /^cargo(?: \+\S+)? test\b/, flag: '--no-fail-fast', unless: /\s--no-fail-fast\b/ },
  { runner: /^\S*python\S* -m unittest(?: discover\b)?/, flag: '-v', unless: /\s(-v|--verbose)\b/ },
  { runner: /^\S*python\S* \S*manage\.py test\b/, flag: '-v 2', unless: /\s(-v|--verbosity)/ },
  { runner: /^\S*mvnw?(?:\.cmd)?(?= )/, flag: '--fail-at-end', unless: /\s(-f[afn]|--fail-)/ },
  { runner: /^\S*gradlew?(?:\.bat)?(?= )/, flag: '--continue', unless: /\s--continue\b/ },
  { runner: /^make(?= |$)/, flag: '-k', unless: /\s(-k|--keep-going)\b/ },
];

/** The same command, asking its runner for all results. One whose output may feed another program is left alone. */
export function withFullReport(command: string): string {
  if (/[|<>;`]|\$\(/.test(command.replace(/'[^']*'|"[^"$`]*"/g, ''))) return command;
  const [, opening = '', rest = ''] = /^((?:cd \S+ && )?(?:\w+=\S* )*)(.*)$/s.exec(command) ?? [];
  const addition = ADDITIONS.find(({ runner, unless }) => runner.test(rest) && !unless.test(rest));
  return addition ? opening + rest.replace(addition.runner, `$& ${addition.flag}`) : command;
}
