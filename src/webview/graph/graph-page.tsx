import './graph.css';
import { useEffect, useRef } from 'preact/hooks';
import { printable } from '../../view/escape';
import { count } from '../../view/words';
import type { WorkflowView } from '../../view/workflow-view';
import { JobLine } from '../frame/dock';
import { Busy, Empty, Notice } from '../parts/blocks';
import { usePanel } from '../state';
import { Finder, useFinder } from './finder';
import { stepFrom } from './geometry';
import { Scene } from './scene';
import { useLayout } from './use-layout';
import { useNavigation } from './use-navigation';
import { linkedCards, useShape } from './use-shape';
import { ViewTools } from './view-tools';

const KEYS =
  'Arrow keys move between units. Enter opens one, and Tab leads to its actions. Plus and minus zoom, 0 fits, and slash finds.';

export function GraphPage({ view, selected }: { view: WorkflowView; selected?: string }) {
  if (view.units.length > 0)
    return <Graph view={view} selected={view.units.find(({ unit }) => unit === selected)?.unit} />;
  const isPlanning = view.jobs.length > 0;
  const answer = view.answers.at(-1);
  if (answer && !isPlanning) {
    return (
      <Empty icon="comment" title="The planner answered this itself">
        <p class="request answer">{printable(answer.text)}</p>
      </Empty>
    );
  }
  return (
    <Empty
      icon={isPlanning ? 'sparkle' : 'type-hierarchy-sub'}
      title={isPlanning ? 'The plan is being made' : 'No units yet'}
    >
      {view.request && <p class="request">{printable(view.request)}</p>}
      {view.jobs.map((job) => (
        <JobLine key={job.id} job={job} />
      ))}
    </Empty>
  );
}

const around = ({ target }: Event, selector: string) => (target as Element).closest<HTMLElement>(selector);
const itemAt = (event: Event) => around(event, '[data-item]')?.dataset.item;

function Graph({ view, selected }: { view: WorkflowView; selected?: string }) {
  const { go } = usePanel();
  const shaping = useShape(view.units);
  const { drawn, pending, error } = useLayout(shaping.shape);
  const navigation = useNavigation({ view, selected, shaping, drawn, pending });
  const { here, sight, visit } = navigation;
  const finder = useFinder(view);
  const input = useRef<HTMLInputElement>(null);
  const find = () => input.current?.select();

  const onClick = (event: MouseEvent) => {
    const id = itemAt(event);
    if (id === undefined) navigation.select(undefined);
    else if (around(event, '.block')) visit(id, { reveal: true, focus: true });
    else if (drawn?.tree.folds.has(id)) navigation.toggle(id);
    else if (!around(event, '.card-tools')) visit(id, {});
  };
  const open = (event: Event) => {
    const unit = around(event, '[data-unit]')?.dataset.unit;
    if (unit !== undefined && !around(event, 'button')) go({ page: 'unit', unit });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const id = itemAt(event);
    if (event.ctrlKey || event.metaKey || event.altKey || !drawn || id === undefined) return;
    const next = stepFrom(drawn.layout.boxes, id, event.key, linkedCards(drawn, id));
    const isOnCard = !around(event, 'button');
    const commands: Record<string, (() => void) | false> = {
      Enter: isOnCard && (() => open(event)),
      ' ': isOnCard && (() => visit(id, {})),
      Escape: () => (navigation.select(undefined), navigation.refocus()),
      '+': navigation.zoomIn,
      '=': navigation.zoomIn,
      '-': navigation.zoomOut,
      '0': navigation.fit,
      '/': find,
    };
    const command = next === undefined ? commands[event.key] : () => visit(next, { reveal: true, focus: true });
    if (!command) return;
    event.preventDefault();
    command();
  };
  // Only for Tab: a card also gets the focus back with the window, and the view must then stay as it is.
  const onKeyUp = (event: KeyboardEvent) => event.key === 'Tab' && navigation.reveal(itemAt(event));

  useEffect(() => {
    const onFindKey = ({ key, ctrlKey, metaKey, altKey }: KeyboardEvent) =>
      key === 'f' && (ctrlKey || metaKey) && !altKey && find();
    addEventListener('keydown', onFindKey);
    return () => removeEventListener('keydown', onFindKey);
  }, []);

  return (
    <>
      <div class="graph-bar">
        <Finder
          finder={finder}
          input={input}
          selected={selected}
          onFind={(unit) => visit(unit, { reveal: true })}
          onLeave={navigation.refocus}
        />
        <ViewTools shaping={shaping} navigation={navigation} />
      </div>
      {error && <Notice kind="error" text={`The graph could not be laid out. ${error}`} />}
      <div
        ref={navigation.canvas}
        class="canvas"
        role="application"
        aria-label={`Graph of ${count(view.units.length, 'unit')}`}
        aria-description={KEYS}
        aria-busy={pending}
        onClick={onClick}
        onDblClick={open}
        onKeyDown={onKeyDown}
        onKeyUp={onKeyUp}
      >
        {pending && !error && <Busy />}
        <div ref={navigation.world} class="world">
          {drawn && sight && here !== undefined && (
            <Scene view={view} drawing={drawn} sight={sight} selected={selected} stop={here} matches={finder.matches} />
          )}
        </div>
      </div>
    </>
  );
}
