// The files of a project that hold settings, secret ones among them.
import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { orElse } from '../../workflow/errors';

export type Setting = [name: string, value: string | undefined];

const ENV_FILE = /^\.env(\.|$)|\.env$|^\.envrc$|^\.dev\.vars(\.|$)/;
const RC_FILE = /^\.(npmrc|yarnrc\.yml|pypirc)$/;
const TEMPLATE = /\.(example|sample|template|dist|defaults|schema)(\.|$)/i;
const NOT_SEARCHED =
  /^(\.(git|hg|svn|jj|venv|tox|next|nuxt|turbo|gradle|baton|.*cache)|node_modules|vendor|target|dist|build|venv|__pycache__)$/;
/** The shallowest go first, so that a tree of data folders stays cheap and costs no `.env` its place. */
const MOST_FOLDERS = 5000;
/** A mask is made for every command, and the search is too slow for that. The top folder is always read anew. */
const SEARCH_LASTS_MS = 30_000;

interface Search {
  files: string[];
  /** Of the files and folders near the top. */
  names: string[];
}

const searches = new Map<string, Search & { at: number }>();

export function readProject(repo: string): { settings: Setting[]; names: string[] } {
  let deep = searches.get(repo);
  if (!deep || performance.now() - deep.at > SEARCH_LASTS_MS) {
    deep = { ...search(repo, MOST_FOLDERS), at: performance.now() };
    searches.set(repo, deep);
  }
  const files = new Set([...search(repo, 1).files, ...deep.files]);
  return { settings: [...files].flatMap(readSettings), names: deep.names };
}

// Unreadable files are passed over: an agent or proof with the same rights cannot print them either.
function search(repo: string, mostFolders: number): Search {
  const found: Search = { files: [], names: [path.basename(repo)] };
  const folders = [{ folder: repo, depth: 0 }];
  for (const { folder, depth } of folders) {
    for (const entry of orElse(() => fs.readdirSync(folder, { withFileTypes: true }), [])) {
      const { name } = entry;
      if (depth <= 2) found.names.push(name);
      if (entry.isDirectory()) {
        const isWanted = folders.length < mostFolders && !NOT_SEARCHED.test(name);
        if (isWanted) folders.push({ folder: path.join(folder, name), depth: depth + 1 });
      } else if ((ENV_FILE.test(name) || RC_FILE.test(name)) && !TEMPLATE.test(name)) {
        found.files.push(path.join(folder, name));
      }
    }
  }
  return found;
}

export function readSettings(file: string): Setting[] {
  // Some secret managers make `.env` a named pipe, and reading that would block.
  const text = orElse(() => (fs.statSync(file).isFile() ? new TextDecoder().decode(fs.readFileSync(file)) : ''), '');
  if (!RC_FILE.test(path.basename(file))) return Object.entries(parseEnv(text));
  // As in `//host/:_authToken=value` or `npmAuthToken: "value"`. A `${NAME}` only points at the environment.
  const lines = text.matchAll(/^[ \t]*(?:\/\/\S*:)?([\w-]+)[ \t]*[=:][ \t]*["']?([^\s"']+)/gm);
  return [...lines].flatMap(([, name = '', value = '']): Setting[] => (value.startsWith('${') ? [] : [[name, value]]));
}
