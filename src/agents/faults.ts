import type { Fault } from './host';
import { stderrLines } from './logs';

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

/** A program that fails before its first event, as on a bad setting, says why on stderr only. */
export function startupFault(folder: string, exitCode: number | null): Fault | undefined {
  if (!exitCode) return undefined;
  return { kind: 'error', message: stderrLines(folder).join('\n') || `It exited with ${exitCode} and said nothing.` };
}
