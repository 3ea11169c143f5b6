import './unit.css';
import { printable } from '../../view/escape';
import { attemptLook, proofLook, roleLabel, UNIT_LOOKS } from '../../view/labels';
import type { LogView } from '../../view/log';
import type { UnitDetail } from '../../view/unit-detail';
import type { WorkflowView } from '../../view/workflow-view';
import { Notice, Section } from '../parts/blocks';
import { Offers } from '../parts/buttons';
import { CheckList } from '../parts/checks';
import { WorkTime } from '../parts/clock';
import { Status } from '../parts/icon';
import { Scroller } from '../parts/scroller';
import { usePanel } from '../state';
import { Attempts } from './attempts';
import { Claims } from './claims';
import { Definition } from './definition';
import { Output } from './output';
import { Proof } from './proof';
import { Checklist, Evidence, Findings } from './results';
import { Scores } from './scores';

export function UnitPage({ view, detail, log }: { view: WorkflowView; detail: UnitDetail; log?: LogView }) {
  const { go } = usePanel();
  const { unit, history, reason } = detail;
  const attempt = history.find(({ number }) => number === log?.attempt);
  const isLive = attempt !== undefined && attempt.ended_at === undefined;
  const look = UNIT_LOOKS[detail.status];
  const proof = proofLook(detail);
  const kind =
    look.tone === 'failed' || proof?.tone === 'failed' ? 'error' : look.tone === 'attention' ? 'warning' : 'info';

  const activity = log && attempt && (isLive || log.activity.length > 0) && (
    <Section title="Activity">
      <Output label="Agent output" text={log.activity.join('\n') || 'The agent has printed nothing yet.'} follow />
    </Section>
  );
  return (
    <Scroller label={`Unit ${unit}`} takesFocus onKeyDown={({ key }) => key === 'Escape' && go({ page: 'graph' })}>
      <div class="document">
        <div class="unit-title">
          <h2 class="page-title">{unit}</h2>
          <span role="status" class="actions">
            <Status look={look} badge />
            {proof && <Status look={proof} title={proof.meaning} badge />}
          </span>
          <span class="muted">{[roleLabel(detail.alias ?? detail.role), detail.host].filter(Boolean).join(' · ')}</span>
          <WorkTime cost={detail.cost} working_since={detail.working_since} />
        </div>
        <p class="lead">{printable(detail.goal)}</p>
        {reason && <Notice kind={kind} text={reason} />}
        {detail.flags.map((flag) => (
          <Notice key={flag} kind="warning" text={flag} />
        ))}
        <div class="actions unit-actions">
          <Offers
            offers={detail.offers}
            unit={unit}
            look={look.tone === 'settled' || look.tone === 'quiet' ? undefined : 'primary'}
          />
          {history.length > 1 && (
            <select
              aria-label="Attempt shown"
              value={attempt?.number}
              onChange={({ currentTarget }) => {
                const number = Number(currentTarget.value);
                go({ attempt: number === history.length ? undefined : number });
              }}
            >
              {history.map((each) => (
                <option
                  key={each.id}
                  value={each.number}
                >{`Attempt ${each.number}: ${attemptLook(each).label}`}</option>
              ))}
            </select>
          )}
        </div>

        {isLive && activity}
        <Checklist {...detail} />
        <Findings {...detail} />
        <Proof detail={detail} attempt={attempt} />
        {attempt && attempt.checks.length > 0 && (
          <Section title="Checks" aside={<span class="muted">with its patch, against the project without it</span>}>
            <CheckList checks={attempt.checks} />
          </Section>
        )}
        <Evidence {...detail} />
        {attempt && <Claims attempt={attempt} />}
        <Definition detail={detail} units={view.units} />
        <Scores {...detail} />
        <Attempts {...detail} />
        {!isLive && activity}
        {log?.brief && (
          <Section title="Brief" aside={<span class="muted">as sent, with secrets masked</span>}>
            <Output label="Brief as sent" text={log.brief} />
          </Section>
        )}
      </div>
    </Scroller>
  );
}
