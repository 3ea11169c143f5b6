import { NotApproved, NotBatonsWorkflow } from '../actions/refusals';
import type { Engine } from '../runner/engine';
import { BatonError, hasCode, messageOf } from '../workflow/errors';
import { clip } from '../workflow/words';
import { askForApproval, askToContinue } from './answers';

/** An error as an agent needs it: the cause, and whose it is to mend. */
export function failureText(engine: Engine, error: unknown): string {
  if (error instanceof NotBatonsWorkflow) return askToContinue(engine, error.id);
  if (error instanceof NotApproved) {
    const lack =
      error.approved === 'nothing' ? 'has not been approved' : 'is approved for inline work only (next, claim, finish)';
    return `Workflow ${error.id} ${lack}. ${askForApproval(engine, error.id, error.workers)}`;
  }
  const { store } = engine;
  const message = clip(messageOf(error), 6000);
  // A recursive mkdir reports a read-only file system as ENOENT.
  if (hasCode(error, 'EROFS', 'EACCES', 'EPERM', 'ENOENT') && message.includes(store.home)) {
    return `${message}\nBaton cannot write its record in ${store.home}. If you are in a sandbox, ask the user to let this command run outside it.`;
  }
  if (!(error instanceof BatonError)) return `${message}\nThis is not yours to mend: tell the user.`;
  // The actions word their advice for the command line.
  return /(^|\s)(--[a-z]|baton [a-z])/.test(message)
    ? `${message}\nCommands and options that you have no tool for are the user's: ask them.`
    : message;
}
