import { linux } from './tables/linux';
import { macOS } from './tables/macos';
import { windows } from './tables/windows';

/** What this operating system says about its processes. */
export const processTable = process.platform === 'linux' ? linux : process.platform === 'win32' ? windows : macOS;
