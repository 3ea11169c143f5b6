// A scripted agent: node agent.cjs FOLDER. It records its call there, and does what the test's function says.
const { execSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

const folder = process.argv[2];
const { BATON_UNIT: unit, BATON_ROLE: role, BATON_ATTEMPT: attempt } = process.env;
const brief = fs.readFileSync(0, 'utf8');
const log = (name, entry) => fs.appendFileSync(path.join(folder, name), `${JSON.stringify(entry)}\n`);
log('calls.jsonl', { unit, role, attempt: Number(attempt), brief, pid: process.pid, cwd: process.cwd() });
log('spans.jsonl', { start: unit });

const tools = {
  unit,
  role,
  attempt: Number(attempt),
  brief,
  fs,
  sleep,
  spawn,
  /** The folder for a test's own notes, outside the project. */
  folder,
  data: JSON.parse(fs.readFileSync(path.join(folder, 'data.json'), 'utf8')),
  sh: (command) => execSync(command, { encoding: 'utf8' }),
  write(file, content) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  },
  /** The work of a plain `writer(id)`. */
  work: () => role === 'implementer' && tools.write(`${unit}.txt`, `${unit}\n`),
  /** Waits until the test opens a gate. */
  async gate(name) {
    fs.writeFileSync(path.join(folder, `at-${name}`), '');
    while (!fs.existsSync(path.join(folder, `open-${name}`)) && fs.existsSync(folder)) await sleep(15);
  },
};

async function main() {
  const answer = await require(path.join(folder, 'behaviour.cjs'))(tools);
  log('spans.jsonl', { end: unit });
  const result = answer?.units && !answer.confidence ? answer : { confidence: 0.9, ...answer };
  console.log(typeof answer === 'string' ? answer : JSON.stringify(result));
}
void main();
