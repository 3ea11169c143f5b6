import * as toml from 'smol-toml';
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
 * A project's own text for a playbook role, from an agent file in TOML or Markdown. Tools, sandbox and MCP servers are
 * never read: a file in the project must not widen what an agent may do.
 */
export function readAgentFile(text: string, file: string): { role: Role; instructions: string } | undefined {
  if (isGeneratedAgentFile(text)) return undefined;
  const { name, instructions } = /\.toml$/i.test(file) ? readTomlAgent(text, file) : readMarkdownAgent(text, file);
  const stem = nameOf(file).replace(/(\.agent)?\.(md|toml)$/i, '');
  const role = (typeof name === 'string' ? findRole(name) : undefined) ?? findRole(stem);
  return role && instructions ? { role, instructions } : undefined;
}

function readTomlAgent(text: string, file: string) {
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

function readMarkdownAgent(text: string, file: string) {
  const { header, body } = readFrontMatter(text, file);
  return { name: header.name, instructions: body };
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
export function stamped(before: string, after: string): string {
  const digest = digestOf(before + after);
  return `${before}# Written by Baton, which will not replace this file once you edit it. ${digest}\n${after}`;
}

/** Whether Baton wrote a file and nobody has edited it since. A checkout with other line ends is no edit. */
export function isGeneratedAgentFile(written: string): boolean {
  const text = plainText(written);
  const stamp = STAMP.exec(text)?.[1];
  return stamp !== undefined && stamp === digestOf(text.replace(STAMP, ''));
}
