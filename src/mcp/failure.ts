import type { Engine } from '../runner/engine';
import { BatonError, hasCode, messageOf } from '../workflow/errors';
import { clip } from '../workflow/words';

/** An error as an agent needs it: the cause, and whose it is to mend. */
export function failureText({ store }: Engine, error: unknown): string {
  const message = clip(messageOf(error), 6000);
  // A recursive mkdir reports a read-only file system as ENOENT.
  if (hasCode(error, 'EROFS', 'EACCES', 'EPERM', 'ENOENT') && message.includes(store.home)) {
    return `${message}\nBaton cannot write its record in ${store.home}. If you are in a sandbox, ask the user to let this command run outside it.`;
  }
  if (!(error instanceof BatonError)) return `${message}\nThis is not yours to mend: tell the user.`;
  // The actions word their advice for the command line.
  return /(^|\s)(--[a-z]|baton [a-z])/.test(message) && !message.includes('Only the user')
    ? `${message}\nCommands and options that you have no tool for are the user's: ask them.`
    : message;
}
