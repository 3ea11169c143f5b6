// Bundles the product into dist/. Name bundles to build only those: node scripts/build.mjs baton launcher
import { build } from 'esbuild';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';

const node = { platform: 'node', format: 'cjs', target: 'node20', mainFields: ['module', 'main'] };

const bundles = {
  baton: { ...node, entry: 'src/cli/main.ts' },
  launcher: { ...node, entry: 'src/process/launcher.ts' },
};

async function bundle(name) {
  const { entry, ...options } = bundles[name];
  const { outputFiles } = await build({
    entryPoints: { [name]: entry },
    outdir: 'dist',
    bundle: true,
    minify: true,
    loader: { '.md': 'text' },
    write: false,
    ...options,
  });
  for (const file of outputFiles) {
    mkdirSync(path.dirname(file.path), { recursive: true });
    // A runner may be starting from this very file.
    writeFileAtomic.sync(file.path, Buffer.from(file.contents), { mode: file.text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

const named = process.argv.slice(2);
await Promise.all((named.length > 0 ? named : Object.keys(bundles)).map(bundle));
