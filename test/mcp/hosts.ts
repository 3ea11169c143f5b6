import spawn from 'cross-spawn';
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';

// Codex lets commands write anywhere in /tmp, which holds the tests' stores, though not a user's.
const SANDBOX = ['-s', 'workspace-write', '-c', 'sandbox_workspace_write.exclude_slash_tmp=true'];

const WORDS = {
  codex: (flags) => ['exec', '--skip-git-repo-check', ...SANDBOX, ...flags, '-'],
  copilot: (flags) => ['--no-auto-update', '--disable-builtin-mcps', '--no-ask-user', ...flags],
};

/** One turn of a real host, started as a user would and not by Baton. Resolves with all that it printed. */
export async function chat(host, { cwd, env, prompt = 'Go', flags = [] }) {
  const child = spawn(host, WORDS[host](flags), { cwd, env });
  child.stdin.end(prompt);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const printed = (await Promise.all([text(child.stdout), text(child.stderr)])).join('\n');
  assert.equal(await closed, 0, printed);
  return printed;
}
