import type { ProcessHost } from '../workflow/roles';
import { codex } from './codex';
import { command } from './command';
import { copilot } from './copilot';
import type { Host } from './host';

export const HOSTS: Record<ProcessHost, Host> = { codex, copilot, command };
