import fs from 'node:fs';
import * as z from 'zod';
import { isFolder } from '../../store/files';
import { InputError } from '../../workflow/errors';

export const repo = z.string().describe("The project's folder");

/** The one spelling of a project's folder, by which workflows that share it find each other. */
export function projectFolder(typed: string): string {
  if (!isFolder(typed)) throw new InputError(`The project folder ${typed} does not exist.`);
  return fs.realpathSync.native(typed);
}
