// The schema is kept apart from liveness.ts so that the launcher starts without loading zod.
import '../workflow/zod';
import * as z from 'zod';

export { currentProcess, isAlive, type ProcessId } from './liveness';

export const processIdSchema = z.object({ pid: z.int().positive(), started: z.string() });
