import * as toml from 'smol-toml';
import { stamped, type AgentDefinition } from '../../formats/agent-files';
import { plainText } from '../../formats/text';

/** A role as `.codex/agents/<role>.toml`. */
export function codexAgentFile({ role, description, instructions, writes, model, effort }: AgentDefinition): string {
  const keys = toml.stringify({
    name: role,
    description,
    ...(model && { model }),
    ...(effort && { model_reasoning_effort: effort }),
    sandbox_mode: writes ? 'workspace-write' : 'read-only',
  });
  return stamped('', `${keys.trimEnd()}\ndeveloper_instructions = ${multiLineToml(instructions)}\n`);
}

/** The library writes all text on one line, and people edit these files. JSON's escapes are valid in TOML. */
function multiLineToml(text: string): string {
  const escape = (line: string) => JSON.stringify(line).slice(1, -1).replaceAll('\x7f', '\\u007f');
  return `"""\n${plainText(text).trim().split('\n').map(escape).join('\n')}\n"""`;
}
