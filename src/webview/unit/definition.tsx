import { exactly, printable } from '../../view/escape';
import type { UnitDetail } from '../../view/unit-detail';
import type { UnitView } from '../../view/unit-view';
import { Facts, Section, useFirst } from '../parts/blocks';
import { UnitLink } from '../parts/buttons';

function Links({ ids }: { ids: string[] }) {
  const [shown, more] = useFirst('linked units', ids, 20);
  return (
    <span class="links">
      {shown.map((id) => (
        <UnitLink key={id} unit={id} />
      ))}
      {more}
    </span>
  );
}

function bullets(items: string[]) {
  if (items.length < 2) return items[0];
  return (
    <ul class="bullets">
      {items.map((item, index) => (
        <li key={index}>{printable(item)}</li>
      ))}
    </ul>
  );
}

/** What the plan asks of the unit, and how it is tied to the others. */
export function Definition({ detail, units }: { detail: UnitDetail; units: UnitView[] }) {
  const { unit, scope, origin, judges, loop } = detail;
  const links = (ids: (string | undefined)[]) => {
    const known = ids.filter((id) => id !== undefined);
    return known.length > 0 && <Links ids={known} />;
  };
  const linksTo = (isTied: (other: UnitView) => boolean) => links(units.filter(isTied).map((other) => other.unit));
  return (
    <Section title="Definition">
      <Facts
        rows={[
          ['Open questions', bullets(detail.open_questions)],
          ['Acceptance', bullets(detail.acceptance)],
          ['Scope', scope.length > 0 ? <code>{scope.map(exactly).join('\n')}</code> : 'None: it may change no file.'],
          ['Spec', detail.spec],
          ['Depends on', links(detail.depends_on)],
          ['Needed by', linksTo((other) => other.depends_on.includes(unit))],
          ['Split from', links([detail.parent])],
          ['Split into', linksTo((other) => other.parent === unit)],
          ['Judges', links([judges?.unit])],
          ['Verdict', judges?.verdict],
          ['Judged by', linksTo((other) => other.judges?.unit === unit)],
          ['Loop', loop && `${loop.id}, iteration ${loop.iteration} of ${loop.of}`],
          ['Added by', origin && `The hand-off ${origin.rule}. ${origin.reason}`],
          ['Group', detail.group],
          ['Skills required', detail.skills_required.join(', ')],
          ['Fallback', detail.fallback],
        ]}
      />
    </Section>
  );
}
