// Bundles the product into dist/.
//   node scripts/build.mjs                  everything, with the plan's JSON Schema and the third-party notices
//   node scripts/build.mjs baton program    only these bundles
//   node scripts/build.mjs --watch          rebuilds on each change, unminified and with source maps
import * as esbuild from 'esbuild';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import zlib from 'node:zlib';
import writeFileAtomic from 'write-file-atomic';
import { importOnce } from './lib/import-once.mjs';
import { thirdPartyNotices } from './lib/notices.mjs';
import { readJson, root } from './lib/project.mjs';

const node = { platform: 'node', format: 'cjs', target: 'node20', mainFields: ['module', 'main'] };
const browser = { platform: 'browser', format: 'iife', target: 'es2023' };

// See those files for why the extension has its own `fs`.
const PLAIN_FS = {
  fs: './src/editor/plain-fs/fs.cjs',
  'fs/promises': './src/editor/plain-fs/promises.cjs',
  'node:fs': './src/editor/plain-fs/fs.cjs',
  'node:fs/promises': './src/editor/plain-fs/promises.cjs',
};

/** Makes an `import()` of another bundle's entry point load that bundle. */
const otherBundles = {
  name: 'other-bundles',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ kind, path: imported, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const file = `${path.resolve(resolveDir, imported)}.ts`;
      const name = Object.keys(bundles).find((each) => path.resolve(root, bundles[each].entry) === file);
      return name && { path: `./${name}.js`, external: true };
    });
  },
};

const bundles = {
  // The rest of the command line is a bundle of its own, since just parsing it takes longer than `baton status` does.
  baton: { ...node, entry: 'src/cli/main.ts', plugins: [otherBundles], supported: { 'dynamic-import': false } },
  program: { ...node, entry: 'src/cli/program.ts' },
  launcher: { ...node, entry: 'src/process/launcher.ts' },
  mcp: { ...node, entry: 'src/mcp/main.ts' },
  extension: { ...node, entry: 'src/editor/extension.ts', external: ['vscode'], alias: PLAIN_FS },
  webview: { ...browser, entry: 'src/webview/main.tsx', jsx: 'automatic', jsxImportSource: 'preact' },
  'layout-worker': { ...browser, entry: 'src/webview/layout-worker.ts' },
};

const { values, positionals } = parseArgs({ options: { watch: { type: 'boolean' } }, allowPositionals: true });
const isFullBuild = positionals.length === 0;
const names = isFullBuild ? Object.keys(bundles) : positionals;

const common = {
  absWorkingDir: root,
  outdir: 'dist',
  bundle: true,
  write: false,
  loader: { '.md': 'text', '.inline.cjs': 'text', '.ttf': 'file' },
};

function write(file, contents) {
  const target = path.resolve(root, file);
  const bytes = Buffer.from(contents);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  // A runner may be starting from this very file.
  writeFileAtomic.sync(target, bytes, { mode: bytes.toString('utf8', 0, 2) === '#!' ? 0o755 : 0o644 });
}

function writeOutput({ outputFiles = [] }) {
  for (const file of outputFiles) write(file.path, file.contents);
}

function optionsFor(name, ...plugins) {
  const { entry, plugins: ownPlugins = [], ...options } = bundles[name];
  return {
    ...common,
    ...options,
    entryPoints: { [name]: entry },
    assetNames: '[name]',
    minify: !values.watch,
    sourcemap: values.watch,
    metafile: true,
    plugins: [{ name: 'write', setup: (build) => build.onEnd(writeOutput) }, importOnce, ...ownPlugins, ...plugins],
  };
}

async function writePlanSchema() {
  const entryPoints = ['src/formats/plan-json-schema.ts'];
  const { outputFiles } = await esbuild.build({ ...common, ...node, format: 'esm', entryPoints });
  const { planJsonSchema } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  write('dist/plan.schema.json', `${JSON.stringify(planJsonSchema(), null, 2)}\n`);
}

/** The parsers are read from beside the bundles, each only when a patch is in its language. */
function copyParsers() {
  const { runtime, grammars } = readJson('src/probes/syntax/wasm-files.json');
  const read = (file) => fs.readFileSync(path.join(root, 'node_modules/@vscode/tree-sitter-wasm/wasm', file));
  // The best quality would take seconds of each build, to save a few kB more.
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: 9 };
  write(`dist/${runtime}`, read(runtime));
  for (const file of Object.values(grammars)) write(`dist/${file}.br`, zlib.brotliCompressSync(read(file), { params }));
}

async function buildOnce() {
  // Every bundle is tried, so that one run shows all errors. esbuild prints them itself.
  const outcomes = await Promise.allSettled(names.map((name) => esbuild.build(optionsFor(name))));
  const failure = outcomes.find(({ status }) => status === 'rejected');
  if (failure?.reason.errors) process.exit(1);
  if (failure) throw failure.reason;
  if (isFullBuild)
    write('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(outcomes.map(({ value }) => value.metafile)));
}

// .vscode/tasks.json waits for these two lines.
async function watch() {
  const building = new Set(names);
  console.log('Build started');
  for (const name of names) {
    const setup = (build) => {
      build.onStart(() => {
        if (building.size === 0) console.log('Build started');
        building.add(name);
      });
      build.onEnd(() => {
        building.delete(name);
        if (building.size === 0) console.log('Build finished');
      });
    };
    await (await esbuild.context(optionsFor(name, { name: 'announce', setup }))).watch();
  }
}

const unknown = names.find((name) => !Object.hasOwn(bundles, name));
if (unknown) {
  console.error(`There is no bundle "${unknown}". The bundles are ${Object.keys(bundles).join(', ')}.`);
  process.exit(2);
}
if (isFullBuild) await writePlanSchema();
copyParsers();
await (values.watch ? watch() : buildOnce());
