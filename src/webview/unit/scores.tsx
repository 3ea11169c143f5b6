import type { ScoresView, UnitDetail } from '../../view/unit-detail';
import { Section } from '../parts/blocks';
import { Icon } from '../parts/icon';

const MOST_SCORE = 4;

export function Scores({ complexity, ambiguity }: Pick<UnitDetail, 'complexity' | 'ambiguity'>) {
  if (!complexity && !ambiguity) return null;
  return (
    <Section title="Scores">
      <div class="pair">
        <ScoreTable title="Complexity" verb="split" view={complexity} />
        <ScoreTable title="Ambiguity" verb="refine" view={ambiguity} />
      </div>
    </Section>
  );
}

function ScoreTable({ title, verb, view }: { title: string; verb: string; view?: ScoresView }) {
  if (!view) {
    return (
      <div>
        <h3>{title}</h3>
        <p class="muted">The plan gives no scores.</p>
      </div>
    );
  }
  const { scores, total, total_threshold, single_threshold } = view;
  const row = (name: string, score: number, threshold: number, most: number) => (
    <tr key={name} data-tone={score >= threshold ? 'attention' : 'settled'}>
      <th scope="row">{name.replace('_', ' ')}</th>
      <td class="gauge-cell">
        <span class="gauge">
          <span class="gauge-fill" style={{ width: `${(100 * score) / most}%` }} />
          {threshold <= most && <span class="gauge-limit" style={{ left: `${(100 * threshold) / most}%` }} />}
        </span>
        {score}
      </td>
      <td class="muted">
        {score >= threshold ? (
          <span class="mismatch">
            <Icon name="warning" /> reaches {threshold}
          </span>
        ) : (
          `${verb} at ${threshold}`
        )}
      </td>
    </tr>
  );
  return (
    <div>
      <h3>{title}</h3>
      <table class="scores" aria-label={title}>
        <tbody>
          {Object.entries(scores).map(([name, score]) => row(name, score, single_threshold, MOST_SCORE))}
          {row('total', total, total_threshold, Math.max(total, total_threshold))}
        </tbody>
      </table>
    </div>
  );
}
