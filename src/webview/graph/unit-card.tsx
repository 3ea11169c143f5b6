import { memo } from 'preact/compat';
import { useState } from 'preact/hooks';
import { printable } from '../../view/escape';
import { PROOF_LOOKS, proofLook, roleLabel, unitLook } from '../../view/labels';
import type { UnitView } from '../../view/unit-view';
import { probesText } from '../../view/untested';
import { listed } from '../../view/words';
import { Offers, Tool } from '../parts/buttons';
import { WorkTime } from '../parts/clock';
import { LookIcon, Status } from '../parts/icon';
import { usePanel } from '../state';
import { cardAttributes, CriticalMark, type CardProps } from './card';

/** Most proofs of a plan are pending, which is no news: that badge is small, and leaves the room to the name. */
function ProofBadge({ unit: { proof } }: { unit: UnitView }) {
  const look = PROOF_LOOKS[proof];
  if (proof !== 'pending') return <Status look={look} title={look.meaning} badge />;
  return <Status look={{ ...look, icon: 'beaker', label: '' }} title={look.meaning} badge />;
}

export const UnitCard = memo((props: CardProps & { unit: UnitView }) => {
  const { unit, critical, light } = props;
  const { go } = usePanel();
  const [hovered, setHovered] = useState(false);
  const look = unitLook(unit);
  const proof = proofLook(unit);
  const role = roleLabel(unit.alias ?? unit.role);
  const goal = printable(unit.goal);
  const cause = unit.reason ?? (unit.proof === 'weak' ? unit.flags[0] : undefined);
  const reason = cause && printable(cause);
  const isHeldUp = look.tone === 'failed' || look.tone === 'attention' || unit.status === 'waiting';
  const probes = unit.probes && probesText(unit.probes);
  const note = unit.step === undefined ? (isHeldUp && reason) || probes : printable(unit.step);
  const description = [
    reason,
    probes && `${probes}.`,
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
        <WorkTime cost={unit.cost} working_since={unit.working_since} />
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
