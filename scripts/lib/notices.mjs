import fs from 'node:fs';
import path from 'node:path';
import { readJson, root } from './project.mjs';

// These are published with their dependencies already inlined, where esbuild cannot see them.
const PREBUNDLED = ['node_modules/d3-dag'];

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
  const body = texts.join('\n\n') || `The package declares the ${license} licence and includes no copy of it.`;
  return `${RULE}\n${name} ${version} (${license})\n${RULE}\n\n${body}\n`;
}

/** The licence of every package in the bundles that these esbuild metafiles describe. */
export function thirdPartyNotices(metafiles) {
  const notices = new Set([...new Set(bundledPackages(metafiles))].map(noticeFor));
  return ['Baton includes the following software.\n', ...[...notices].sort()].join('\n');
}
