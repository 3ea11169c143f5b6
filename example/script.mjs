// The prepared work for each unit of the example's plan: script/UNIT/answer.json, and for a writer script/UNIT/files.
// Files in script/UNIT/first-try take their place in the first attempt. They hold a slip, for the shop's tests to catch.
import fs from 'node:fs';
import path from 'node:path';

export const shopFolder = path.join(import.meta.dirname, 'shop');
export const planFile = path.join(shopFolder, 'saved-searches.baton.json');
const scriptFolder = path.join(import.meta.dirname, 'script');

function readFiles(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort() : [];
  return Object.fromEntries(
    names
      .filter((name) => fs.statSync(path.join(folder, name)).isFile())
      .map((name) => [name.replaceAll(path.sep, '/'), fs.readFileSync(path.join(folder, name), 'utf8')]),
  );
}

/** An agent's final message: a summary, then the object that Baton reads. */
export function finalMessage(summary, object) {
  return `${summary}\n\n\`\`\`json\n${JSON.stringify(object, null, 2)}\n\`\`\`\n`;
}

/** A unit's `progress` lines, `files` (path to content), `result` and final `message`, if the script has that unit. */
export function scriptFor(unit, { isFirstTry = false } = {}) {
  if (!fs.readdirSync(scriptFolder).includes(unit)) return undefined;
  const answer = JSON.parse(fs.readFileSync(path.join(scriptFolder, unit, 'answer.json'), 'utf8'));
  const slips = isFirstTry ? readFiles(path.join(scriptFolder, unit, 'first-try')) : {};
  const files = { ...readFiles(path.join(scriptFolder, unit, 'files')), ...slips };
  const result = {
    unit,
    status: 'done',
    skills_used: [],
    files_changed: Object.keys(files),
    commands_run: answer.result.tests_run,
    ...answer.result,
  };
  return { progress: answer.progress, files, result, message: finalMessage(answer.summary, result) };
}
