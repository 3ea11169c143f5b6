// How a workflow goes on when nothing is running and nothing is wrong, as after Stop, Retry or an answer.
import { asksFor, callsAgents } from '../workflow/run-request';
import { isOver, type Workflow } from '../workflow/state';
import type { Need } from './needs';
import type { Offer } from './offers';

/** Resume what was asked for, run the units that nobody has asked for yet, or claim the next unit. */
export type WayOn = Extract<Offer, 'resume' | 'run' | 'claim'>;

/** A need with one of these offers stops the whole run, and says itself how to go on. */
const STOPS_THE_RUN: Offer[] = ['resume', 'approve', 'raise_cap', 'relocate', 'finish'];

export function wayOn(workflow: Workflow, ready: string[], needs: Need[]): WayOn | null {
  if (!workflow.approval || isOver(workflow)) return null;
  if (needs.some(({ offers }) => offers.some((offer) => STOPS_THE_RUN.includes(offer)))) return null;
  if (ready.length === 0 && needs.length > 0) return null;

  const { request } = workflow.approval;
  if (!callsAgents(request)) return ready.length > 0 ? 'claim' : null;
  return request.units === 'all' || ready.some((unit) => asksFor(request, unit)) ? 'resume' : 'run';
}
