import './review.css';
import { useLayoutEffect, useState } from 'preact/hooks';
import { HOSTS, labelsOf } from '../../agents/catalog';
import { approvalTerms, commandUse, type ApprovalView } from '../../view/approval-view';
import { exactly, printable } from '../../view/escape';
import { roleLabel } from '../../view/labels';
import type { Review, RunOptions } from '../../view/messages';
import { count } from '../../view/words';
import type { WorkflowView } from '../../view/workflow-view';
import { send } from '../bridge';
import { Facts, Notice, Section, useFirst } from '../parts/blocks';
import { Offers, UnitLink } from '../parts/buttons';
import { Scroller } from '../parts/scroller';
import { usePanel } from '../state';

export function ReviewPage({ review, workflow }: { review: Review; workflow: WorkflowView }) {
  const { goal = workflow.request } = workflow;
  const { view, edition, error } = review;
  const { inPlace, network, sandbox } = view.approval.request.options;
  const { trusted } = usePanel();
  // A change of options stands on the screen, and nothing can be approved, until the terms for it arrive.
  const [asked, setAsked] = useState<{ edition: number; options: RunOptions }>();
  const revising = asked?.edition === edition;
  const options = revising ? asked.options : { inPlace, network, sandbox };
  const revise = (changes: RunOptions) => {
    const next = { ...options, ...changes };
    setAsked({ edition, options: next });
    send({ type: 'revise', options: next });
  };
  // The plan has changed under this page, as by an edit from the tree.
  const isOutOfDate = workflow.terms_revision > view.terms_revision;
  useLayoutEffect(() => {
    if (isOutOfDate) revise({});
  }, [workflow.terms_revision, view.terms_revision]);
  const callsAgents = view.hosts.length > 0;
  const closingNetwork = view.hosts.map(({ host }) => host).filter((host) => HOSTS[host].closesNetwork);
  const isConfined = view.sandbox.kind !== 'none' && !inPlace;
  const shutIn = [
    ...(isConfined ? ['proofs and checks'] : []),
    ...(closingNetwork.length > 0 ? [`the commands that ${labelsOf(closingNetwork, 'or')} runs`] : []),
  ];

  return (
    <>
      <Scroller label="Plan">
        <div class="document">
          <h2 class="page-title">Review the plan</h2>
          {goal && <p class="lead">{printable(goal)}</p>}
          {[...view.problems, ...(error ? [error] : [])].map((text) => (
            <Notice key={text} kind="error" text={text} />
          ))}
          {view.warnings.map((text) => (
            <Notice key={text} kind="warning" text={text} />
          ))}

          <Section title="Terms">
            <Facts rows={approvalTerms(view).map(([label, text]) => [label, exactly(text)])} />
            {callsAgents && (
              <Option
                label="Work in place"
                hint="Agents change your folder itself, one unit at a time. For projects that cannot run from a copy."
                checked={options.inPlace}
                onChange={(checked) => revise({ inPlace: checked })}
              />
            )}
            {view.in_place_signs.length > 0 && (
              <Notice kind="warning" text={`This project may not run from a copy. ${view.in_place_signs.join(' ')}`} />
            )}
            {callsAgents && !inPlace && (isConfined || !sandbox) && (
              <Option
                label="Use the sandbox"
                hint="Without it, proofs, checks and setup run with your own rights."
                checked={options.sandbox}
                onChange={(checked) => revise({ sandbox: checked })}
              />
            )}
            {shutIn.length > 0 && (
              <Option
                label="Allow network access"
                hint={`Opens it to ${shutIn.join(', and to ')}: to reach a database or install a package, for example.`}
                checked={options.network}
                onChange={(checked) => revise({ network: checked })}
              />
            )}
          </Section>
          <Commands
            commands={view.commands}
            canEditChecks={!workflow.busy && view.units.some(({ scope }) => scope.length > 0)}
          />
          {view.scopes.length > 0 && <Scopes scopes={view.scopes} />}
          {view.units.length > 0 && <Units units={view.units} />}
        </div>
      </Scroller>
      <div class="verdict">
        <button
          class="button primary"
          disabled={revising || isOutOfDate || !trusted || view.problems.length > 0}
          onClick={() => send({ type: 'approve', edition })}
        >
          {callsAgents ? 'Approve and Run' : 'Approve'}
        </button>
        <button class="button" onClick={() => send({ type: 'decline' })}>
          Cancel
        </button>
        <span class="muted">
          {count(view.units.length, 'unit')} · {count(view.commands.length, 'command')}
          {callsAgents && ` · at most ${count(view.call_cap, 'agent call')}`}
        </span>
      </div>
    </>
  );
}

interface OptionProps {
  label: string;
  hint: string;
  checked?: boolean;
  onChange: (checked: boolean) => void;
}

function Option({ label, hint, checked, onChange }: OptionProps) {
  return (
    <label class="check option">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      <span>
        {label} <span class="muted hint">{hint}</span>
      </span>
    </label>
  );
}

/** Every command is on the page, however many there are: a yes covers them all. */
function Commands({ commands, canEditChecks }: Pick<ApprovalView, 'commands'> & { canEditChecks: boolean }) {
  return (
    <Section title="Commands that Baton will run" aside={canEditChecks && <Offers offers={['edit_checks']} />}>
      {commands.length === 0 && <p class="muted">No new ones.</p>}
      <ul class="rows commands">
        {commands.map((each) => (
          <li key={each.command}>
            <span class="muted">{commandUse(each)}</span>
            <code>{exactly(each.command)}</code>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** The list of units is cut short in a large plan. This one never is. */
function Scopes({ scopes }: Pick<ApprovalView, 'scopes'>) {
  return (
    <Section title="What may be changed">
      <p>
        <code>{scopes.map(exactly).join(', ')}</code>
      </p>
    </Section>
  );
}

function Units({ units }: Pick<ApprovalView, 'units'>) {
  const [shown, more] = useFirst('planned units', units);
  return (
    <Section title="Units">
      <ul class="rows planned">
        {shown.map(({ unit, role, goal, scope, host, model, held }) => (
          <li key={unit}>
            <div>
              <UnitLink unit={unit} />
              <div class="muted">{roleLabel(role)}</div>
            </div>
            <div>
              {printable(goal)}
              <div class="muted">
                {scope.length > 0 ? `May change ${scope.map(exactly).join(', ')}` : 'Changes nothing'}
                {host && ` · ${host}`}
                {model && ` (${model})`}
              </div>
              {held && <Notice kind="warning" text={held} />}
            </div>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
