// The module that VS Code loads in the extension host to run a suite. `editor-host.ts` bundles it and reads its report.
import fs from 'node:fs';

export async function run() {
  const { mochaUrl, files, report } = JSON.parse(process.env.BATON_HOST_SUITE);
  const record = (entry) => fs.appendFileSync(report, `${JSON.stringify(entry)}\n`);
  const failure = (error) => String(error?.stack ?? error);
  record({ pid: process.pid });
  try {
    const { default: Mocha } = await import(mochaUrl);
    const mocha = new Mocha({ timeout: 60_000, forbidOnly: Boolean(process.env.CI), reporter: Mocha.reporters.Base });
    for (const file of files) mocha.addFile(file);
    await new Promise((resolve) =>
      mocha
        .run(resolve)
        .on('pass', (test) => record({ title: test.fullTitle() }))
        .on('pending', (test) => record({ title: test.fullTitle(), skipped: true }))
        .on('fail', (test, error) => record({ title: test.fullTitle(), failure: failure(error) })),
    );
  } catch (error) {
    record({ title: 'loads the suite', failure: failure(error) });
  }
  record({ ended: true });
}
