import '../../workflow/zod';
import * as z from 'zod';
import { INSIDE, tallyOf, type Reading, type TestOutcome } from '../report';

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string().optional(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

const outcomeOf = (status: string): TestOutcome => (status === 'passed' || status === 'failed' ? status : 'skipped');

/** Reads Jest's JSON report. Vitest writes the same, and so does Baton's listener for Mocha. Throws if it is none. */
export function readJestJson(json: string): Reading {
  const files = reportSchema.parse(JSON.parse(json)).testResults;
  const tests = files.flatMap(({ name: file, assertionResults }) =>
    assertionResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
      name: [...ancestorTitles.filter(Boolean), title].join(INSIDE),
      file,
      outcome: outcomeOf(status),
      detail: failureMessages?.join('\n') || undefined,
    })),
  );
  const unloaded = files
    .filter(
      ({ status, assertionResults }) =>
        status === 'failed' && assertionResults.every((test) => test.status !== 'failed'),
    )
    .map(({ name, message }) => ({ name, detail: message }));
  return { tests, unloaded, tally: tallyOf(tests) };
}
