// `npm run bench [NAME...]` measures each row beside its baseline, and prints medians and ratios.
import os from 'node:os';
import * as checks from './checks';
import * as editor from './editor';
import * as editorGrowth from './editor-growth';
import * as followUps from './follow-ups';
import * as green from './green';
import * as growth from './growth';
import * as lanes from './lanes';
import * as planFiles from './plan-files';
import * as probes from './probes';
import * as reads from './reads';
import * as runs from './runs';

const benchmarks = {
  ...runs,
  ...reads,
  ...lanes,
  ...editor,
  ...editorGrowth,
  ...growth,
  ...planFiles,
  ...checks,
  ...probes,
  ...followUps,
  ...green,
};

async function main() {
  const named = process.argv.slice(2);
  const unknown = named.find((name) => !(name in benchmarks));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${Object.keys(benchmarks).join(', ')}.`);
  console.log(`${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${os.type()}, Node ${process.version}\n`);
  for (const name of named.length > 0 ? named : Object.keys(benchmarks)) await benchmarks[name]();
}
void main();
