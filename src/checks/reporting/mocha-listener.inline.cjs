// Writes Mocha's results in the form of Jest's report, beside whatever reporter the project has chosen.
const fs = require('node:fs');
const path = require('node:path');

/** A run that stops at an old failure would hide a new one. */
function turnOffBail(suite) {
  suite.bail(false);
  suite.suites.forEach(turnOffBail);
}

// Mocha calls this with its runner, from version 8.2 on.
exports.mochaGlobalSetup = function listen() {
  const testResults = [];
  const record = (status) => (test, error) => {
    const titles = test.titlePath();
    const failureMessages = error ? [String(error.stack || error)] : [];
    const result = { ancestorTitles: titles.slice(0, -1), title: titles.at(-1), status, failureMessages };
    testResults.push({ name: test.file ?? '', assertionResults: [result] });
  };
  turnOffBail(this.suite);
  this.on('pass', record('passed'));
  this.on('fail', record('failed'));
  this.on('pending', record('skipped'));
  this.on('end', () => {
    fs.writeFileSync(path.join(__dirname, `mocha-${process.pid}.json`), JSON.stringify({ testResults }));
  });
};
