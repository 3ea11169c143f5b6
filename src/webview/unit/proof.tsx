import { exactly, printable } from '../../view/escape';
import { duration, proofLook } from '../../view/labels';
import type { AttemptView, ProofView, UnitDetail } from '../../view/unit-detail';
import { probesText } from '../../view/untested';
import { Section } from '../parts/blocks';
import { Icon } from '../parts/icon';
import { Output } from './output';
import { Untested } from './untested';

type Run = NonNullable<ProofView['positive']>;

export const VERDICTS: Record<ProofView['verdict'], string> = {
  holds: 'passes',
  fails: 'fails',
  error: 'gave no verdict',
};

/** Each command, with what it did before the work beside what it did after. */
export function Proof({ detail, attempt }: { detail: UnitDetail; attempt?: AttemptView }) {
  const { commands, before } = detail;
  if (!commands.positive && !commands.setup) return null;
  const isEarlier = attempt !== undefined && attempt.id !== detail.history.at(-1)?.id;
  // What passed after work that has been undone says nothing about the folder now.
  const latest = detail.hold?.kind === 'undone' ? undefined : (detail.after ?? attempt?.proof);
  const after = isEarlier ? attempt.proof : latest;
  const withoutCode = isEarlier ? undefined : detail.without_code;
  const row = (kind: 'positive' | 'negative', rule: string) =>
    commands[kind] !== undefined && (
      <div class="proof-command">
        <Command text={commands[kind]} rule={rule} />
        <div class="pair">
          <Outcome when="Before" command={commands[kind]} run={before?.[kind]} />
          <Outcome when="After" command={commands[kind]} run={after?.[kind]} open={after?.verdict !== 'holds'} />
        </div>
        {withoutCode?.[kind] && <Outcome when="Old code, new tests" command={commands[kind]} run={withoutCode[kind]} />}
      </div>
    );
  const meaning = after?.reason ?? (!isEarlier && proofLook(detail)?.meaning);
  const verdicts = [
    before && `Before the work: ${VERDICTS[before.verdict]}`,
    after && `${isEarlier ? `After attempt ${attempt.number}` : 'After it'}: ${VERDICTS[after.verdict]}`,
    !isEarlier && detail.probes && probesText(detail.probes),
  ];
  return (
    <Section title="Proof" aside={<span class="muted">{verdicts.filter(Boolean).join(' · ')}</span>}>
      {meaning && meaning !== detail.reason && <p>{printable(meaning)}</p>}
      {commands.setup !== undefined && (
        <div class="proof-command">
          <Command text={commands.setup} rule="runs first" />
          <Outcome when="Setup" command={commands.setup} run={attempt?.setup} open={attempt?.setup?.exitCode !== 0} />
        </div>
      )}
      {row('positive', 'must exit 0')}
      {row('negative', 'must not exit 0')}
      {!isEarlier && <Untested lines={detail.unnoticed} />}
    </Section>
  );
}

const Command = ({ text, rule }: { text: string; rule: string }) => (
  <div class="command">
    <code>{exactly(text)}</code> <span class="muted">{rule}</span>
  </div>
);

function Outcome({ when, command, run, open }: { when: string; command: string; run?: Run; open?: boolean }) {
  if (!run) {
    return (
      <div class="not-run muted">
        <Icon name="dash" /> {when}: not run
      </div>
    );
  }
  return (
    <details open={open && run.output !== ''}>
      <summary>
        {when}: <strong>{printable(run.error ?? `exit ${run.exitCode}`)}</strong>
        <span class="muted">{duration(run.ms)}</span>
      </summary>
      {run.command !== command && <Command text={run.command} rule="was the command then" />}
      <Output label={`Output, ${when.toLowerCase()}`} text={run.output || '(no output)'} follow />
    </details>
  );
}
