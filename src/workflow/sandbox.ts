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
