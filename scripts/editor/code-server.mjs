import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const START_LIMIT_MS = 90_000;

function listeningAddress(server) {
  let output = '';
  return new Promise((resolve, reject) => {
    const fail = (what) => reject(new Error(`code-server ${what}:\n${output}`));
    setTimeout(fail, START_LIMIT_MS, 'did not start in time').unref();
    server.once('error', reject).once('exit', () => fail('ended before it was ready'));
    const read = (text) => {
      output = (output + text).slice(-10_000);
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) resolve(address);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
  });
}

/** Serves a folder on a free loopback port, behind the profile's password. */
export async function startCodeServer(editor, profile, { workspace, trusted = true }) {
  const [program, ...args] = [...editor.cli, ...profile.args];
  args.push('--bind-addr=127.0.0.1:0', '--disable-proxy', '--disable-getting-started-override');
  if (trusted) args.push('--disable-workspace-trust');
  // In a process group of its own, so that its extension hosts and terminals end with it.
  const server = spawn(program, args, { env: profile.env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = new Promise((resolve) => server.once('exit', resolve).once('error', resolve));

  const signal = (name) => {
    try {
      if (server.pid) process.kill(-server.pid, name);
    } catch (error) {
      // macOS answers EPERM for a group that holds only exited processes.
      if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
    }
  };
  const kill = () => signal('SIGKILL');
  process.once('exit', kill);
  const stop = async () => {
    signal('SIGTERM');
    await Promise.race([ended, sleep(3000, undefined, { ref: false })]);
    kill();
    process.off('exit', kill);
  };

  try {
    const url = new URL(await listeningAddress(server));
    url.searchParams.set(workspace.endsWith('.code-workspace') ? 'workspace' : 'folder', workspace);
    return { url, ended, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
