import assert from 'node:assert/strict';
import { cmdMisreading } from '../../src/process/cmd-syntax';

describe('a command for cmd.exe', () => {
  for (const [command, cause, mended] of [
    [`node -e 'process.exit(1)'`, /single quotes/, 'node -e "process.exit(1)"'],
    [`node -e 'require("./a")'`, /single quotes/, `node -e "require('./a')"`],
    [`npm test -- --grep='a b'`, /single quotes/, 'npm test -- --grep="a b"'],
    ['npm run build\r\nnpm test\r\n', /line break/, 'npm run build && npm test'],
    ['npm run build &&\n  npm test \\\n  --silent', /line break/, 'npm run build && npm test --silent'],
    [`node -e 'a();\nb()'`, /line break and .* single quotes/, 'node -e "a(); b()"'],
  ]) {
    it(`is refused with a form that is not: ${JSON.stringify(command)}`, () => {
      assert.match(cmdMisreading(command), cause);
      assert.equal(cmdMisreading(command).split('Write it like this: ')[1], mended);
      assert.equal(cmdMisreading(mended), undefined);
    });
  }

  it('is taken as it is where its quotes and line breaks do no harm', () => {
    const commands = [
      'npm test\n',
      `node -e "require('./a') && f( 'b' )"`,
      String.raw`node -e "f(\" 'a' \")"`,
      `echo it's Ann's`,
      `powershell -Command Test-Path 'my file'`,
      `for /f %i in ( 'dir /b' ) do echo %i`,
    ];
    assert.deepEqual(commands.filter(cmdMisreading), []);
  });
});
