// Lets Mocha load the TypeScript source, and the texts that the bundler inlines.
const { readFileSync } = require('node:fs');

require('tsx/cjs');
for (const extension of ['.md', '.inline.cjs']) {
  require.extensions[extension] = (module, file) => {
    module.exports = readFileSync(file, 'utf8');
  };
}
