const NAMESPACE = 'import-once';

/**
 * An esbuild plugin that leads all imports of `vscode`, and of each of Node's modules, through one module apiece.
 * Otherwise every importer makes its own copy of the module's exports at start-up: hundreds of copies in all.
 */
export const importOnce = {
  name: NAMESPACE,
  setup(build) {
    build.onResolve({ filter: /^(node:|vscode$)/ }, ({ path, kind, namespace }) =>
      kind === 'import-statement' && namespace !== NAMESPACE
        ? { path, namespace: NAMESPACE, sideEffects: false }
        : undefined,
    );
    build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path }) => ({
      contents: `export * from '${path}'; export { default } from '${path}';`,
      resolveDir: build.initialOptions.absWorkingDir,
    }));
  },
};
