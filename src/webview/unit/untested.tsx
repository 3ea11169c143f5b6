import { printable } from '../../view/escape';
import type { UnitDetail } from '../../view/unit-detail';
import { whatWasBroken } from '../../view/words';
import { FileLink } from '../parts/buttons';

/** The lines where a probe went unnoticed. There are a dozen at most. */
export function Untested({ lines }: { lines: UnitDetail['unnoticed'] }) {
  if (lines.length === 0) return null;
  return (
    <>
      <p>The proof still passed when Baton broke these lines:</p>
      <ul class="rows" aria-label="Untested lines">
        {lines.map((probe, index) => (
          <li key={index}>
            <FileLink path={probe.path} line={probe.line} /> <WithCode text={printable(whatWasBroken(probe))} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** The code in such a sentence is its end, in backticks, and may hold more of them. */
function WithCode({ text }: { text: string }) {
  const [, words = text, code] = /^([^`]*)`(.*)`$/s.exec(text) ?? [];
  return (
    <>
      {words}
      {code && <code>{code}</code>}
    </>
  );
}
