import { action, onWorkflow } from '../action';
import { listings, viewOf } from './overview';

export const list = action({}, listings);

export const status = action(onWorkflow, (engine, { id }) => viewOf(engine, id));
