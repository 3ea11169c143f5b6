import { printable } from '../../view/escape';
import { costText, isTickedOff, workflowLook } from '../../view/labels';
import type { Deed, Place } from '../../view/messages';
import { costSoFar } from '../../view/timeline';
import type { WorkflowView } from '../../view/workflow-view';
import { Offers } from '../parts/buttons';
import { useNow } from '../parts/clock';
import { Status } from '../parts/icon';
import { usePanel } from '../state';

function nextStep(view: WorkflowView): Deed[] {
  const { busy, source, status, units, ready } = view;
  if (busy) return ['stop'];
  if (status === 'completed') return ['read_report'];
  if (status === 'aborted' || units.length === 0 || isTickedOff(view)) return [];
  if (source === 'coordinator' || status === 'draft') return ['run'];
  return status === 'paused' || ready.length > 0 ? ['resume'] : [];
}

/** Its height never depends on the workflow's state, so nothing below it moves. */
export function Header({ view, place, reviewing }: { view: WorkflowView; place: Place; reviewing: boolean }) {
  const { done, total } = view.progress;
  const cost = costSoFar(view.cost, view.working_since, useNow(view.working_since.length > 0));
  const facts = [
    total > 0 && `${done}/${total} done`,
    view.source === 'coordinator' && 'Agent Coordinator, read only',
    cost.calls > 0 && costText(cost),
  ].filter(Boolean);
  return (
    <header>
      <div class="title-row">
        <h1 title={printable(view.title)}>{printable(view.title)}</h1>
        <span role="status">
          <Status look={workflowLook(view)} badge />
        </span>
        <span class="actions">
          {!reviewing && (
            <Offers
              offers={nextStep(view)}
              look={view.busy || view.status === 'active' || view.needs.length > 0 ? undefined : 'primary'}
            />
          )}
          <Offers
            offers={
              view.units.some(({ status, offers }) => status === 'done' && offers.includes('diff'))
                ? ['diff', 'report']
                : ['report']
            }
            look="tools"
          />
        </span>
      </div>
      <div class="tab-row">
        <Tabs place={place} reviewing={reviewing} />
        <span class="summary muted" title={facts.join(' · ')}>
          {facts.join(' · ')}
        </span>
      </div>
    </header>
  );
}

function Tabs({ place, reviewing }: { place: Place; reviewing: boolean }) {
  const { go } = usePanel();
  const tab = (page: Place['page'], label: string) => (
    <button class="tab" aria-current={page === place.page ? 'page' : undefined} onClick={() => go({ page })}>
      {label}
    </button>
  );
  return (
    <nav aria-label="Pages">
      {reviewing && tab('review', 'Plan Review')}
      {tab('graph', 'Graph')}
      {tab('timeline', 'Timeline')}
      {place.unit !== undefined && tab('unit', `Unit: ${place.unit}`)}
    </nav>
  );
}
