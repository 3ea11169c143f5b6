// Which conversation with a host a unit's next call continues.
import type { UnitSpec } from './plan';
import { isAgentAtWork, type UnitState, type Workflow } from './state';

/** The unit whose work this one goes on with, if any. */
export const predecessorOf = ({ origin }: Pick<UnitSpec, 'origin'>) => origin?.fixes ?? origin?.follows;

/** The unit that keeps the conversation: this one, or the one whose work it goes on with. */
export function conversationKeeper(workflow: Workflow, unit: UnitState): UnitState {
  const predecessor = workflow.units.get(predecessorOf(unit.spec) ?? '');
  return predecessor ? conversationKeeper(workflow, predecessor) : unit;
}

export function conversationToContinue(workflow: Workflow, unit: UnitState): UnitState['conversation'] {
  const { conversation } = conversationKeeper(workflow, unit);
  if (!conversation) return undefined;
  // Two agents in one conversation would mix their histories.
  const isInUse = [...workflow.open].some(
    (attempt) => isAgentAtWork(attempt) && attempt.route.continues?.id === conversation.id,
  );
  return isInUse ? undefined : conversation;
}
