import * as yaml from 'yaml';
import { stamped, type AgentDefinition } from '../../formats/agent-files';
import { plainText } from '../../formats/text';

const READING_TOOLS = ['read/readFile', 'search/codebase', 'search/textSearch'];
const WRITING_TOOLS = ['edit/editFiles', 'execute/runInTerminal'];

/** A role as `.github/agents/<role>.agent.md`. That format has no key for effort. */
export function copilotAgentFile({ role, description, instructions, writes, model }: AgentDefinition): string {
  const tools = writes ? [...READING_TOOLS, ...WRITING_TOOLS] : READING_TOOLS;
  const header = yaml.stringify({ name: role, description, tools, ...(model && { model }) }, { lineWidth: 0 });
  return stamped('---\n', `${header}---\n\n${plainText(instructions).trim()}\n`);
}
