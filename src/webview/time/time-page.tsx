import './time.css';
import { useMemo } from 'preact/hooks';
import type { WorkflowView } from '../../view/workflow-view';
import { Section } from '../parts/blocks';
import { useNow } from '../parts/clock';
import { Scroller } from '../parts/scroller';
import type { TimeData } from '../state';
import { History } from './history';
import { Slots } from './slots';
import { Spending } from './spending';

export function TimePage({ view, selected, attempts, history }: TimeData & { view: WorkflowView; selected?: string }) {
  const now = useNow(attempts.some(({ ended_at }) => ended_at === undefined));
  const units = useMemo(() => new Set(view.units.map(({ unit }) => unit)), [view.units.length]);
  return (
    <Scroller label="Timeline">
      <div class="document time">
        {attempts.length === 0 ? (
          <Section title="Attempts by slot">
            <p class="muted">Nothing has run yet.</p>
          </Section>
        ) : (
          <>
            <Slots attempts={attempts} now={now} selected={selected} />
            <Spending attempts={attempts} now={now} />
          </>
        )}
        <History history={history} units={units} />
      </div>
    </Scroller>
  );
}
