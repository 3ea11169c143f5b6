/** Why a run's commands are not confined. */
export type WhyNoSandbox =
  | { kind: 'turned_off' }
  | { kind: 'platform' }
  | { kind: 'not_installed' }
  /** Agents keep their sign-in in the home folder, and must not refresh it in a lane. */
  | { kind: 'project_holds_home' }
  | { kind: 'self_test_failed'; detail: string };

/** Linux: programs see the lane at the project's own path. */
export interface Seal {
  kind: 'sealed';
  bwrap: string;
  /** Folders can be mounted copy-on-write. */
  overlays: boolean;
}

/** What surrounds the programs in a lane. `confined` is macOS: a copy, whose commands run in the system's sandbox. */
export type Sandbox = Seal | { kind: 'confined' } | { kind: 'none'; why: WhyNoSandbox };

export const NO_SANDBOX: Sandbox = { kind: 'none', why: { kind: 'turned_off' } };

/** What a proof, check or setup may reach. */
export interface CommandAccess {
  for: 'command';
  network: boolean;
  /** Folders outside the lane in which its writes are real. */
  writable?: readonly string[];
  /** It runs beside other commands in its lane, so what it writes to mounted folders is kept apart from theirs. */
  alongside?: boolean;
}

/** An agent is only kept from the real folder. Its host confines the rest. */
export type Access = CommandAccess | { for: 'agent' };
