// Runs the program that lists processes. One that is missing, forbidden or stuck prints nothing.
import { execFile, spawnSync } from 'node:child_process';

export type Query = [program: string, args: string[]];

const options = () => ({
  encoding: 'utf8' as const,
  env: { ...process.env, LC_ALL: 'C', TZ: 'UTC' },
  maxBuffer: 256 << 20,
  timeout: 20_000,
  windowsHide: true,
});

export function outputOfSync([program, args]: Query): string {
  const { status, stdout } = spawnSync(program, args, options());
  return status === 0 ? stdout : '';
}

export function outputOf([program, args]: Query): Promise<string> {
  const answer = new Promise<string>((resolve) => {
    // PowerShell does not exit while its stdin is open.
    execFile(program, args, options(), (error, stdout) => resolve(error ? '' : stdout)).stdin?.end();
  });
  // A start that a policy forbids is thrown, not passed to the callback.
  return answer.catch(() => '');
}
