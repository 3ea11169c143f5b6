import type { Fault } from '../host';
import { nonBlankLines, stderrLines } from './logs';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|[smhd])/gi;
const DAY_AND_TIME =
  /(?:again|resets?) (?:at|on) (?:([a-z]+ \d+)(?:st|nd|rd|th)?, (\d{4}),?(?: at)? )?(\d+:\d\d)\s([AP]M)/i;

/** When a host's message, given at `saidAt`, says to try again: "in 1m30s", "at 3:05 PM", "at Jan 5th, 2027 3:05 PM". */
export function retryTime(message: string, saidAt: number): number | undefined {
  const wait = /(?:again|resets?|retry) (?:in|after) ((?:\d+(?:\.\d+)? ?[a-z]+(?:,? (?:and )?)?)+)/i.exec(message)?.[1];
  if (wait) {
    const parts = [...wait.matchAll(AMOUNT)].map(
      ([, amount, unit = '']) => Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0),
    );
    return parts.length > 0 ? saidAt + Math.ceil(parts.reduce((sum, part) => sum + part)) : undefined;
  }
  const [, day, year, time, half] = DAY_AND_TIME.exec(message) ?? [];
  const at = Date.parse(`${day ? `${day} ${year}` : new Date(saidAt).toDateString()} ${time} ${half}`);
  // The hosts give local time and drop the seconds.
  return time && !Number.isNaN(at) ? at + 60_000 : undefined;
}

export function rateLimit(message: string, saidAt: number): Fault {
  const retryAt = retryTime(message, saidAt);
  return { kind: 'rate_limit', message, ...(retryAt && { retryAt }) };
}

const NAMES_MODEL = /\bmodel\b|model_not|effort/i;
const REJECTS = /not.(supported|found|available|exist)|not support|unsupported|unknown|invalid value|no access/i;

const rejectsModel = (message: string) => NAMES_MODEL.test(message) && REJECTS.test(message);

/** What a provider's refusal means, for a host that does not say. */
export function httpFault(status: number | undefined, message: string, saidAt = Date.now()): Fault {
  if (status === 429) return rateLimit(message, saidAt);
  if (status === 401) return { kind: 'signed_out', message };
  if (status === 408 || (status ?? 0) >= 500) return { kind: 'unavailable', message };
  if (rejectsModel(message)) return { kind: 'model_rejected', message };
  return { kind: status === 402 || status === 403 || status === 404 ? 'refused' : 'error', message };
}

/** A program that fails before its first event, as on a bad setting, says why on stderr only. */
export function startupFault(folder: string, exitCode: number | null): Fault | undefined {
  if (!exitCode) return undefined;
  const message = stderrLines(folder).join('\n');
  if (!message) return crash(folder, exitCode);
  return { kind: rejectsModel(message) ? 'model_rejected' : 'refused', message };
}

/** Lines that follow an error's own: a stack, a pointer into the source, and what a runtime adds about itself. */
const AFTER_AN_ERROR = /^\s|^[\^~})\]]+$|^Node\.js v\d|^note: run with|^npm (error|ERR!) A complete log/;

/** The headline of an agent that failed and reported no cause: its exit code and its last error line. */
export function crash(folder: string, exitCode: number, lastOutput = ''): Fault {
  const errors = stderrLines(folder);
  const lines = errors.length > 0 ? errors : nonBlankLines(lastOutput);
  const last = lines.findLast((line) => !AFTER_AN_ERROR.test(line)) ?? lines.at(-1);
  return {
    kind: 'error',
    message: `The agent exited with ${exitCode}${last ? `: ${last.trim()}` : ' and said nothing.'}`,
  };
}
