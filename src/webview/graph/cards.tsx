import { memo } from 'preact/compat';
import { useState } from 'preact/hooks';
import { printable } from '../../view/escape';
import type { Fold } from '../../view/graph/folds';
import { duration, PROOF_LOOKS, roleLabel, unitLook, type Look, type Tone } from '../../view/labels';
import type { UnitView } from '../../view/unit-view';
import { count, listed } from '../../view/words';
import { Offers, Tool } from '../parts/buttons';
import { Elapsed } from '../parts/clock';
import { Icon, LookIcon, Status } from '../parts/icon';
import { usePanel } from '../state';
import type { Box } from './geometry';

/** How a card stands to the selection and to the search. */
export type Light = 'selected' | 'before' | 'after' | 'unrelated';

interface CardProps {
  box: Box;
  light?: Light;
  matches?: boolean;
  critical: boolean;
  /** The one card that Tab stops at. Arrow keys lead to the others. */
  isStop: boolean;
}

const placed = ({ x, y, width, height }: Box) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

function cardAttributes(id: string, { box, light, matches, critical, isStop }: CardProps) {
  return {
    style: placed(box),
    tabIndex: isStop ? 0 : -1,
    'data-item': id,
    'data-light': light,
    'data-matches': matches,
    'data-critical': critical || undefined,
  };
}

const CriticalMark = () => (
  <span class="critical-mark" title="On the critical path">
    <Icon name="flame" />
  </span>
);

/** Most proofs of a plan are pending, which is no news: that badge is small, and leaves the room to the name. */
function ProofBadge({ unit: { proof, status } }: { unit: UnitView }) {
  const look = PROOF_LOOKS[proof];
  if (proof !== 'pending') return <Status look={look} title={look.meaning} badge />;
  if (status === 'replaced' || status === 'cancelled') return null;
  return <Status look={{ ...look, icon: 'beaker', label: '' }} title={look.meaning} badge />;
}

export const UnitCard = memo((props: CardProps & { unit: UnitView }) => {
  const { unit, critical, light } = props;
  const { go } = usePanel();
  const [hovered, setHovered] = useState(false);
  const look = unitLook(unit);
  const proof = unit.proof === 'none' ? undefined : PROOF_LOOKS[unit.proof];
  const role = roleLabel(unit.alias ?? unit.role);
  const goal = printable(unit.goal);
  const reason = unit.reason === null ? undefined : printable(unit.reason);
  const isTroubled = look.tone === 'failed' || look.tone === 'attention';
  const note = unit.step === undefined ? isTroubled && reason : printable(unit.step);
  const description = [
    reason,
    unit.depends_on.length > 0 && `Depends on ${listed(unit.depends_on)}.`,
    critical && 'On the critical path.',
  ];
  return (
    <div
      {...cardAttributes(unit.unit, props)}
      class="card"
      role="group"
      aria-roledescription="unit"
      aria-label={[unit.unit, look.label, proof?.label, role, unit.host, goal].filter(Boolean).join(', ')}
      aria-description={description.filter(Boolean).join(' ')}
      aria-current={light === 'selected'}
      data-unit={unit.unit}
      data-status={unit.status}
      data-proof={unit.proof}
      data-tone={look.tone}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <div class="card-head">
        <LookIcon look={look} />
        <strong title={unit.unit}>{unit.unit}</strong>
        {critical && <CriticalMark />}
        {proof && <ProofBadge unit={unit} />}
      </div>
      <div class="card-body" title={[goal, reason].filter(Boolean).join('\n\n')}>
        <div class={note ? 'goal short' : 'goal'}>{goal}</div>
        {note && <div class="note muted">{note}</div>}
      </div>
      <div class="card-foot muted">
        <span title={unit.host}>{[look.label, role, unit.host].filter(Boolean).join(' · ')}</span>
        {unit.running_since ? (
          <Elapsed since={unit.running_since} />
        ) : (
          unit.cost.ms > 0 && <span class="elapsed">{duration(unit.cost.ms)}</span>
        )}
      </div>
      {(hovered || light === 'selected') && (
        <div class="card-tools" role="group" aria-label={`Actions for ${unit.unit}`}>
          <Offers offers={unit.offers} unit={unit.unit} look="tools" />
          <Tool icon="go-to-file" label="Open Unit" onClick={() => go({ page: 'unit', unit: unit.unit })} />
        </div>
      )}
    </div>
  );
});

const FOLD_ICONS: Record<Fold['kind'], string> = {
  group: 'folder',
  split: 'type-hierarchy-sub',
  round: 'comment-discussion',
  loop: 'debug-restart',
  parallel: 'layout',
  part: 'layers',
};

/** What a fold shows first is what the user would most want to know. */
const BY_URGENCY: Tone[] = ['failed', 'attention', 'active', 'ready', 'quiet', 'settled', 'proved'];

/** How many units look each way, the most urgent first. */
export function tallyOf(units: UnitView[]): { look: Look; amount: number }[] {
  const tally = new Map<string, { look: Look; amount: number }>();
  for (const unit of units) {
    const { icon, tone, label } = unitLook(unit);
    const byProof = unit.status === 'done' && tone !== 'settled';
    const look = { icon, tone, label: byProof ? PROOF_LOOKS[unit.proof].label : label };
    tally.set(look.label, { look, amount: (tally.get(look.label)?.amount ?? 0) + 1 });
  }
  return [...tally.values()].sort((a, b) => BY_URGENCY.indexOf(a.look.tone) - BY_URGENCY.indexOf(b.look.tone));
}

/** Closed, a fold is a card that sums its units up. Open, it is the title of the frame around them. */
export function FoldCard(props: CardProps & { fold: Fold; units: UnitView[]; open: boolean }) {
  const { fold, open, critical, box } = props;
  const units = props.units.filter(({ status }) => status !== 'replaced' && status !== 'cancelled');
  const tally = tallyOf(units);
  const summary = tally.map(({ look, amount }) => `${amount} ${look.label}`);
  const progress = `${units.filter(({ status }) => status === 'done').length}/${units.length} done`;
  const label = printable(fold.label);
  return (
    <button
      {...cardAttributes(fold.id, props)}
      {...(open && { style: { left: `${box.x}px`, top: `${box.y}px`, maxWidth: `${box.width}px` } })}
      class={open ? 'frame-head' : 'card fold'}
      aria-expanded={open}
      aria-label={[label, count(units.length, 'unit'), ...summary].join(', ')}
      data-tone={tally[0]?.look.tone ?? 'quiet'}
    >
      <span class="card-head">
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <strong title={label}>{label}</strong>
        {open ? <span class="muted">{progress}</span> : critical && <CriticalMark />}
        {!open && <Icon name={FOLD_ICONS[fold.kind]} />}
      </span>
      {!open && (
        <>
          <span class="card-body tally">
            {tally.slice(0, 4).map(({ look }, index) => (
              <Status key={look.label} look={{ ...look, label: summary[index] ?? '' }} />
            ))}
          </span>
          <span class="card-foot muted">
            <span class="meter">
              {tally.toReversed().map(({ look, amount }) => (
                <span key={look.label} data-tone={look.tone} style={{ flexGrow: amount }} />
              ))}
            </span>
            {progress}
          </span>
        </>
      )}
    </button>
  );
}
