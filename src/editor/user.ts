// How actions reach the user in the editor.
import type { Engine } from '../runner/engine';
import { tell } from './commands/ask';
import { reportingFailure } from './commands/register';
import { offerToSave } from './commands/run';
import { settings } from './engine';
import type { Services } from './services';

export function userOf(services: Services): Pick<Engine, 'approver' | 'goOn' | 'notify'> {
  const { workflows, panel } = services;
  return {
    approver: {
      async review(view, revise) {
        await workflows.adopt(view.id);
        return panel.reviewPlan(view, revise);
      },
      options: () => ({ reviewPatches: settings().get<boolean>('reviewPatches', false) }),
      offerToSave,
    },
    goOn: (work) => void reportingFailure(services, 'resume', work),
    notify: (text) => tell('warning', text),
  };
}
