/** A failure that the user can act on. Front ends show its message and no stack; any other error is a bug. */
export class BatonError extends Error {}

/** What the user gave is wrong: a plan, an id, an option. The command line exits with 2. */
export class InputError extends BatonError {}

/** The request is well formed but cannot be met now. The command line exits with 1. */
export class Refusal extends BatonError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether a system call failed with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** For work whose failure, of whatever kind, means only that there is nothing to be had. */
export function orElse<Value>(attempt: () => Value, fallback: Value): Value {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}
