import { printable } from '../../view/escape';
import { attemptLook, costText } from '../../view/labels';
import type { AttemptView, UnitDetail } from '../../view/unit-detail';
import { Facts, Section } from '../parts/blocks';
import { Status } from '../parts/icon';

export function Attempts({ history, cost }: Pick<UnitDetail, 'history' | 'cost'>) {
  if (history.length === 0) return null;
  return (
    <Section title="Attempts" aside={<span class="muted">{costText(cost)}</span>}>
      {history.toReversed().map((attempt, index) => (
        <Attempt key={attempt.id} attempt={attempt} open={index === 0} />
      ))}
    </Section>
  );
}

function Attempt({ attempt, open }: { attempt: AttemptView; open: boolean }) {
  const { number, host, model, effort, tier, why, reason, exit_code, started_at, cost } = attempt;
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
          ['Cost', costText(cost)],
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
