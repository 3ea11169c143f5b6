import type { RefObject } from 'preact';
import { useMemo } from 'preact/hooks';
import { filtersOf, search } from '../../view/graph/search';
import type { WorkflowView } from '../../view/workflow-view';
import { useKept } from '../bridge';
import { Tool } from '../parts/buttons';

/** The search and the status filter. `matches` is unset while neither is in use. */
export function useFinder(view: WorkflowView) {
  const [query, setQuery] = useKept('query', '');
  const [filter, setFilter] = useKept('filter', '');
  const filters = useMemo(() => filtersOf(view), [view.units, view.needs, view.critical_path]);
  const matches = useMemo(() => {
    const kept = filters.find(({ id }) => id === filter)?.units;
    if (query.trim() === '') return kept;
    return new Set(search(view.units, query).filter((id) => kept?.has(id) ?? true));
  }, [filters, filter, query]);
  return { query, setQuery, filter, setFilter, filters, matches };
}

interface FinderProps {
  finder: ReturnType<typeof useFinder>;
  input: RefObject<HTMLInputElement | null>;
  selected?: string;
  onFind: (unit: string) => void;
  onLeave: () => void;
}

export function Finder({ finder, input, selected, onFind, onLeave }: FinderProps) {
  const { query, setQuery, filter, setFilter, filters, matches } = finder;
  const found = [...(matches ?? [])];
  const index = found.indexOf(selected ?? '');
  const step = (by: 1 | -1) => {
    const next = found.at(by === 1 ? (index + 1) % found.length : Math.max(index, 0) - 1);
    if (next !== undefined) onFind(next);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter' && !event.isComposing) step(event.shiftKey ? -1 : 1);
    if (event.key !== 'Escape') return;
    setQuery('');
    onLeave();
  };
  return (
    <div class="finder" role="search">
      <input
        ref={input}
        type="search"
        placeholder="Find a unit"
        aria-label="Find a unit"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <select aria-label="Filter by status" value={filter} onChange={(event) => setFilter(event.currentTarget.value)}>
        <option value="">Any status</option>
        {filters
          .filter(({ id, units }) => units.size > 0 || id === filter)
          .map(({ id, label, units }) => (
            <option key={id} value={id}>{`${label} (${units.size})`}</option>
          ))}
      </select>
      <span class="muted found" role="status">
        {matches &&
          (found.length === 0 ? 'No results' : index < 0 ? `${found.length} found` : `${index + 1} of ${found.length}`)}
      </span>
      {found.length > 0 && (
        <>
          <Tool icon="arrow-up" label="Previous Match" onClick={() => step(-1)} />
          <Tool icon="arrow-down" label="Next Match" onClick={() => step(1)} />
        </>
      )}
    </div>
  );
}
