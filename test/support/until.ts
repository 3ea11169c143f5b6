import { setTimeout as sleep } from 'node:timers/promises';

/** Resolves with the first truthy answer. The limit only keeps a broken test from hanging. */
export async function until(check, limitMs = 45_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const answer = await check();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for: ${check}`);
    await sleep(25);
  }
}
