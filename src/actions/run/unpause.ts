import { Refusal } from '../../workflow/errors';
import { SETTLES, action, edit, guards, onWorkflow } from '../action';

/** Ends every host's pause now. A host that still has trouble is paused again, at no attempt. */
export const unpause = action(
  { ...onWorkflow, ...guards },
  (engine, input) =>
    edit(engine, input, ({ id, pausedHosts }) => {
      if (pausedHosts.size === 0) throw new Refusal(`No host of workflow ${id} is paused.`);
      return [...pausedHosts.keys()].map((host) => ({ type: 'host_resumed', host }));
    }),
  SETTLES,
);
