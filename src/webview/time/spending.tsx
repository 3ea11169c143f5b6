import { printable } from '../../view/escape';
import { attemptLook, dollarText, duration, roleLabel } from '../../view/labels';
import { spendingBy, type TimeKind } from '../../view/timeline';
import type { AttemptSummary } from '../../view/unit-detail';
import { useKept } from '../bridge';
import { Section, useFirst } from '../parts/blocks';

const KINDS = {
  Role: ({ role }: AttemptSummary) => roleLabel(role),
  Unit: ({ task }: AttemptSummary) => task,
  Host: ({ host }: AttemptSummary) => host,
  Outcome: (attempt: AttemptSummary) => attemptLook(attempt).label,
};

/** The first two add up to the time. */
const PARTS: Record<TimeKind, string> = { agent: 'Agent', baton: 'Baton', waiting: 'Waiting' };

const figure = (amount: number | null) => amount?.toLocaleString('en-US') ?? 'unknown';

/** Each is shown only if some call has it. */
const FURTHER_COLUMNS = [
  { title: 'Cached tokens', key: 'cachedTokens', text: figure },
  { title: 'AI credits', key: 'credits', text: figure },
  { title: 'Premium requests', key: 'premiumRequests', text: figure },
  { title: 'List price', key: 'dollars', text: dollarText },
] as const;

export function Spending({ attempts, now }: { attempts: AttemptSummary[]; now: number }) {
  const [by, setBy] = useKept<keyof typeof KINDS>('spending by', 'Role');
  const rows = spendingBy(attempts, KINDS[by], now);
  const [shown, more] = useFirst('spending', rows, 10);
  const longest = rows[0]?.cost.ms || 1;
  const further = FURTHER_COLUMNS.filter(({ key }) => rows.some(({ cost }) => cost[key]));
  const picker = (
    <select aria-label="Sum up by" value={by} onChange={(event) => setBy(event.currentTarget.value as typeof by)}>
      {Object.keys(KINDS).map((kind) => (
        <option key={kind} value={kind}>{`By ${kind.toLowerCase()}`}</option>
      ))}
    </select>
  );
  return (
    <Section title="Where time and calls went" aside={picker}>
      <table class="spending">
        <thead>
          <tr>
            <th scope="col">{by}</th>
            <th scope="col">Time</th>
            {Object.values(PARTS).map((title) => (
              <th key={title} scope="col" class="part">
                {title}
              </th>
            ))}
            {['Calls', 'Tokens', ...further.map((column) => column.title)].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ kind, cost, time }) => (
            <tr key={kind}>
              <td>{printable(kind)}</td>
              <td class="share">
                <span style={{ width: `${(60 * cost.ms) / longest}%` }} />
                {duration(cost.ms)}
              </td>
              {(Object.keys(PARTS) as TimeKind[]).map((part) => (
                <td key={part} class="part muted">
                  {time[part] > 0 && duration(time[part])}
                </td>
              ))}
              <td>{figure(cost.calls)}</td>
              <td>{`${cost.partial && cost.tokens !== null ? 'at least ' : ''}${figure(cost.calls > 0 ? cost.tokens : 0)}`}</td>
              {further.map(({ key, text }) => (
                <td key={key}>{cost[key] ? text(cost[key]) : ''}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Section>
  );
}
