import type { HostName } from './catalog';
import { claude } from './claude/claude';
import { codex } from './codex/codex';
import { command } from './command';
import { copilot } from './copilot/copilot';
import { editorModel } from './editor-model';
import type { Adapter } from './host';
import { inline } from './inline';

/** How each host in the catalog is driven. */
export const ADAPTERS: Record<HostName, Adapter> = {
  codex,
  copilot,
  claude,
  command,
  inline,
  language_model: editorModel,
};
