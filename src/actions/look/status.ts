import { listings } from '../../store/summaries';
import { action, onWorkflow } from '../action';
import { viewOf } from './observe';

export const list = action({}, ({ store, catalog }) => listings(store, catalog));

export const status = action(onWorkflow, (engine, { id }) => viewOf(engine, id));
