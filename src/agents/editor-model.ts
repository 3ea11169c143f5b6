// The editor's language model. It answers in the editor's own process, so a call ends with that process.
import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { readTail } from '../process/excerpt';
import { stdinFile, stdoutFile } from '../process/launch';
import { messageOf, Refusal } from '../workflow/errors';
import { MOST_MESSAGE_BYTES, readyReport, type Adapter, type AgentExit, type LanguageModel } from './host';
import { plainActivity } from './common/logs';

const NOT_AT_HAND = "It was asked of the editor's language model, which is not at hand here.";
const NO_ANSWER = { exitCode: null, message: '', usage: {} };

/** The calls that this process has started and not yet followed to their end, by folder. */
const calls = new Map<string, { exit: Promise<AgentExit>; stopping: AbortController }>();

export const editorModel: Adapter = {
  inspect(host, { languageModel }) {
    return Promise.resolve({ ...readyReport(host), ...(!languageModel && { problem: NOT_AT_HAND }) });
  },

  async start({ folder, brief, languageModel }) {
    if (!languageModel) throw new Refusal(NOT_AT_HAND);
    await fs.promises.writeFile(stdinFile(folder), brief);
    const stopping = new AbortController();
    calls.set(folder, { exit: answer(languageModel, brief, folder, stopping.signal), stopping });
  },

  async follow({ folder }, { signal }) {
    const call = calls.get(folder);
    if (!call) return storedAnswer(folder);
    const stop = () => call.stopping.abort(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    const exit = await call.exit;
    signal.removeEventListener('abort', stop);
    calls.delete(folder);
    return exit;
  },

  isAlive: (folder) => calls.has(folder),
  activity: plainActivity,
};

async function answer(model: LanguageModel, brief: string, folder: string, signal: AbortSignal): Promise<AgentExit> {
  try {
    await writeFileAtomic(stdoutFile(folder), await model(brief, signal));
    return storedAnswer(folder);
  } catch (error) {
    if (signal.aborted) return { ...NO_ANSWER, how: 'stopped' };
    return { ...NO_ANSWER, how: 'exited', fault: { kind: 'error', message: messageOf(error) } };
  }
}

function storedAnswer(folder: string): AgentExit {
  if (!fs.existsSync(stdoutFile(folder))) return { ...NO_ANSWER, how: 'lost' };
  return { ...NO_ANSWER, how: 'exited', message: readTail(stdoutFile(folder), MOST_MESSAGE_BYTES).text };
}
