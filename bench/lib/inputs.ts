// Seeded inputs, so that every run measures the same work.
import { writer } from '../../test/support/project';
import { writeFiles } from '../../test/support/scratch';

/** Numbers in [0, 1), from the Park-Miller generator. */
export function seededRandom(seed) {
  let state = (seed * 7919) % 2147483647;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

export const listOf = (count, item) => Array.from({ length: count }, (_, at) => item(at));

export const linesOf = (count, line) => `${listOf(count, line).join('\n')}\n`;

/** Writers in about √n layers, each with one or two dependencies up to three layers back. */
export function layeredUnits(count, seed = 1) {
  const random = seededRandom(seed);
  const width = Math.ceil(Math.sqrt(count));
  return Array.from({ length: count }, (_, at) => {
    const layerStart = at - (at % width);
    const earlier = () => `u${layerStart - 1 - Math.floor(random() * Math.min(layerStart, 3 * width))}`;
    return writer(`u${at}`, {
      depends_on: layerStart === 0 ? [] : Array.from({ length: random() < 0.5 ? 1 : 2 }, earlier),
    });
  });
}

export const wideUnits = (count) => Array.from({ length: count }, (_, at) => writer(`u${at}`));

export const chainedUnits = (count) =>
  Array.from({ length: count }, (_, at) => writer(`u${at}`, { depends_on: at > 0 ? [`u${at - 1}`] : [] }));

/** A project of this many files of up to 4 kB: one in five is source, and the rest are installed packages. */
export function fillProject(folder, count, seed = 1, filesPerSource = 5) {
  const random = seededRandom(seed);
  for (let at = 0; at < count; at++) {
    const name = `${at % filesPerSource === 0 ? 'src' : 'node_modules'}/p${Math.floor(at / 400)}/d${Math.floor(at / 20) % 20}/f${at}.js`;
    writeFiles(folder, { [name]: `// ${at}\n${'x'.repeat(random() * 4000)}` });
  }
}

/** An agent command with no start-up time of its own, which does a plain writer's work after `before`. */
export const shellAgent = (before = ':') => [
  '--agent-command',
  `${before}; echo "$BATON_UNIT" > "$BATON_UNIT.txt"; echo '{"confidence":1}'`,
];

/** The same graph, with its units taking turns at 50 files, so that the project does not grow with the plan. */
export function onSharedFiles(units) {
  return units.map((unit, at) => ({
    ...unit,
    scope: `${at % 50}.txt`,
    proof: { positive: `grep -qx ${unit.unit} ${at % 50}.txt` },
  }));
}

export const SHARED_FILES_AGENT = ['--agent-command', 'echo "$BATON_UNIT" >> "$(( ${BATON_UNIT#u} % 50 )).txt"'];

/** Spec Kit's list, in phases of twenty tasks that may run together. */
export function specKitTasks(count, { firstId = 1 } = {}) {
  const heading = (at) => (at % 20 === 0 ? `## Phase ${at / 20 + 1}\n` : '');
  return linesOf(count, (at) => `${heading(at)}- [ ] T${firstId + at} [P] Change src/f${at}.js`);
}
