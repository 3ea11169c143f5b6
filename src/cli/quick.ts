// `baton list`, and `baton status` of a workflow at rest, which scripts and prompts call all the time.
import { changedScopes, observeAtRest } from '../actions/look/staleness';
import { Catalog, coordinatorDocuments } from '../store/catalog';
import { Store } from '../store/store';
import { listings } from '../store/summaries';
import { workflowView } from '../view/workflow-view';
import { answer } from './output';
import { listText, statusText } from './render';

/** False if these arguments need the whole program. That also reports whatever goes wrong here. */
export async function answerQuickly(args: string[]): Promise<boolean> {
  const json = args.includes('--json');
  const [command, id, ...more] = args.filter((arg) => arg !== '--json');
  const store = new Store(process.env);
  try {
    if (command === 'list' && id === undefined && coordinatorDocuments(store).length === 0) {
      answer(listings(store, new Catalog(store)), listText, json);
      return true;
    }
    if (command !== 'status' || id === undefined || more.length > 0 || !store.has(id)) return false;
    const workflow = store.journal(id).read();
    if (workflow.open.size > 0) return false;
    const seen = observeAtRest({ store }, workflow, await changedScopes({ store }, workflow));
    answer(workflowView(workflow, seen), statusText, json);
    return true;
  } catch {
    return false;
  }
}
