// Preloaded into a runner: after each write to its journal and each change to its lease, it waits for another process
// to ask for the status, and appends the answer to the file that SEEN names.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const { NODE_OPTIONS: _, SEEN, ...env } = process.env;
const [, baton, command, id] = process.argv;

function look() {
  const { status, busy } = JSON.parse(execFileSync(process.execPath, [baton, 'status', id, '--json'], { env }));
  fs.appendFileSync(SEEN, `${status}, ${busy ? 'busy' : 'idle'}\n`);
}

function lookAfter(name, applies) {
  const real = fs[name];
  fs[name] = (...args) => {
    const result = real(...args);
    if (applies(...args)) look();
    return result;
  };
}

if (command === 'run') {
  lookAfter('fdatasyncSync', () => true);
  lookAfter('rmdirSync', (folder) => folder.includes('runner.lock'));
}
