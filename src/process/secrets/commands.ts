// An agent command may hold a key. The approval and the journal get a placeholder, and the key a file of its own.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { orElse, Refusal } from '../../workflow/errors';
import { secretsByShape } from './shapes';
import { secretsIn } from './values';

/** `NAME=value`, `--name=value` or `--name value`. */
const SETTING = /(?:(\w[\w-]*)=|--(\w[\w-]*) +(?!-))(?:"([^"]*)"|'([^']*)'|([^\s"';&|]+))/g;
const PLACEHOLDER = /\[masked:([\da-f]{8})\]/g;

/** Moves the secrets of a command into a folder, and returns the command with placeholders. */
export function putKeysAway(command: string, folder: string, env: NodeJS.ProcessEnv): string {
  const named = [...command.matchAll(SETTING)].flatMap(([, variable, flag = '', ...spellings]) => {
    const value = spellings.find((spelling) => spelling !== undefined) ?? '';
    return /^[$%]|\[masked:/.test(value) ? [] : secretsIn((variable ?? flag).replaceAll('-', '_'), value);
  });
  const fromEnvironment = Object.entries(env).flatMap(([name, value = '']) => secretsIn(name, value));
  const secrets = new Set([...named, ...secretsByShape(command), ...fromEnvironment]);

  let hidden = command;
  for (const secret of [...secrets].sort((a, b) => b.length - a.length)) {
    if (!hidden.includes(secret)) continue;
    const id = hash('sha256', folder + secret).slice(0, 8);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!fs.existsSync(path.join(folder, id))) fs.writeFileSync(path.join(folder, id), secret, { mode: 0o600 });
    hidden = hidden.replaceAll(secret, `[masked:${id}]`);
  }
  return hidden;
}

/** The command as the user typed it. */
export function withKeys(command: string, folder: string): string {
  return command.replace(PLACEHOLDER, (_, id: string) => {
    const secret = orElse(() => fs.readFileSync(path.join(folder, id), 'utf8'), undefined);
    if (secret === undefined) throw new Refusal('The key in the agent command is gone. Give --agent-command again.');
    return secret;
  });
}

export function keysIn(folder: string): string[] {
  return orElse(() => fs.readdirSync(folder).map((id) => fs.readFileSync(path.join(folder, id), 'utf8')), []);
}
