import { CHECK_LOOKS, checksAtAGlance, type CheckOutcome } from '../../view/checks';
import type { Row } from './row';

/** One row that sums the checks up, with a row for each below it. Nothing if there are none. */
export function checksRow(checks: CheckOutcome[], more: Partial<Row> = {}): Row[] {
  const glance = checksAtAGlance(checks);
  if (!glance) return [];
  const rowOf = ({ command, verdict, summary, failures }: CheckOutcome): Row => ({
    key: command,
    label: command,
    description: summary,
    tooltip: [command, failures ?? summary].join('\n'),
    look: CHECK_LOOKS[verdict],
    opens: more.opens,
  });
  return [
    {
      key: 'checks',
      label: 'Checks',
      description: glance.text,
      look: CHECK_LOOKS[glance.verdict],
      children: () => checks.map(rowOf),
      ...more,
      opens: undefined,
    },
  ];
}
