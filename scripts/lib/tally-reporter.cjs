// Mocha's usual report, plus the totals in a file, so that `npm test` can add up several runs.
const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

module.exports = class TallyReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(process.env.BATON_TEST_TALLY, JSON.stringify(runner.stats)));
  }
};
