import { parseArgs } from 'node:util';
import * as z from 'zod';
import type { Engine } from '../runner/engine';
import { readInput } from '../actions/inputs/read-input';
import { InputError, messageOf } from '../workflow/errors';
import { suggestion } from '../workflow/words';
import type { Tool } from './tool';
import { TOOLS } from './tools';

const tools = new Map(Object.entries(TOOLS));

/** Calls a tool from the words of a command line: `finish --id k3f9x --result -`. */
export async function callByWords(engine: Engine, [name = '--help', ...words]: string[]): Promise<string> {
  if (name === '--help') return Array.from(tools, (entry) => usageOf(...entry)).join('\n\n');
  const tool = tools.get(name);
  if (!tool) throw new InputError(`There is no tool "${name}".${suggestion(name, tools.keys())} See --help.`);
  if (words.includes('--help')) return usageOf(name, tool);
  try {
    return await tool.call(engine, inputOf(tool, words));
  } catch (error) {
    const isUsage = error instanceof Error && 'code' in error && String(error.code).startsWith('ERR_PARSE_ARGS');
    throw isUsage ? new InputError(`${messageOf(error)}\n\n${usageOf(name, tool)}`) : error;
  }
}

function optionsOf({ input }: Tool) {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return Object.entries(properties).map(([key, schema]) => {
    const { type, description = '' } = typeof schema === 'object' ? schema : {};
    return { key, type, description, required: required.includes(key) };
  });
}

function inputOf(tool: Tool, args: string[]) {
  const known = optionsOf(tool);
  const options = Object.fromEntries(
    known.map(({ key, type }) => [key, { type: type === 'boolean' ? 'boolean' : 'string' } as const]),
  );
  const { values } = parseArgs({ args, options });
  return Object.fromEntries(
    known.map(({ key, type }) => {
      const value = values[key] === '-' ? readInput('-') : values[key];
      return [key, type === 'integer' && value !== undefined ? Number(value) : value];
    }),
  );
}

function usageOf(name: string, tool: Tool): string {
  const options = optionsOf(tool).map(
    ({ key, description, required }) => `  --${key}${required ? ' (required)' : ''}  ${description}`,
  );
  return [`${name}: ${tool.description}`, ...options].join('\n');
}
