import { printable } from '../../view/escape';
import { attemptLook } from '../../view/labels';
import type { AttemptView } from '../../view/unit-detail';

import { Facts, Notice, Section, useFirst } from '../parts/blocks';
import { FileLink } from '../parts/buttons';
import { Icon } from '../parts/icon';
import { VERDICTS } from './proof';

interface RowProps {
  about: preact.ComponentChildren;
  said: string;
  seen: string;
  differs: boolean;
}

function Row({ about, said, seen, differs }: RowProps) {
  return (
    <tr data-tone="attention" class={differs ? 'differs' : undefined}>
      <th scope="row">{about}</th>
      <td>{printable(said)}</td>
      <td>
        {printable(seen)}
        {differs && (
          <span class="mismatch">
            <Icon name="warning" /> differs
          </span>
        )}
      </td>
    </tr>
  );
}

/** What the agent said, beside what Baton saw. Only the second counts. */
export function Claims({ attempt }: { attempt: AttemptView }) {
  const { result, result_problem, proof, outcome, files } = attempt;
  const [shown, more] = useFirst(
    'claimed files',
    files.toSorted((a, b) => Number(a.claimed === a.seen) - Number(b.claimed === b.seen)),
    30,
  );
  if (!result && !result_problem && files.length === 0) return null;

  const lines = (items: string[] = []) => items.length > 0 && <code>{printable(items.join('\n'))}</code>;
  return (
    <Section title="Claimed and seen">
      {result_problem && <Notice kind="warning" text={result_problem} />}
      <table class="claims">
        <thead>
          <tr>
            <td />
            <th scope="col">The agent says</th>
            <th scope="col">Baton saw</th>
          </tr>
        </thead>
        <tbody>
          <Row
            about="Outcome"
            said={
              result ? `${result.status.replace('_', ' ')}, ${Math.round(result.confidence * 100)}% sure` : 'no result'
            }
            seen={attemptLook(attempt).label}
            differs={result?.status === 'done' && outcome === 'failed'}
          />
          {(proof || Boolean(result?.tests_run.length)) && (
            <Row
              about="Tests"
              said={result?.tests_run.map((test) => `ran ${test}`).join('\n') || 'none run'}
              seen={proof ? `the proof ${VERDICTS[proof.verdict]}` : 'no proof was run'}
              differs={result?.status === 'done' && proof !== undefined && proof.verdict !== 'holds'}
            />
          )}
          {shown.map(({ path, claimed, seen }) => (
            <Row
              key={path}
              about={<FileLink path={path} />}
              said={claimed ? 'changed' : 'not mentioned'}
              seen={seen ? 'changed' : 'not changed'}
              differs={result !== undefined && claimed !== seen}
            />
          ))}
        </tbody>
      </table>
      {more}
      <Facts
        rows={[
          ['Its doubts', result?.uncertainty],
          ['Says it also ran', lines(result?.commands_run.filter((command) => !result.tests_run.includes(command)))],
          ['Says it used', result?.skills_used.join(', ')],
          ['Asks to hand off', result?.handoff && `To ${result.handoff.to}: ${result.handoff.reason}`],
        ]}
      />
    </Section>
  );
}
