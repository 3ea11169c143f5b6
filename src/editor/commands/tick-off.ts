import { taskListOf } from '../../actions/plan/file/tick-off';
import { tickedText } from '../../view/plan-file';
import type { Target } from '../panel/panel-host';
import type { Services } from '../services';
import { saveIfOpen } from './add-plan';
import { tell } from './ask';

export async function tickOff({ act, workflows }: Services, { id }: Target): Promise<void> {
  // Ticks in the file would conflict with edits that are only in the editor.
  await saveIfOpen(taskListOf(workflows.get(id).state));
  tell('info', tickedText(await act('tickOff', { id })));
}
