import { execFile } from 'node:child_process';
import { Refusal, hasCode } from '../workflow/errors';

export interface GitCall {
  /** Any folder of the repository. Paths in the arguments are relative to it. */
  folder: string;
  env: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
  signal?: AbortSignal;
  /** A sandbox's command line, which Git's own is appended to. */
  wrapper?: string[];
}

export interface GitExit {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs the user's own Git, with no shell. It throws only if Git cannot start or is killed. */
export function runGit(args: string[], { folder, env, input, signal, wrapper = [] }: GitCall): Promise<GitExit> {
  const options = { env, signal, encoding: 'buffer', maxBuffer: Infinity, windowsHide: true } as const;
  const [program = 'git', ...rest] = [...wrapper, 'git', '-C', folder, ...args];
  return new Promise((resolve, reject) => {
    const child = execFile(program, rest, options, (error, stdout, stderr) => {
      const exitCode = error ? error.code : 0;
      if (typeof exitCode === 'number') resolve({ exitCode, stdout, stderr: stderr.toString() });
      else reject(hasCode(error, 'ENOENT') ? new Refusal('Git is not installed, or not on your PATH.') : error);
    });
    // Git may end before it has read its input. Its exit code then says why.
    child.stdin?.on('error', () => {});
    child.stdin?.end(input);
  });
}
