import './graph.css';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { printable } from '../../view/escape';
import { count } from '../../view/words';
import type { WorkflowView } from '../../view/workflow-view';
import { keep, recall } from '../bridge';
import { JobLine } from '../frame/dock';
import { Busy, Empty, Notice } from '../parts/blocks';
import { Tool } from '../parts/buttons';
import { usePanel } from '../state';
import { Finder, useFinder } from './finder';
import { stepFrom } from './geometry';
import { handleOf, Scene } from './scene';
import { useCamera, wholeOf } from './use-camera';
import { useLayout } from './use-layout';
import { cardFor, useShape, type Drawing } from './use-shape';

const ZOOM_STEP = 1.25;
const KEYS =
  'Arrow keys move between units. Enter opens one, and Tab leads to its actions. Plus and minus zoom, 0 fits, and slash finds.';

export function GraphPage({ view, selected }: { view: WorkflowView; selected?: string }) {
  if (view.units.length > 0)
    return <Graph view={view} selected={view.units.find(({ unit }) => unit === selected)?.unit} />;
  const isPlanning = view.jobs.length > 0;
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

/** Where the work is: what runs, else what needs the user, else what is next. */
function frontOf({ units, needs, ready }: WorkflowView): string | undefined {
  const running = units.find(({ status }) => status === 'running' || status === 'verifying');
  return running?.unit ?? needs.find(({ unit }) => unit)?.unit ?? ready[0] ?? units[0]?.unit;
}

function linkedTo({ outline }: Drawing, id: string): Set<string> {
  return new Set(outline.wires.flatMap(({ from, to }) => (from === id ? [to] : to === id ? [from] : [])));
}

const itemAt = ({ target }: Event) => (target as Element).closest<HTMLElement>('[data-item]')?.dataset.item;

function Graph({ view, selected }: { view: WorkflowView; selected?: string }) {
  const { go } = usePanel();
  const folding = useShape(view.units);
  const { drawn, pending, error } = useLayout(folding.shape);
  const finder = useFinder(view);
  const input = useRef<HTMLInputElement>(null);

  /** The unit or fold that the keyboard is at. On a unit, it is the selection too. */
  const [cursor, setCursor] = useState(selected);
  const [stop, start] = [cursor, selected ?? frontOf(view)].map((id) => {
    const card = drawn && id !== undefined ? cardFor(drawn, id) : undefined;
    return card !== undefined && drawn?.layout.boxes.has(card) ? card : undefined;
  });
  const here = stop ?? start ?? drawn?.layout.boxes.keys().next().value;
  const { canvas, world, camera, sight } = useCamera({ layout: drawn?.layout, start, anchor: here });

  /** A card to bring into view, and perhaps to focus, once it has been laid out. */
  const [wanted, setWanted] = useState<{ id: string; focus: boolean }>();
  const visit = (id: string, focus: boolean) => {
    folding.uncover(id);
    setCursor(id);
    setWanted({ id, focus });
    if (folding.shape.tree.folds.has(id)) return;
    keep('visited', id);
    if (id !== selected) go({ unit: id });
  };
  // A selection from the tree or another page. After a reload, the view stays where the user left it.
  useLayoutEffect(() => {
    if (selected !== undefined && selected !== recall('visited')) visit(selected, false);
  }, [selected]);
  useLayoutEffect(() => {
    const box = wanted && !pending && sight && drawn?.layout.boxes.get(wanted.id);
    if (!box) return;
    camera.current?.reveal(handleOf(box));
    if (wanted.focus) canvas.current?.querySelector<HTMLElement>('[data-item][tabindex="0"]')?.focus();
    setWanted(undefined);
  }, [wanted, pending, sight]);

  const clear = () => {
    keep('visited', undefined);
    go({ unit: undefined });
  };
  const fit = () => drawn && camera.current?.choose().fit(wholeOf(drawn.layout));
  const reshape = (changes: Parameters<typeof folding.change>[0]) => {
    camera.current?.choose(false);
    folding.change(changes);
  };

  const onClick = (event: MouseEvent) => {
    const id = itemAt(event);
    if (id === undefined) return clear();
    if ((event.target as Element).closest('.card-tools')) return;
    if (!drawn?.tree.folds.has(id)) return visit(id, true);
    camera.current?.choose();
    folding.toggle(id);
    setCursor(id);
  };
  const open = (event: Event) => {
    const unit = (event.target as Element).closest('button') ? undefined : itemAt(event);
    if (unit !== undefined && !drawn?.tree.folds.has(unit)) go({ page: 'unit', unit });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !drawn) return;
    const id = itemAt(event) ?? here ?? '';
    const next = stepFrom(drawn.layout.boxes, id, event.key, linkedTo(drawn, id));
    const isOnButton = event.target instanceof HTMLButtonElement;
    const commands: Record<string, (() => void) | false> = {
      Enter: !isOnButton && (() => open(event)),
      ' ': !isOnButton && (() => visit(id, true)),
      Escape: () => (visit(id, true), clear()),
      '+': () => camera.current?.zoomBy(ZOOM_STEP),
      '=': () => camera.current?.zoomBy(ZOOM_STEP),
      '-': () => camera.current?.zoomBy(1 / ZOOM_STEP),
      '0': fit,
      '/': () => input.current?.select(),
    };
    const command = next === undefined ? commands[event.key] : () => visit(next, true);
    if (!command) return;
    event.preventDefault();
    command();
  };
  const onFocusIn = (event: FocusEvent) => {
    const box = drawn?.layout.boxes.get(itemAt(event) ?? '');
    if (box && (event.target as Element).matches(':focus-visible')) camera.current?.reveal(handleOf(box));
  };
  const onFindKey = (event: KeyboardEvent) => {
    if (event.key === 'f' && (event.ctrlKey || event.metaKey) && !event.altKey) input.current?.select();
  };
  useLayoutEffect(() => {
    addEventListener('keydown', onFindKey);
    return () => removeEventListener('keydown', onFindKey);
  }, []);

  const { tree, outline, isOpen } = folding.shape;
  const anyOpen = tree.items.some((item) => typeof item !== 'string' && isOpen(item));
  const hasFrames = [...tree.folds.values()].some(({ kind }) => kind !== 'parallel' && kind !== 'part');
  return (
    <>
      <div class="graph-bar">
        <Finder
          finder={finder}
          input={input}
          selected={selected}
          onFind={(unit) => visit(unit, false)}
          onLeave={() => {
            finder.setQuery('');
            if (here !== undefined) setWanted({ id: here, focus: true });
          }}
        />
        <div class="graph-tools" role="group" aria-label="View">
          {outline.implied > 0 && (
            <Tool
              icon="git-compare"
              label={`Show ${count(outline.implied, 'Implied Edge')}`}
              pressed={folding.withImplied}
              onClick={() => reshape({ withImplied: !folding.withImplied })}
            />
          )}
          {(hasFrames || !folding.framed) && (
            <Tool
              icon="group-by-ref-type"
              label="Group Units"
              pressed={folding.framed}
              onClick={() => reshape({ framed: !folding.framed })}
            />
          )}
          {tree.folds.size > 0 && (
            <Tool
              icon={anyOpen ? 'collapse-all' : 'expand-all'}
              label={anyOpen ? 'Fold All' : 'Unfold All'}
              onClick={() => reshape({ open: !anyOpen, except: [] })}
            />
          )}
          <Tool icon="zoom-out" label="Zoom Out" onClick={() => camera.current?.zoomBy(1 / ZOOM_STEP)} />
          <Tool icon="zoom-in" label="Zoom In" onClick={() => camera.current?.zoomBy(ZOOM_STEP)} />
          <Tool icon="screen-full" label="Fit to View" onClick={fit} />
        </div>
      </div>
      {error && <Notice kind="error" text={`The graph could not be laid out. ${error}`} />}
      <div
        ref={canvas}
        class="canvas"
        role="application"
        aria-label={`Graph of ${count(view.units.length, 'unit')}`}
        aria-description={KEYS}
        aria-busy={pending}
        onClick={onClick}
        onDblClick={open}
        onKeyDown={onKeyDown}
        onFocusIn={onFocusIn}
      >
        {pending && !error && <Busy />}
        <div ref={world} class="world">
          {drawn && sight && here !== undefined && (
            <Scene view={view} drawing={drawn} sight={sight} selected={selected} stop={here} matches={finder.matches} />
          )}
        </div>
      </div>
    </>
  );
}
