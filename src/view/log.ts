import type { CommandRun } from '../workflow/events';

/** The end of one attempt's output. With no attempt yet, everything is empty. */
export interface LogView {
  attempt: number | null;
  /** Where the whole, unmasked output lies. */
  folder: string | null;
  brief: string;
  activity: string[];
  commands: CommandRun[];
}

export function logText({ attempt, activity, commands }: LogView): string {
  if (attempt === null) return 'No attempt has been made yet.';
  const ran = commands.map(({ command, exitCode, error, output }) =>
    `Baton ran: ${command} (${error ?? `exit ${exitCode}`})\n${output}`.trimEnd(),
  );
  return [activity.join('\n') || 'The agent has printed nothing.', ...ran].join('\n\n');
}
