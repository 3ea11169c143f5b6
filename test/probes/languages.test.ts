// Probes on real projects, with their own compilers and test runners.
import assert from 'node:assert/strict';
import { Project, writer } from '../support/project';
import { toolchainEnv } from '../support/toolchains';

/** Runs one unit that delivers these files. */
async function deliver(files, delivery, positive) {
  const agent = ({ data, write }) => Object.entries(data).forEach(([file, text]) => write(file, text));
  const project = new Project({ files, data: delivery, agent, env: toolchainEnv() });
  const unit = writer('a', { scope: Object.keys(delivery), proof: { positive } });
  const { by } = await project.addAndRun([unit], { checks: [], limits: { max_attempts: 1 } });
  const untested = by.a.untested.map(({ path, line }) => delivery[path].split('\n')[line - 1].trim());
  return { ...by.a, untested };
}

describe('Probes on real projects', () => {
  it('finds the untested line of a Python change, though each probe rewrites one file within a second', async () => {
    const models = `def fee(total):
    if total < 0:
        raise ValueError(total)
    if total > 50:
        return 0
    return 5
`;
    const tests = (more) => `from shop.models import fee\n\ndef test_fee():\n    assert fee(10) == 5\n${more}`;
    const { proof, probes, untested } = await deliver(
      { 'shop/__init__.py': '', 'shop/models.py': 'def fee(total):\n    return 5\n', 'shop/tests.py': tests('') },
      { 'shop/models.py': models, 'shop/tests.py': tests('    assert fee(60) == 0\n') },
      'python3 -m pytest -q shop/tests.py',
    );
    assert.deepEqual([proof, probes, untested], ['proved', { tried: 5, caught: 4 }, ['raise ValueError(total)']]);
  });

  it("does not call a skip in Django's tests.py green", async () => {
    const tests = (mark) => `import unittest
from polls.models import total
class T(unittest.TestCase):
    def test_zero(self): self.assertEqual(total(0, 0), 0)
${mark}    def test_total(self): self.assertEqual(total(2, 2), 4)
`;
    const { proof, flags } = await deliver(
      { 'polls/__init__.py': '', 'polls/models.py': 'def total(a, b): return a - b\n', 'polls/tests.py': tests('') },
      { 'polls/tests.py': tests('    @unittest.skip("flaky")\n') },
      'python3 -m unittest polls.tests',
    );
    assert.deepEqual(
      [proof, flags],
      ['weak', ['The patch changes no code, and skips or removes tests in polls/tests.py.']],
    );
  });

  const goModule = { 'go.mod': 'module shop\n\ngo 1.18\n' };
  const goFee = `package shop

import "errors"

func Fee(total int) (int, error) {
	if total < 0 {
		return 0, errors.New("negative")
	}
	return 5, nil
}
`;
  const goTest = (body) => `package shop\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\t${body}\n}\n`;

  it('breaks Go without leaving an import unused', async () => {
    const test = goTest('if fee, _ := Fee(10); fee != 5 {\n\t\tt.Fatal(fee)\n\t}');
    const { proof, probes, untested } = await deliver(
      goModule,
      { 'fee.go': goFee, 'fee_test.go': test },
      'go test ./...',
    );
    assert.deepEqual(
      [proof, probes, untested],
      ['proved', { tried: 3, caught: 2 }, ['return 0, errors.New("negative")']],
    );
  });

  it('sees that Go skipped every test, though it prints ok', async () => {
    const { proof, reason } = await deliver(
      goModule,
      { 'fee.go': goFee, 'fee_test.go': goTest('t.Skip()') },
      'go test ./...',
    );
    assert.equal(proof, 'failed');
    assert.match(reason, /no test passed/);
  });

  it("proves a new Rust module by the tests inside it, and does not count a probe that won't compile", async () => {
    const fee = `pub struct Fee(pub u32);

pub fn fee(total: u32) -> Fee {
    if total > 50 {
        return Fee(0);
    }
    Fee(5)
}

#[cfg(test)]
mod tests {
    #[test]
    fn is_charged() {
        assert_eq!(super::fee(10).0, 5);
    }
}
`;
    const crate = {
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      '.gitignore': 'target\nCargo.lock\n',
      'src/lib.rs': '#[test]\nfn builds() {}\n',
    };
    const delivery = { 'src/lib.rs': `pub mod fee;\n${crate['src/lib.rs']}`, 'src/fee.rs': fee };
    const { proof, probes, untested } = await deliver(crate, delivery, 'cargo test --offline --lib');
    // `Fee` has no default, so the function cannot be emptied.
    assert.deepEqual([proof, probes, untested], ['proved', { tried: 2, caught: 1 }, ['return Fee(0);']]);
  });

  it('takes hunks back in a language that it does not parse', async () => {
    const script = (fee, currency) => `fee() {\n  echo ${fee}\n}\n\ncurrency() {\n  echo ${currency}\n}\n`;
    const { proof, probes, untested } = await deliver(
      { 'fee.sh': script(4, 'USD') },
      { 'fee.sh': script(5, 'EUR') },
      '. ./fee.sh && test "$(fee)" = 5',
    );
    assert.deepEqual([proof, probes, untested], ['proved', { tried: 2, caught: 1 }, ['echo EUR']]);
  });
});
