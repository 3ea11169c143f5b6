// What kind of lane a run gets, in words.
import type { Sandbox, WhyNoSandbox } from '../workflow/sandbox';

/** Why there is none, and how to get one. */
export function whyNoSandboxText(why: WhyNoSandbox): string {
  switch (why.kind) {
    case 'turned_off':
      return 'The sandbox is turned off.';
    case 'platform':
      return 'This system has no sandbox that Baton can use. Lanes are sealed on Linux, and so under WSL.';
    case 'not_installed':
      return 'To get sealed lanes, install bubblewrap, or Codex, which carries it.';
    case 'project_holds_home':
      return 'A project that holds your home folder cannot be sealed.';
    case 'self_test_failed':
      return `The sandbox failed its self-test (${why.detail}). On Linux it needs user namespaces, which containers and AppArmor may forbid.`;
  }
}

/** What the commands in a lane can do. */
export function sandboxText(sandbox: Sandbox): string {
  switch (sandbox.kind) {
    case 'sealed':
      return sandbox.overlays
        ? 'Sealed. What proofs, checks and setup write outside their lane is thrown away.'
        : 'Sealed. Outside their lane, proofs, checks and setup can write only to package caches. ' +
            'Installed packages are copied; bubblewrap 0.11 on Linux 5.13 or later would mount them.';
    case 'confined':
      return "Copies, in the system's sandbox. Outside their lane, proofs, checks and setup can write only to caches and temporary folders.";
    case 'none':
      return `Copies, not sealed. Proofs, checks and setup run the agents' code with your own rights. ${whyNoSandboxText(sandbox.why)}`;
  }
}
