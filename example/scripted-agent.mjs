// An agent command that needs no account: it replays prepared work for the example's plan.
// Like any agent command it gets the brief on stdin, works in the current folder, and prints its final message.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { finalMessage, planFile, scriptFor } from './script.mjs';

const NOTICE = 'Scripted agent: this work was prepared in advance, and no model is called.';
const { BATON_UNIT: unit, BATON_ROLE: role, BATON_ATTEMPT: attempt, BATON_EXAMPLE_PACE: pace = '1' } = process.env;

/** Pauses after each line, so that a person can watch. BATON_EXAMPLE_PACE scales the pause, and 0 removes it. */
async function report(line) {
  console.error(line);
  await sleep(700 * Number(pace));
}

const blocked = (reason) => finalMessage(reason, { unit, status: 'blocked', confidence: 0, uncertainty: reason });

async function work() {
  if (role === 'planner') {
    return finalMessage(
      "Whatever the request, this is the example's plan.",
      JSON.parse(fs.readFileSync(planFile, 'utf8')),
    );
  }
  const script = scriptFor(unit, { isFirstTry: attempt === '1' });
  if (!script) return blocked(`The script has no unit "${unit}". Dispatch it to Codex, Copilot or another agent.`);

  for (const line of script.progress) await report(line);
  for (const [file, content] of Object.entries(script.files)) {
    await report(`Writing ${file}`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  for (const command of script.result.tests_run) {
    await report(`Running ${command}`);
    // A failure is only mentioned. Whether the work is done is for Baton's own proof to say.
    if (spawnSync(command, { shell: true }).status !== 0) await report(`Failed: ${command}`);
  }
  return script.message;
}

await text(process.stdin);
await report(NOTICE);
process.stdout.write(`${NOTICE}\n\n${await work()}`);
