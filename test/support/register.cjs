// Lets Mocha load the TypeScript source, and the Markdown that the bundler inlines.
const { readFileSync } = require('node:fs');

require('tsx/cjs');
require.extensions['.md'] = (module, file) => {
  module.exports = readFileSync(file, 'utf8');
};
