import sax from 'sax';
import { INSIDE, tallyOf, type Reading, type TestResult, type Unloaded } from '../report';

/** Reads JUnit XML, as pytest, Maven and Gradle write it. Throws if it is not well formed. */
export function readJunit(xml: string): Reading {
  const tests: TestResult[] = [];
  const unloaded: Unloaded[] = [];
  let test: TestResult | undefined;
  let isInFailure = false;
  let didNotLoad = false;

  const parser = sax.parser(true);
  parser.onerror = (error) => {
    throw error;
  };
  parser.onopentag = ({ name: tag, attributes }) => {
    const { classname, name, file, message } = attributes as Partial<Record<string, string>>;
    if (tag === 'testcase') {
      test = { name: [classname, name].filter(Boolean).join(INSIDE), file, outcome: 'passed' };
      didNotLoad = false;
    } else if (test && tag === 'skipped') {
      test.outcome = 'skipped';
    } else if (test && (tag === 'failure' || tag === 'error')) {
      test.outcome = 'failed';
      isInFailure = true;
      didNotLoad = message === 'collection failure';
    }
  };
  parser.ontext = parser.oncdata = (text) => {
    if (test && isInFailure) test.detail = (test.detail ?? '') + text;
  };
  parser.onclosetag = (tag) => {
    isInFailure = false;
    if (tag !== 'testcase' || !test) return;
    if (didNotLoad) unloaded.push({ name: test.file ?? test.name, detail: test.detail });
    else tests.push(test);
    test = undefined;
  };
  parser.write(xml).close();
  return { tests, unloaded, tally: tallyOf(tests) };
}
