import { hasUnreadNote } from '../../playbook/follow-up';
import { PASS, fail, type Gate } from './gate';

/** Has the agent seen all that the user has said to it? If not, it goes on from this work, at no cost in attempts. */
export const notesRead: Gate = ({ run, attempt }) =>
  hasUnreadNote(run.workflow, attempt) ? fail({ kind: 'note_arrived' }) : PASS;
