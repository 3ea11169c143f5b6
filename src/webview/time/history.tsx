import { memo } from 'preact/compat';
import { printable } from '../../view/escape';
import type { HistoryEntry } from '../../view/history';
import { useKept } from '../bridge';
import { Section, useFirst } from '../parts/blocks';
import { UnitLink } from '../parts/buttons';

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const calendar = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** Every change, the latest first. */
export const History = memo(({ history, units }: { history: HistoryEntry[]; units: Set<string> }) => {
  const [query, setQuery] = useKept('history filter', '');
  const wanted = query.trim().toLowerCase();
  const found = history.filter(({ unit = '', text }) => `${unit} ${text}`.toLowerCase().includes(wanted));
  const [shown, more] = useFirst('history', found.reverse());
  const today = new Date().toDateString();
  const when = (at: number) =>
    new Date(at).toDateString() === today ? clock.format(at) : `${calendar.format(at)}, ${clock.format(at)}`;
  const filter = (
    <input
      type="search"
      placeholder="Filter"
      aria-label="Filter the history"
      value={query}
      onInput={(event) => setQuery(event.currentTarget.value)}
    />
  );
  return (
    <Section title="History" aside={filter}>
      <table class="history">
        <thead>
          <tr>
            <th scope="col">Revision</th>
            <th scope="col">Time</th>
            <th scope="col">Change</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ revision, at, unit, text }, index) => (
            <tr key={found.length - index}>
              <td class="muted">{revision}</td>
              <td class="muted">{when(at)}</td>
              <td>
                {unit !== undefined && (units.has(unit) ? <UnitLink unit={unit} /> : unit)} {printable(text)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {found.length === 0 && <p class="muted">No change matches.</p>}
      {more}
    </Section>
  );
});
