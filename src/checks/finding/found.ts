export type Purpose = 'test' | 'types' | 'lint';

/** The commands of one toolchain, by what each is for. */
export type Found = Partial<Record<Purpose, string>>;

/** How a project's own program is called, which on Windows is not with `./`. */
export function ownProgram(posix: string, windows: string): string {
  return process.platform === 'win32' ? windows : posix;
}
