import fs from 'node:fs';
import path from 'node:path';
import { readJson, root } from './project.mjs';

// These are published with their dependencies already inlined, where esbuild cannot see them.
const PREBUNDLED = ['node_modules/d3-dag'];

// What is compiled into the parsers' WebAssembly files. Their package has the MIT licence's text, but not these lines.
const COMPILED_IN = {
  '@vscode/tree-sitter-wasm': [
    'It includes the following, under the same licence:',
    'tree-sitter: Copyright (c) 2018 Max Brunsfeld',
    'tree-sitter-javascript and tree-sitter-go: Copyright (c) 2014 Max Brunsfeld',
    'tree-sitter-python: Copyright (c) 2016 Max Brunsfeld',
    'tree-sitter-typescript: Copyright (c) 2017 Max Brunsfeld',
    'tree-sitter-rust: Copyright (c) 2017 Maxim Sokolov',
    'tree-sitter-java: Copyright (c) 2017 Ayman Nadeem',
  ].join('\n'),
};

const RULE = '-'.repeat(80);

const manifestOf = (folder) => readJson(`${folder}/package.json`);

/** The folders of the packages that left any bytes in the output. */
function bundledPackages(metafiles) {
  const inputs = metafiles.flatMap(({ outputs }) =>
    Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs)),
  );
  return inputs
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [])
    .flatMap((folder) => (PREBUNDLED.includes(folder) ? withDependencies(folder) : folder));
}

/** A package and all that it depends on, each where Node would find it. */
function withDependencies(folder) {
  const installed = (name) =>
    [`${folder}/node_modules/${name}`, `node_modules/${name}`].find((at) => fs.existsSync(path.join(root, at)));
  return [
    folder,
    ...Object.keys(manifestOf(folder).dependencies ?? {})
      .map(installed)
      .flatMap(withDependencies),
  ];
}

function noticeFor(folder) {
  const { name, version, license } = manifestOf(folder);
  const texts = fs
    .readdirSync(path.join(root, folder))
    .filter((file) => /^(licen[cs]e|unlicense|copying|notice)/i.test(file))
    .map((file) => fs.readFileSync(path.join(root, folder, file), 'utf8').trim());
  if (COMPILED_IN[name]) texts.push(COMPILED_IN[name]);
  const body = texts.join('\n\n') || `The package declares the ${license} licence and includes no copy of it.`;
  return `${RULE}\n${name} ${version} (${license})\n${RULE}\n\n${body}\n`;
}

/** The licence of every package in the bundles that these esbuild metafiles describe. */
export function thirdPartyNotices(metafiles) {
  const notices = new Set([...new Set(bundledPackages(metafiles))].map(noticeFor));
  return ['Baton includes the following software.\n', ...[...notices].sort()].join('\n');
}
