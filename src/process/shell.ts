import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import os from 'node:os';
import { Refusal } from '../workflow/errors';
import { cmdMisreading } from './cmd-syntax';
import { outputOf } from './tables/query';

const WINDOWS = process.platform === 'win32';

/** The shell starts its own complaints with this name, which tells them from those in a test's log. */
const NAME = 'baton-shell';

/** A group of its own lets a whole tree be found. On Windows `detached` would open a console window instead. */
export const OWN_GROUP = { detached: !WINDOWS, windowsHide: true };

/** Why this platform's shell would run a command in another way than it reads, if it would. */
export function shellMisreading(command: string): string | undefined {
  return WINDOWS ? cmdMisreading(command) : undefined;
}

/**
 * Throws rather than run a command that the shell would misread, since its exit code would mean nothing.
 * `wrapper` is a sandbox's command line, which the shell's own is appended to.
 */
export function spawnShell(command: string, options: SpawnOptions, wrapper: string[] = []): ChildProcess {
  const misreading = shellMisreading(command);
  if (misreading) throw new Refusal(misreading);
  if (WINDOWS) return spawn(command.trim(), { ...options, ...OWN_GROUP, shell: true });
  const [program, ...args] = [...wrapper, '/bin/sh', '-c', command, NAME];
  return spawn(program, args, { ...options, ...OWN_GROUP });
}

/** A sandbox that cannot start exits as a failing test would. Only its message, the whole output, tells them apart. */
export function sandboxComplaint(output: string): string | undefined {
  return /^(?:bwrap|sandbox-exec): .+$/.exec(output.trim())?.[0];
}

/** Kills a living child that was started in a group of its own, with that group. */
export async function killGroup(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (WINDOWS)
    await outputOf([`${process.env.SystemRoot}\\System32\\taskkill.exe`, ['/F', '/T', '/PID', `${child.pid}`]]);
  else process.kill(-child.pid, 'SIGKILL');
  child.kill('SIGKILL');
}

// cmd.exe exits with a plain 1 for an unknown command, so there the message, in English only, is all there is.
const COMPLAINT = WINDOWS
  ? /('[^'\n]{1,200}' is not recognized) as an internal or external command/
  : new RegExp(
      `${NAME}: (?:-c: )?(?:(?:line )?\\d+: )?(.{1,200}: (?:command )?not found|[^\\s:]+: Permission denied|` +
        '(?:test|\\[): .{0,200}(?:unexpected operator|expected)|[Ss]yntax error.{0,200})$',
      'm',
    );

/** What the shell could not run, if it says so. The exit code hides that in `! mistyped` and `mistyped | wc`. */
export function shellComplaint(output: string): string | undefined {
  return COMPLAINT.exec(output)?.[1];
}

/** What an exit code means when the shell could not start the command. */
export function startFailure(exitCode: number | null): string | undefined {
  if (exitCode === 126) return 'not executable';
  return exitCode === 127 || exitCode === 9009 ? 'not found' : undefined;
}

/** A shell reports a child that a signal killed as 128 plus its number. Windows has status codes for the same. */
export function signalBehind(exitCode: number | null): string | undefined {
  if (exitCode === null) return undefined;
  if (WINDOWS) return exitCode >= 0xc0000000 && exitCode < 0xd0000000 ? `status 0x${exitCode.toString(16)}` : undefined;
  return Object.entries(os.constants.signals).find(([, number]) => number === exitCode - 128)?.[0];
}
