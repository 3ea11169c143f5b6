// `codex exec` gives a failure as text only. The texts are those of `codex-rs/protocol/src/error.rs`.
import '../../workflow/zod';
import * as z from 'zod';
import { httpFault, rateLimit } from '../common/faults';
import { parseJson } from '../common/logs';
import type { Fault } from '../host';

const LIMITED = /(usage|rate) limit|quota exceeded|out of credits|spend cap/i;

const KINDS: [Fault['kind'], RegExp][] = [
  ['signed_out', /(sign|log) in again|token could not be refreshed/i],
  ['refused', /^To use Codex with your ChatGPT plan|^Missing environment variable/],
  ['unavailable', /is at capacity|capacity is unavailable|experiencing high demand/],
  ['unavailable', /^(stream disconnected|Connection failed|Error while reading the server response|request timed out)/],
];

const bodySchema = z.object({ error: z.object({ message: z.string() }) });

export function codexFault(failure: string, saidAt: number): Fault {
  // For HTTP 400 it gives the provider's whole answer.
  const message = parseJson(failure, bodySchema)?.error.message ?? failure;
  if (LIMITED.test(message)) return rateLimit(message, saidAt);
  const [kind] = KINDS.find(([, text]) => text.test(message)) ?? [];
  if (kind) return { kind, message };
  const status = /^(?:unexpected status|exceeded retry limit, last status:) (\d{3})/.exec(message)?.[1];
  return httpFault(status ? Number(status) : undefined, message, saidAt);
}
