import { onlyLooks } from '../programs';
import { scriptsIn, stepsOf } from '../scripts';
import type { Found, Purpose } from './found';
import type { ProjectFiles } from './project-files';

const TARGETS: Record<Purpose, string[]> = {
  test: ['test', 'tests', 'check'],
  types: ['typecheck', 'type-check', 'types'],
  lint: ['lint'],
};

interface Rule {
  needs: string[];
  recipe: string[];
}

export function findMake(files: ProjectFiles): Found {
  const rules = rulesIn(files.read('GNUmakefile', 'makefile', 'Makefile'));
  const scripts = scriptsIn(files.read('package.json'));
  const commandFor = (purpose: Purpose) => {
    const target = TARGETS[purpose].find(
      (name) => rules.has(name) && onlyLooks(recipesBehind(name, rules).flatMap((line) => stepsOf(line, scripts))),
    );
    return target && `make ${target}`;
  };
  return { test: commandFor('test'), types: commandFor('types'), lint: commandFor('lint') };
}

function rulesIn(makefile: string): Map<string, Rule> {
  const joined = makefile.replaceAll('\r', '').replaceAll('\\\n', ' ');
  const variables = new Map(Array.from(joined.matchAll(/^(\w+) *[:?]*= *(.*)$/gm), ([, name, value]) => [name, value]));
  const text = joined.replace(/\$[({](\w+)[)}]/g, (use, name: string) => variables.get(name) ?? use);
  const rules = new Map<string, Rule>();
  for (const [, targets = '', needs = '', inline = '', below = ''] of text.matchAll(
    /^([^\s:=#][^:=#\n]*)::?(?![:=])([^;#\n]*)(;.*)?.*((?:\n(?:[\t#].*|(?=\n)))*)/gm,
  )) {
    const lines = [inline.slice(1), ...below.split('\n')].map((line) => line.replace(/^[\s@+-]+/, ''));
    for (const target of targets.trim().split(/\s+/)) {
      const rule = rules.get(target) ?? { needs: [], recipe: [] };
      rule.needs.push(...needs.trim().split(/\s+/));
      rule.recipe.push(...lines.filter((line) => line !== '' && !line.startsWith('#')));
      rules.set(target, rule);
    }
  }
  return rules;
}

/** Every line that making a target may run, through what it needs and what it calls. */
function recipesBehind(target: string, rules: Map<string, Rule>): string[] {
  const reached = new Set([target]);
  const lines: string[] = [];
  for (const name of reached) {
    const { needs = [], recipe = [] } = rules.get(name) ?? {};
    const called = recipe.flatMap((line) => /(?:\$[({]MAKE[)}]|\bmake) (.*)/.exec(line)?.[1]?.split(/\s+/) ?? []);
    for (const other of [...needs, ...called]) reached.add(other);
    lines.push(...recipe);
  }
  return lines;
}
