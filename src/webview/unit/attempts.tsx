import { printable } from '../../view/escape';
import { attemptLook, costText } from '../../view/labels';
import { attemptCost, costSoFar, timeText } from '../../view/timeline';
import type { AttemptView, UnitDetail } from '../../view/unit-detail';
import { Facts, Section } from '../parts/blocks';
import { useNow } from '../parts/clock';
import { Status } from '../parts/icon';

export function Attempts({ history, cost, working_since }: Pick<UnitDetail, 'history' | 'cost' | 'working_since'>) {
  const now = useNow(working_since !== undefined);
  if (history.length === 0) return null;
  return (
    <Section title="Attempts" aside={<span class="muted">{costText(costSoFar(cost, working_since, now))}</span>}>
      {history.toReversed().map((attempt, index) => (
        <Attempt key={attempt.id} attempt={attempt} open={index === 0} now={now} />
      ))}
    </Section>
  );
}

function Attempt({ attempt, open, now }: { attempt: AttemptView; open: boolean; now: number }) {
  const { number, host, model, effort, tier, why, reason, exit_code, started_at } = attempt;
  return (
    <details open={open}>
      <summary>
        <strong>Attempt {number}</strong>
        <Status look={attemptLook(attempt)} />
        <span class="muted">{printable(host)}</span>
      </summary>
      <Facts
        rows={[
          ['Ended because', reason],
          ['Started', new Date(started_at).toLocaleString()],
          ['Cost', costText(attemptCost(attempt, now))],
          ['Time', timeText(attempt, now)],
          [
            'Model',
            [model ?? "The host's own", `${tier} tier`, effort && `${effort} effort`].filter(Boolean).join(' · '),
          ],
          ['Why this route', why.join('\n')],
          ['Agent exit code', typeof exit_code === 'number' && String(exit_code)],
        ]}
      />
    </details>
  );
}
