import type { HostName } from './catalog';
import type { HostReport, InspectOptions } from './host';
import { ADAPTERS } from './registry';

export type { HostReport } from './host';

/** Whether a host can be used, and what it can do. It makes no model call. */
export function inspectHost(host: HostName, options: InspectOptions): Promise<HostReport> {
  return ADAPTERS[host].inspect(host, options);
}
