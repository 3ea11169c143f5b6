import '../workflow/zod';
import * as z from 'zod';
import { planSchema } from '../workflow/plan-schema';

type Schema = z.core.JSONSchema.JSONSchema;

/** The JSON Schema of a plan as it may be written, for completion and hover in an editor. */
export function planJsonSchema(): object {
  const schema: Schema = z.toJSONSchema(planSchema, {
    io: 'input',
    target: 'draft-7',
    // Zod drops the examples of a transformed value, and they are what an editor offers for `role`.
    override({ zodSchema, jsonSchema }) {
      const examples = z.globalRegistry.get(zodSchema)?.examples;
      if (Array.isArray(examples)) jsonSchema.examples = examples;
    },
  });
  // VS Code's JSON support reads the last two keys from a schema.
  return { ...asRead(schema), title: 'Baton plan', allowComments: true, allowTrailingCommas: true };
}

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && !Array.isArray(value);

/** Adds what the reader accepts before zod sees a value: a number for an id, one item for a list, null for absent. */
function asRead(schema: Schema, optional = false): object {
  const { type, items, properties, required = [], pattern } = schema;
  const item = isSchema(items) ? items : undefined;
  const isId = pattern !== undefined || item?.pattern !== undefined;
  const types = [type ?? [], item?.type === 'string' ? 'string' : [], isId ? 'number' : [], optional ? 'null' : []];
  const entries = Object.entries(properties ?? {}).map(([key, property]) => [
    key,
    isSchema(property) ? asRead(property, !required.includes(key)) : property,
  ]);
  return {
    ...schema,
    ...(type && { type: types.flat() }),
    ...(item && { items: asRead(item) }),
    ...(properties && { properties: Object.fromEntries(entries) }),
    ...(optional && schema.enum && { enum: [...schema.enum, null] }),
    ...(optional && schema.anyOf && { anyOf: [...schema.anyOf, { type: 'null' }] }),
  };
}
