import { useEffect, useState } from 'preact/hooks';
import type { FromPanel, Place, Review, ReviewKind, ToPanel } from '../view/messages';

/** What VS Code keeps across a reload. `kept` belongs to the workflow in `place`. */
interface Saved {
  place?: Place;
  /** Set while a plan waits for a yes. */
  review?: ReviewKind;
  kept?: Record<string, unknown>;
}

const vscode = acquireVsCodeApi<Saved>();
let saved = vscode.getState() ?? {};

function save(changes: Saved): void {
  saved = { ...saved, ...changes };
  vscode.setState(saved);
}

export function send(message: FromPanel): void {
  vscode.postMessage(message);
}

export function listen(receive: (message: ToPanel) => void): void {
  addEventListener('message', ({ data, origin }: MessageEvent<ToPanel>) => origin === window.origin && receive(data));
  send({ type: 'ready' });
}

export function savePlace(place: Place): void {
  save({ place, kept: place.id === saved.place?.id ? saved.kept : {} });
}

export function saveReview(review: Review | undefined): void {
  save({ review: review && (review.view.hosts.length > 0 ? 'agents' : 'inline') });
}

export const recall = <Value>(key: string) => saved.kept?.[key] as Value | undefined;

export function keep(key: string, value: unknown): void {
  save({ kept: { ...saved.kept, [key]: value } });
}

/** State that outlives a change of page and a reload, for as long as the same workflow is shown. */
export function useKept<Value>(key: string, initial: Value) {
  const state = useState(() => recall<Value>(key) ?? initial);
  useEffect(() => keep(key, state[0]), [key, state[0]]);
  return state;
}
