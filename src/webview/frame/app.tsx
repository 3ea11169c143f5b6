import './frame.css';
import { Fragment } from 'preact';
import { useMemo } from 'preact/hooks';

import type { Place } from '../../view/messages';
import type { WorkflowView } from '../../view/workflow-view';
import { GraphPage } from '../graph/graph-page';
import { Busy, Empty, Notice } from '../parts/blocks';
import { ReviewPage } from '../review/review-page';
import { PanelContext, type Panel, type State } from '../state';
import { TimePage } from '../time/time-page';
import { UnitPage } from '../unit/unit-page';
import { Dock } from './dock';
import { Header } from './header';

export function App({ state, go }: { state: State; go: Panel['go'] }) {
  const { place, view, trusted, review, trouble, failure } = state;
  const panel = useMemo(() => ({ id: place?.id ?? '', trusted, go }), [place?.id, trusted, go]);
  if (view === null) {
    return (
      <main>
        <Empty icon="warning" title="Nothing to show">
          <p role="alert">This workflow has been deleted, or cannot be read.</p>
        </Empty>
      </main>
    );
  }
  if (!place || view?.id !== place.id) return trouble ? <Notice kind="error" text={trouble} /> : <Busy />;
  return (
    <PanelContext.Provider value={panel}>
      <Fragment key={view.id}>
        <Header view={view} place={place} reviewing={review !== undefined} />
        <main>
          {trouble ? <Notice kind="error" text={trouble} /> : <Page state={state} view={view} place={place} />}
          {failure && <Notice kind="error" text={failure} />}
        </main>
        {!review && <Dock view={view} />}
      </Fragment>
    </PanelContext.Provider>
  );
}

function Page({ state, view, place }: { state: State; view: WorkflowView; place: Place }) {
  const { review, unit, time } = state;
  if (place.page === 'unit' && place.unit !== undefined)
    return unit?.detail.unit === place.unit ? <UnitPage key={place.unit} view={view} {...unit} /> : <Busy />;
  if (place.page === 'timeline' && view.source === 'coordinator')
    return (
      <Empty icon="history" title="No timeline">
        <p>Baton has one only for the workflows that it runs.</p>
      </Empty>
    );
  if (place.page === 'timeline') return time ? <TimePage view={view} selected={place.unit} {...time} /> : <Busy />;
  if (place.page === 'review' && review) return <ReviewPage review={review} workflow={view} />;
  return <GraphPage view={view} selected={place.unit} />;
}
