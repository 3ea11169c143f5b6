import './checks.css';
import { CHECK_LOOKS, type CheckOutcome } from '../../view/checks';
import { exactly, printable } from '../../view/escape';
import { LookIcon } from './icon';

/** Each check with how it stands, and below it its new failures. */
export function CheckList({ checks }: { checks: (CheckOutcome & { remark?: string })[] }) {
  return (
    <ul class="check-list">
      {checks.map(({ command, verdict, summary, failures, remark }) => (
        <li key={command}>
          <LookIcon look={{ ...CHECK_LOOKS[verdict], label: summary }} />
          <div>
            <code>{exactly(command)}</code> {printable(summary)}
            {remark && <div class="muted">{printable(remark)}</div>}
            {failures && <pre>{printable(failures)}</pre>}
          </div>
        </li>
      ))}
    </ul>
  );
}
