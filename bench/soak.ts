// `npm run soak [KILLS] [SEED]` kills the runner at random moments, over real agents, proofs, probes, checks and
// landings. Its workflows take turns between sealed lanes and copies.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { IN_COPIES, Project, writer } from '../test/support/project';
import { seededRandom } from './lib/inputs';

const [wantedKills = 2000, seed = 1] = process.argv.slice(2).map(Number);
const random = seededRandom(seed);
const UNITS = 8;
const FILES = 20;
const totals = { kills: 0, sealed: 0, copies: 0, lostChanges: 0, repeatedCalls: 0, leftoverProcesses: 0 };
/** The last event before each kill, which shows what the kills have hit. */
const killedAfter = {};

const eachUnit = (make) => Array.from({ length: UNITS }, (_, at) => make(`u${at}`, at));

function newProject(lanes) {
  return new Project({
    env: lanes === 'copies' ? IN_COPIES : {},
    data: { files: FILES },
    files: Object.fromEntries(
      eachUnit((unit) => [
        [`${unit}/log`, 'mine\n'],
        [`${unit}/twice.js`, 'exports.twice = (n) => n;\n'],
      ]).flat(),
    ),
    agent: async ({ unit, data, write, fs, sleep, spawn, folder }) => {
      spawn('sleep', ['600'], { argv0: `${folder}/left-behind`, detached: true, stdio: 'ignore' }).unref();
      fs.appendFileSync(`${unit}/log`, 'agent\n');
      await sleep(Math.random() * 150);
      write(`${unit}/twice.js`, 'exports.twice = (n) => n + n;\n');
      for (let file = 0; file < data.files; file++) write(`${unit}/${file}.txt`, `${unit} ${file}\n`);
    },
  });
}

/** A probe that a kill has left in the code would show here too. */
function lostChanges(project, run, notes) {
  const isWhole = ({ unit, proof, probes }) =>
    proof === 'proved' &&
    probes?.caught > 0 &&
    project.read(`${unit}/log`) === 'mine\nagent\n' &&
    project.read(`${unit}/twice.js`) === 'exports.twice = (n) => n + n;\n' &&
    fs.readdirSync(`${project.repo}/${unit}`).length === FILES + 2 &&
    Array.from({ length: FILES }).every((_, file) => project.read(`${unit}/${file}.txt`) === `${unit} ${file}\n`);
  const broken = run.units.filter((unit) => !isWhole(unit));
  for (const unit of broken) console.error(JSON.stringify(unit));
  const stored = new Set(run.notes.map(({ text }) => text));
  return broken.length + notes.filter((text) => !stored.has(text)).length;
}

/** Every process of the workflow has its folder among its arguments. Sealed ones have other pids inside than out. */
function leftovers({ folder }) {
  const lines = execFileSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => line.includes(folder));
}

function lastEvent(project) {
  const journal = fs.readFileSync(`${project.env.BATON_HOME}/workflows/${project.id}.jsonl`, 'utf8');
  const types = Array.from(journal.matchAll(/"events":\[\{"type":"(\w+)"/g), (match) => match[1]);
  return types.findLast((type) => type !== 'noted');
}

async function soakOneWorkflow(lanes) {
  const project = newProject(lanes);
  const units = eachUnit((unit, at) => {
    const positive = `node -e "assert.equal(require('./${unit}/twice').twice(3), 6)" "${project.folder}"`;
    const depends_on = at > 3 && random() < 0.7 ? [`u${Math.floor(random() * at)}`] : [];
    return writer(unit, { scope: unit, proof: { positive }, depends_on });
  });
  const checks = [`sleep 0.02 && grep -q mine u0/log && test -n "${project.folder}"`];
  await project.add(units, { checks, limits: { max_attempts: 1 } });

  const acknowledged = [];
  for (let over = false; !over && totals.kills < wantedKills;) {
    const running = project.startRun();
    const text = `note ${totals.kills}`;
    const noting = project.baton('note', project.id, text);
    // Most runners die young. A few live long enough for the steps that cannot be taken up halfway.
    await Promise.race([running, sleep(150 + random() * (random() < 0.85 ? 1000 : 4000))]);
    running.child.kill('SIGKILL');
    over = (await running).code !== null;
    if ((await noting).code === 0) acknowledged.push(text);
    if (over) break;
    totals.kills++;
    const event = lastEvent(project);
    killedAfter[event] = (killedAfter[event] ?? 0) + 1;
  }
  const run = await project.run();

  const left = leftovers(project);
  for (const line of left) console.error(`Left over: ${line}`);
  totals[lanes]++;
  totals.lostChanges += lostChanges(project, run, acknowledged) + Number(run.status !== 'completed');
  totals.repeatedCalls += project.called.length - new Set(project.called).size;
  totals.leftoverProcesses += left.length;
  if (run.status !== 'completed') console.error(`A workflow ended ${run.status}: ${run.reason}`);
  console.error(JSON.stringify(totals));
}

async function main() {
  while (totals.kills < wantedKills) await soakOneWorkflow(totals.sealed > totals.copies ? 'copies' : 'sealed');
  const { kills, sealed, copies, ...faults } = totals;
  console.log(`${kills} kills over workflows of ${UNITS} units: ${sealed} in sealed lanes, ${copies} in copies`);
  console.log('killed after:', killedAfter);
  console.log(
    `lost changes: ${faults.lostChanges}\nrepeated agent calls: ${faults.repeatedCalls}\nleftover processes: ${faults.leftoverProcesses}`,
  );
  process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0;
}
void main();
