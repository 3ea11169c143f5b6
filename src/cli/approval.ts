import type { Approver } from '../runner/engine';
import { tell } from './output';
import { approvalText } from './render';

/** Shows the terms on stderr. `confirm` gives nothing when there is no terminal to ask on. */
export function terminalApprover(yes: boolean, confirm: (question: string) => Promise<boolean | undefined>): Approver {
  return {
    async review(view) {
      tell(`${approvalText(view)}\n`);
      const agreed = yes || (await confirm('Approve?'));
      if (agreed === undefined) return { answer: 'unattended' };
      return agreed ? { answer: 'yes', view } : { answer: 'no' };
    },
  };
}
