import { CHECK_LOOKS, checksAtAGlance } from '../../view/checks';
import { printable } from '../../view/escape';
import { pauseText } from '../../view/labels';
import { listed } from '../../view/words';
import type { JobView, WorkflowView } from '../../view/workflow-view';
import { useKept } from '../bridge';
import { useFirst } from '../parts/blocks';
import { Offers, UnitLink } from '../parts/buttons';
import { CheckList } from '../parts/checks';
import { Elapsed } from '../parts/clock';
import { Icon, Status } from '../parts/icon';
import { useKeptScroll } from '../parts/scroller';
import { usePanel } from '../state';

const JOB_VERBS = { plan: 'Planning', refine: 'Refining', split: 'Splitting' };

/** What needs the user, and what goes on outside any unit. It lies below the page, so it moves nothing when it grows. */
export function Dock({ view }: { view: WorkflowView }) {
  const { needs, jobs, units, reason, status } = view;
  const { trusted } = usePanel();
  const resting = view.paused_hosts.flatMap(({ until, ...pause }) => (until ? { until, ...pause } : []));
  return (
    <aside class="dock" aria-label="Workflow state">
      {!trusted && (
        <p class="dock-line">
          <Icon name="shield" />
          In Restricted Mode, workflows can only be viewed.
        </p>
      )}
      {units.length > 0 && jobs.map((job) => <JobLine key={job.id} job={job} />)}
      {resting.map(({ host, reason, until }) => (
        <p key={host} class="dock-line">
          <Icon name="debug-pause" />
          {printable(`${pauseText(host, until)}: ${reason}`)}
          <Offers offers={['unpause']} />
        </p>
      ))}
      {reason && needs.length === 0 && status !== 'active' && (
        <p class="dock-line">
          <Icon name="info" />
          {printable(reason)}
        </p>
      )}
      <span class="unseen" role="status">
        {needs.length > 0 && `Needs you: ${listed(needs.map(({ title }) => title))}`}
      </span>
      <Checks checks={view.checks} />
      {needs.length > 0 && <Needs needs={needs} />}
    </aside>
  );
}

export function JobLine({ job }: { job: JobView }) {
  return (
    <p class="dock-line">
      <Icon name={job.running_since ? 'loading' : 'clock'} spin={job.running_since !== undefined} />
      <strong>{`${JOB_VERBS[job.kind]} ${listed(job.units, 3)}`}</strong>
      <span class="muted step">{printable([job.host ?? 'waits to start', job.step].filter(Boolean).join(' · '))}</span>
      {job.running_since && <Elapsed since={job.running_since} />}
    </p>
  );
}

function Checks({ checks }: Pick<WorkflowView, 'checks'>) {
  const [open, setOpen] = useKept('checks', false);
  const glance = checksAtAGlance(checks);
  if (!glance) return null;
  return (
    <>
      <button class="dock-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        Checks <Status look={{ ...CHECK_LOOKS[glance.verdict], label: glance.text }} />
      </button>
      {open && (
        <div class="dock-checks" tabIndex={0} role="group" aria-label="Checks">
          <CheckList checks={checks} />
        </div>
      )}
    </>
  );
}

function Needs({ needs }: Pick<WorkflowView, 'needs'>) {
  const [open, setOpen] = useKept('needs', true);
  const [shown, more] = useFirst('needs', needs, 20);
  const scroll = useKeptScroll<HTMLDivElement>('needs');
  return (
    <>
      <button class="dock-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        Needs you <span class="count">{needs.length}</span>
      </button>
      {open && (
        <div class="needs" {...scroll}>
          <ul>
            {shown.map(({ id, title, text, unit, decision, offers }) => (
              <li key={id} data-tone="attention">
                <Icon name="bell-dot" />
                <span class="need-text" title={printable(text)}>
                  <strong>{title}</strong> {unit !== undefined && <UnitLink unit={unit} />} {printable(text)}
                </span>
                <span class="actions">
                  <Offers offers={offers} unit={unit} decision={decision} look="primary" most={3} />
                </span>
              </li>
            ))}
          </ul>
          {more}
        </div>
      )}
    </>
  );
}
