// Finds or fetches the toolchains of the real Python, Go and Rust projects that the tests run.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import which from 'which';
import { cache, installFromConda } from '../lib/conda.mjs';

/** `locate` prints the toolchain's own folder. A version manager's shim would not work in a test's private home. */
const TOOLCHAINS = [
  {
    name: 'python',
    needs: 'Python 3 with pytest, ruff, mypy and Poetry',
    locate: ['python3', '-c', 'import sys, pytest, ruff, mypy, poetry; print(sys.prefix)'],
    packages: ['python=3.12', 'pytest', 'ruff', 'mypy', 'poetry'],
  },
  { name: 'go', needs: 'Go', locate: ['go', 'env', 'GOROOT'], packages: ['go-nocgo'] },
  { name: 'rust', needs: 'Rust with cargo', locate: ['rustc', '--print', 'sysroot'], packages: ['rust'] },
];

function programsOf({ name, needs, locate: [program, ...args], packages }) {
  const installed = spawnSync(program, args, { encoding: 'utf8' });
  if (installed.status === 0) return path.join(installed.stdout.trim(), 'bin');
  const prefix = path.join(cache, name);
  if (installFromConda(prefix, packages)) return path.join(prefix, 'bin');
  throw new Error(`The tests need ${needs}. Put it on PATH, or put micromamba there to have it fetched.`);
}

/** A folder with `bwrap` and `socat`, which Claude Code's sandbox needs on Linux. */
export function findSandboxTools() {
  const prefix = path.join(cache, 'sandbox-tools');
  const onPath = ['bwrap', 'socat'].every((tool) => which.sync(tool, { nothrow: true }));
  if (process.platform !== 'linux' || onPath || installFromConda(prefix, ['bubblewrap', 'socat']))
    return path.join(prefix, 'bin');
  throw new Error('The tests need bwrap and socat. Put them on PATH, or put micromamba there to have them fetched.');
}

/** The variables with which a command finds every toolchain, whatever its home folder. */
export function findToolchains() {
  return {
    PATH: [...TOOLCHAINS.map(programsOf), process.env.PATH].join(path.delimiter),
    // With an empty cache, each test would first compile Go's standard library.
    GOCACHE: path.join(cache, 'go-build'),
    GOTOOLCHAIN: 'local',
    GOPROXY: 'off',
    CGO_ENABLED: '0',
    CARGO_NET_OFFLINE: 'true',
  };
}
