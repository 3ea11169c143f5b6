// What a unit that changes nothing hands back: findings, evidence and checks.
import { useEffect, useState } from 'preact/hooks';
import { printable } from '../../view/escape';
import type { UnitDetail } from '../../view/unit-detail';
import { send } from '../bridge';
import { Section, useFirst } from '../parts/blocks';
import { FileLink } from '../parts/buttons';
import { Icon } from '../parts/icon';
import { usePanel } from '../state';

function Citation({ path, line, bad }: { path: string; line?: number; bad: boolean }) {
  if (!bad) return <FileLink path={path} line={line} />;
  return (
    <span data-tone="attention">
      <code>{printable(line === undefined ? path : `${path}:${line}`)}</code>
      <span class="mismatch">
        <Icon name="warning" /> points at nothing
      </span>
    </span>
  );
}

export function Findings({ findings }: Pick<UnitDetail, 'findings'>) {
  const [shown, more] = useFirst('findings', findings);
  if (findings.length === 0) return null;
  return (
    <Section title="Findings">
      <ul class="rows findings">
        {shown.map(({ kind, path, line, text, bad }, index) => (
          <li key={index}>
            <span class="muted">{kind.replace('_', ' ')}</span>
            <div>
              {path !== undefined && <Citation path={path} line={line} bad={bad} />}
              <div class="as-written">{printable(text)}</div>
            </div>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}

export function Evidence({ evidence }: Pick<UnitDetail, 'evidence'>) {
  const [shown, more] = useFirst('evidence', evidence);
  if (evidence.length === 0) return null;
  return (
    <Section title="Evidence">
      <ul class="rows">
        {shown.map(({ text, citation, bad }, index) => {
          const cited = citation && `${citation.path}:${citation.line}`;
          return (
            <li key={index} class="as-written">
              {citation && <Citation {...citation} bad={bad} />}
              {citation && ' '}
              {printable(cited && text.startsWith(`${cited} `) ? text.slice(cited.length + 1) : text)}
            </li>
          );
        })}
      </ul>
      {more}
    </Section>
  );
}

export function Checklist({ unit, checklist }: Pick<UnitDetail, 'unit' | 'checklist'>) {
  if (checklist.length === 0) return null;
  const ticked = checklist.filter((check) => check.ticked).length;
  return (
    <Section title="Checklist" aside={<span class="muted">{`${ticked} of ${checklist.length} ticked`}</span>}>
      <ul class="rows">
        {checklist.map((check, item) => (
          <Check key={item} unit={unit} item={item} {...check} />
        ))}
      </ul>
    </Section>
  );
}

/** The tick shows at once. The count in the heading is what the journal has. */
function Check({ unit, item, text, ticked }: { unit: string; item: number; text: string; ticked: boolean }) {
  const { id, trusted } = usePanel();
  const [shown, setShown] = useState(ticked);
  useEffect(() => setShown(ticked), [ticked]);
  const toggle = () => {
    setShown(!shown);
    send({ type: 'tick', id, unit, item, ticked: !shown });
  };
  return (
    <li>
      <label class="check">
        <input type="checkbox" checked={shown} disabled={!trusted} onChange={toggle} />
        {printable(text)}
      </label>
    </li>
  );
}
