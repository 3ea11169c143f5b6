// `npm run soak [KILLS] [SEED]` kills the runner at random moments, over real agents, proofs and landings.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Project, isRunning, writer } from '../test/support/project';
import { seededRandom } from './lib/inputs';

const [wantedKills = 500, seed = 1] = process.argv.slice(2).map(Number);
const random = seededRandom(seed);
const UNITS = 12;
const FILES = 20;
const totals = { kills: 0, workflows: 0, lostChanges: 0, repeatedCalls: 0, leftoverProcesses: 0 };

function newProject() {
  return new Project({
    data: { files: FILES },
    files: Object.fromEntries(Array.from({ length: UNITS }, (_, at) => [`u${at}/log`, 'mine\n'])),
    agent: async ({ unit, data, write, fs, sleep, spawn, folder }) => {
      const child = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
      child.unref();
      fs.appendFileSync(`${folder}/pids`, `${process.pid}\n${process.ppid}\n${child.pid}\n`);
      fs.appendFileSync(`${unit}/log`, 'agent\n');
      await sleep(Math.random() * 150);
      for (let file = 0; file < data.files; file++) write(`${unit}/${file}.txt`, `${unit} ${file}\n`);
    },
  });
}

function lostChanges(project, run, notes) {
  const isWhole = ({ unit, proof }) =>
    proof === 'proved' &&
    project.read(`${unit}/log`) === 'mine\nagent\n' &&
    fs.readdirSync(`${project.repo}/${unit}`).length === FILES + 1 &&
    Array.from({ length: FILES }).every((_, file) => project.read(`${unit}/${file}.txt`) === `${unit} ${file}\n`);
  const stored = new Set(run.notes.map(({ text }) => text));
  return run.units.filter((unit) => !isWhole(unit)).length + notes.filter((text) => !stored.has(text)).length;
}

async function soakOneWorkflow() {
  const project = newProject();
  const units = Array.from({ length: UNITS }, (_, at) => {
    const positive = `echo $$ >> "${project.folder}/pids"; sleep 0.02; test -f u${at}/${FILES - 1}.txt`;
    const depends_on = at > 3 && random() < 0.7 ? [`u${Math.floor(random() * at)}`] : [];
    return writer(`u${at}`, { scope: `u${at}`, proof: { positive }, depends_on });
  });
  await project.add(units, { limits: { max_attempts: 1 } });

  const acknowledged = [];
  for (let over = false; !over && totals.kills < wantedKills;) {
    const running = project.startRun();
    const text = `note ${totals.kills}`;
    const noting = project.baton('note', project.id, text);
    await sleep(60 + random() * 800);
    running.child.kill('SIGKILL');
    over = (await running).code !== null;
    if (!over) totals.kills++;
    if ((await noting).code === 0) acknowledged.push(text);
  }
  const run = await project.run();

  const pids = fs.readFileSync(`${project.folder}/pids`, 'utf8').trim().split('\n').map(Number);
  totals.workflows++;
  totals.lostChanges += lostChanges(project, run, acknowledged) + Number(run.status !== 'completed');
  totals.repeatedCalls += project.called.length - new Set(project.called).size;
  totals.leftoverProcesses += pids.filter(isRunning).length;
  if (run.status !== 'completed') console.error(`A workflow ended ${run.status}: ${run.reason}`);
}

async function main() {
  while (totals.kills < wantedKills) await soakOneWorkflow();
  const { kills, workflows, ...faults } = totals;
  console.log(`${kills} kills over ${workflows} workflows of ${UNITS} units`);
  console.log(
    `lost changes: ${faults.lostChanges}\nrepeated agent calls: ${faults.repeatedCalls}\nleftover processes: ${faults.leftoverProcesses}`,
  );
  process.exitCode = Object.values(faults).some(Boolean) ? 1 : 0;
}
void main();
