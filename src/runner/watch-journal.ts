import type { Journal, Listener } from '../store/journal';

// How soon a process sees what another asks of it, Stop above all.
const POLL_MS = 100;

/** Reports each change from now on, whichever process makes it. Returns how to stop that. */
export function watchJournal(journal: Journal, onError: (error: unknown) => void, listener: Listener): () => void {
  journal.read();
  const stopListening = journal.listen(listener);
  const poll = setInterval(() => {
    try {
      journal.read();
    } catch (error) {
      onError(error);
    }
  }, POLL_MS);
  return () => {
    clearInterval(poll);
    stopListening();
  };
}
