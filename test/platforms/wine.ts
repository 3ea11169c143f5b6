// A private Wine with Node for Windows and the built Baton.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/lib/project.mjs';
import { scratch } from '../support/scratch';
import { installWine, WINDOWS_COMPILER, windowsNode } from './programs';

export class Wine {
  start() {
    installWine();
    this.prefix = scratch();
    this.env = {
      PATH: process.env.PATH,
      HOME: this.prefix,
      LANG: 'C.UTF-8',
      WINEPREFIX: this.prefix,
      WINEDEBUG: '-all',
      WINEDLLOVERRIDES: 'mscoree,mshtml=;powershell.exe=n',
      WINEPATH: 'C:\\node',
      BATON_HOME: 'C:\\store',
      BATON_EXAMPLE_PACE: '0',
    };
    // The server would otherwise end, and start again, between two commands.
    this.tool('wineserver', '--persistent');
    this.tool('wineboot', '--init');
    this.tool('winecfg', '-v', 'win10');
    fs.cpSync(windowsNode(), this.file('node/node.exe'));
    for (const name of ['dist', 'example', 'package.json'])
      fs.cpSync(path.join(root, name), this.file(`baton/${name}`), { recursive: true });
    const powerShell = this.file('windows/system32/WindowsPowerShell/v1.0/powershell.exe');
    fs.rmSync(powerShell);
    this.tool(WINDOWS_COMPILER, path.join(__dirname, 'powershell-stand-in.c'), '-o', powerShell);
  }

  /** Ends the processes of this prefix, and no others. */
  end() {
    if (this.env) this.tool('wineserver', '--kill');
  }

  tool(program, ...args) {
    execFileSync(program, args, { env: this.env, stdio: 'ignore' });
  }

  /** Where a path on drive C lies on this machine. */
  file(name) {
    return path.join(this.prefix, 'drive_c', name);
  }

  /** Runs Node in a folder of drive C. Its output goes through files, since it cannot write to a Unix pipe. */
  async node(folder, args) {
    const logs = ['stdout', 'stderr'].map((name) => path.join(scratch(), name));
    const descriptors = logs.map((log) => fs.openSync(log, 'w'));
    const options = { cwd: this.file(folder), env: this.env, stdio: ['ignore', ...descriptors] };
    const [code] = await once(spawn('wine', ['C:\\node\\node.exe', ...args], options), 'exit');
    for (const descriptor of descriptors) fs.closeSync(descriptor);
    const [stdout, stderr] = logs.map((log) => fs.readFileSync(log, 'utf8'));
    return { code, stdout, stderr };
  }

  /** The command's JSON, with its exit code and its stderr. */
  async baton(folder, ...args) {
    const { code, stdout, stderr } = await this.node(folder, ['C:\\baton\\dist\\baton.js', ...args, '--json']);
    return { ...(stdout && JSON.parse(stdout)), code, stderr };
  }

  async living(pids) {
    const script = `${JSON.stringify(pids)}.filter((pid) => { try { return process.kill(pid, 0) } catch {} }).join()`;
    return (await this.node('', ['-p', script])).stdout.match(/\d+/g)?.map(Number) ?? [];
  }
}
