import { row } from './measure';

/**
 * Measures a job at a size and at ten times that. It may take ten times as long, and no more. `measure` gets the size,
 * and returns a time for each piece of work.
 */
export async function atTenTimes(size, noun, measure) {
  const [small, large] = [await measure(size), await measure(size * 10)];
  for (const work of Object.keys(large)) {
    const name = `${work}, ${(size * 10).toLocaleString('en-US')} ${noun}`;
    row(name, large[work], { baseline: small[work], against: 'a tenth', target: 10 });
  }
}
