// Measurements that run inside the editor's page, where no round trip to the browser is counted. The scripts are
// text, since the loader of this file adds helpers to functions that the page does not have.
import fs from 'node:fs';
import path from 'node:path';

/** From the arrival of the workflow that `open` asks for, to the frame after its first card. */
export async function firstPaint(frame, open) {
  await frame.evaluate(`void (window.painted = new Promise((resolve) =>
    addEventListener('message', ({ data, timeStamp }) => {
      const look = () => document.querySelector('[data-item]') && !document.querySelector('[data-unit=tiny]')
        ? setTimeout(() => resolve(performance.now() - timeStamp))
        : requestAnimationFrame(look);
      if (data.type === 'workflow') requestAnimationFrame(look);
    })))`);
  await open();
  return frame.evaluate('painted');
}

/** The layout library by itself on the same graph, in a new worker. */
export function layoutAlone(frame, units) {
  const library = fs.readFileSync(path.resolve('node_modules/d3-dag/dist/d3-dag.iife.min.js'), 'utf8');
  const worker = `${library}; onmessage = ({ data }) => {
    const start = performance.now();
    const decross = d3.decrossTwoLayer().order(d3.twolayerAgg()).passes(4);
    d3.sugiyama().layering(d3.layeringLongestPath()).decross(decross).coord(d3.coordGreedy())(d3.graphStratify()(data));
    postMessage(performance.now() - start);
  }`;
  const nodes = units.map(({ unit, depends_on }) => ({ id: unit, parentIds: [...new Set(depends_on)] }));
  return frame.evaluate(`new Promise((resolve) => {
    const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(worker)}])));
    worker.onmessage = ({ data }) => (worker.terminate(), resolve(data));
    worker.postMessage(${JSON.stringify(nodes)});
  })`);
}

/** Frames a second, with a turn of the wheel in each. */
export function panningRate(frame) {
  return frame.evaluate(`new Promise((resolve) => {
    let frames = 0, start;
    const step = (now) => {
      start ??= now;
      const way = frames < 60 ? 1 : -1;
      const wheel = new WheelEvent('wheel', { deltaX: 14 * way, deltaY: 8 * way, bubbles: true, cancelable: true });
      document.querySelector('.canvas').dispatchEvent(wheel);
      if (++frames <= 120) requestAnimationFrame(step);
      else resolve(120000 / (now - start));
    };
    requestAnimationFrame(step);
  })`);
}

/** Notes when each "Mark N" first shows in an element. Returns how to fetch the notes. */
export async function sightings(frame, selector) {
  await frame.evaluate(`window.seen = []; new MutationObserver(() => {
    const mark = Number(/Mark (\\d+)/.exec(document.querySelector(${JSON.stringify(selector)})?.textContent)?.[1]);
    if (mark > (seen.at(-1)?.mark ?? 0)) seen.push({ mark, at: Date.now() });
  }).observe(document.body, { subtree: true, childList: true, characterData: true })`);
  return () => frame.evaluate('seen');
}
