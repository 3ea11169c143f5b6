import { printable } from '../../view/escape';
import type { Fold } from '../../view/graph/folds';
import { PROOF_LOOKS, unitLook, type Look, type Tone } from '../../view/labels';
import type { UnitView } from '../../view/unit-view';
import { Icon, Status } from '../parts/icon';
import { cardAttributes, CriticalMark, type CardProps } from './card';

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

const BY_PROGRESS: Tone[] = ['proved', 'settled', 'attention', 'failed', 'active', 'ready', 'quiet'];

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
export function FoldCard(props: CardProps & { fold: Fold; units: UnitView[]; open: boolean; isLandmark: boolean }) {
  const { fold, open, critical, box } = props;
  const units = props.units.filter(({ status }) => status !== 'replaced' && status !== 'cancelled');
  const tally = tallyOf(units);

  const progress = `${units.filter(({ status }) => status === 'done').length}/${units.length} done`;
  const label = printable(fold.label);
  return (
    <button
      {...cardAttributes(fold.id, props)}
      {...(open && { style: { left: `${box.x}px`, top: `${box.y}px`, maxWidth: `${box.width}px` } })}
      class={open ? 'frame-head' : 'card fold'}
      aria-expanded={open}
      data-landmark={props.isLandmark || undefined}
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
            {tally.slice(0, 4).map(({ look, amount }) => (
              <Status key={look.label} look={{ ...look, label: `${amount} ${look.label}` }} />
            ))}
          </span>
          <span class="card-foot muted">
            <span class="meter">
              {tally
                .toSorted((a, b) => BY_PROGRESS.indexOf(a.look.tone) - BY_PROGRESS.indexOf(b.look.tone))
                .map(({ look, amount }) => (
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
