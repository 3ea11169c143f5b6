import type { Level } from '../view/graph/outline';
import { layOut } from './graph/layout';

addEventListener('message', ({ data }: MessageEvent<Level>) => postMessage(layOut(data)));
