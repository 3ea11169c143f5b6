import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { withDelta } from '../view/delta';
import type { HistoryEntry } from '../view/history';
import type { LogView } from '../view/log';
import type { Place, Review, ToPanel } from '../view/messages';
import type { AttemptSummary, UnitDetail } from '../view/unit-detail';
import type { WorkflowView } from '../view/workflow-view';

export interface TimeData {
  attempts: AttemptSummary[];
  history: HistoryEntry[];
}

/** All that the extension has told the page. `unit` and `time` belong to `view`. */
export interface State {
  trusted: boolean;
  place?: Place;
  /** Null once the workflow has been deleted, or cannot be read. */
  view?: WorkflowView | null;
  unit?: { detail: UnitDetail; log?: LogView };
  time?: TimeData;
  review?: Review;
  trouble?: string;
  failure?: string;
}

export function reduce(state: State, message: ToPanel): State {
  switch (message.type) {
    case 'show':
      return { ...state, place: message.place, failure: undefined };
    case 'trust':
      return { ...state, trusted: message.trusted };
    case 'workflow': {
      const { view } = message;
      return view.id === state.view?.id ? { ...state, view } : { ...state, view, unit: undefined, time: undefined };
    }
    case 'delta':
      return { ...state, view: state.view && withDelta(state.view, message.delta) };
    case 'unit':
      return { ...state, unit: message };
    case 'time': {
      const { attempts = [], history = [] } = state.time ?? {};
      const byId = new Map([...attempts, ...message.attempts].map((attempt) => [attempt.id, attempt]));
      const time = { attempts: [...byId.values()], history: history.slice(0, message.from).concat(message.history) };
      return { ...state, time };
    }
    case 'review':
      return { ...state, review: message.review };
    case 'trouble':
      return { ...state, trouble: message.text };
    case 'gone':
      return { ...state, view: null };
    case 'failure':
      return { ...state, failure: message.text };
  }
}

/** What any part of a page may need. It changes rarely, since every card reads it. */
export interface Panel {
  id: string;
  trusted: boolean;
  go: (to: Partial<Omit<Place, 'id'>>) => void;
}

export const PanelContext = createContext<Panel>({ id: '', trusted: false, go: () => {} });

export const usePanel = () => useContext(PanelContext);
