import '@vscode/codicons/dist/codicon.css';
import './base.css';
import './parts/controls.css';
import './parts/blocks.css';
import { render } from 'preact';
import type { ToPanel } from '../view/messages';
import { listen, savePlace, saveReview, send } from './bridge';
import { App } from './frame/app';
import { reduce, type Panel, type State } from './state';

const root = document.body.appendChild(document.createElement('div'));
root.className = 'app';
let state: State = { trusted: false };

function receive(message: ToPanel): void {
  const before = state.unit?.detail;
  state = reduce(state, message);
  render(<App state={state} go={go} />, root);
  // After drawing, since the page that is leaving saves its zoom, which another workflow must not inherit.
  if (message.type === 'show') savePlace(message.place);
  if (message.type === 'review') saveReview(message.review);
  // After Retry the page follows the new attempt. No component may ask for this, since `go` draws at once.
  if (message.type === 'unit' && before?.unit === message.detail.unit) {
    const hasNewAttempt = message.detail.history.length > before.history.length;
    if (hasNewAttempt && state.place?.attempt !== undefined) go({ attempt: undefined });
  }
}

/** The page moves at once and tells the extension afterwards, which may be a network away. */
const go: Panel['go'] = (to) => {
  if (!state.place) return;
  const place = { ...state.place, attempt: undefined, ...to };
  receive({ type: 'show', place });
  send({ type: 'moved', place });
};

listen(receive);
