/** What was changed between two runs of a check. */
export interface Change {
  paths: string[];
  /** A file of the project as it is now. Nothing if there is none. */
  read(path: string): string | undefined;
}
