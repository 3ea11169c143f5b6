import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import { InputError } from '../workflow/errors';
import { findRole, type Role } from '../workflow/roles';
import { readFrontMatter } from './front-matter';
import { nameOf, plainText } from './text';

export interface AgentDefinition {
  role: Role;
  description: string;
  instructions: string;
  writes: boolean;
  /** The model's name on the host that the file is for. */
  model?: string;
  effort?: string;
}

/**
 * A project's own text for a playbook role, from a Codex or Copilot agent file. Tools, sandbox and MCP servers are
 * never read: a file in the project must not widen what an agent may do.
 */
export function readAgentFile(text: string, file: string): { role: Role; instructions: string } | undefined {
  if (isGeneratedAgentFile(text)) return undefined;
  const { name, instructions } = /\.toml$/i.test(file) ? readCodexAgent(text, file) : readCopilotAgent(text, file);
  const stem = nameOf(file).replace(/(\.agent)?\.(md|toml)$/i, '');
  const role = (typeof name === 'string' ? findRole(name) : undefined) ?? findRole(stem);
  return role && instructions ? { role, instructions } : undefined;
}

function readCodexAgent(text: string, file: string) {
  const { name, developer_instructions: instructions = '' } = parseToml(text, file);
  if (typeof instructions !== 'string') throw new InputError(`${file}: developer_instructions must be text.`);
  return { name, instructions: instructions.trim() };
}

function parseToml(text: string, file: string) {
  try {
    return toml.parse(plainText(text));
  } catch (error) {
    if (!(error instanceof toml.TomlError)) throw error;
    throw new InputError(`${file}:${error.line}:${error.column}: ${error.message.split('\n', 1).join('')}.`);
  }
}

function readCopilotAgent(text: string, file: string) {
  const { header, body } = readFrontMatter(text, file);
  return { name: header.name, instructions: body };
}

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

const READING_TOOLS = ['read/readFile', 'search/codebase', 'search/textSearch'];
const WRITING_TOOLS = ['edit/editFiles', 'execute/runInTerminal'];

/** A role as `.github/agents/<role>.agent.md`. That format has no key for effort. */
export function copilotAgentFile({ role, description, instructions, writes, model }: AgentDefinition): string {
  const tools = writes ? [...READING_TOOLS, ...WRITING_TOOLS] : READING_TOOLS;
  const header = yaml.stringify({ name: role, description, tools, ...(model && { model }) }, { lineWidth: 0 });
  return stamped('---\n', `${header}---\n\n${plainText(instructions).trim()}\n`);
}

const STAMP = /^# Written by Baton, which will not replace this file once you edit it\. ([0-9a-f]{16})\n/m;

/** 64-bit FNV-1a. It only has to notice an edit, and this layer uses no Node module. */
function digestOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text.trimEnd())) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, '0');
}

/** Adds a comment with a digest of the rest of the file, by which any later edit shows. */
function stamped(before: string, after: string): string {
  const digest = digestOf(before + after);
  return `${before}# Written by Baton, which will not replace this file once you edit it. ${digest}\n${after}`;
}

/** Whether Baton wrote a file and nobody has edited it since. A checkout with other line ends is no edit. */
export function isGeneratedAgentFile(written: string): boolean {
  const text = plainText(written);
  const stamp = STAMP.exec(text)?.[1];
  return stamp !== undefined && stamp === digestOf(text.replace(STAMP, ''));
}
