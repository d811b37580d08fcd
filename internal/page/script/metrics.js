// The document's Web Vitals and load times, as the browser has recorded them.

import { nextFrame } from './settle.js';

/** The browser reports no shorter interaction, but for the first. */
const SHORTEST_INTERACTION_MS = 16;
const SLOWEST_KEPT = 10;

/** The slowest interactions, as pairs of id and duration. @type {[number, number][]} */
let slowest = [];
/** @type {PerformanceObserver | undefined} */
let interactionObserver;

/** @param {any[]} entries */
function noteInteractions(entries) {
  const durations = new Map(slowest);
  for (const { interactionId, duration } of entries) {
    if (interactionId) durations.set(interactionId, Math.max(duration, durations.get(interactionId) ?? 0));
  }
  slowest = [...durations].sort((a, b) => b[1] - a[1]).slice(0, SLOWEST_KEPT);
}

/** By itself the browser keeps only interactions of over 100 ms. */
export function watchInteractions() {
  if (window !== top) return;
  interactionObserver = new PerformanceObserver((list) => noteInteractions(list.getEntries()));
  interactionObserver.observe(/** @type {any} */ ({ type: 'event', buffered: true, durationThreshold: SHORTEST_INTERACTION_MS }));
}

/** @param {string} type @returns {any[]} */
function recorded(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The worst burst of shifts: no more than 1 s apart, and 5 s in all. */
function layoutShift() {
  let [worst, sum, first, last] = [0, 0, -Infinity, -Infinity];
  for (const { hadRecentInput, startTime, value } of recorded('layout-shift')) {
    if (hadRecentInput) continue;
    if (startTime - last >= 1000 || startTime - first >= 5000) [sum, first] = [0, startTime];
    [sum, last] = [sum + value, startTime];
    worst = Math.max(worst, sum);
  }
  return worst;
}

/** The slowest, but for one in every fifty. */
function interactionDelay() {
  noteInteractions([...interactionObserver?.takeRecords() ?? [], ...recorded('first-input')]);
  const ignored = Math.floor((/** @type {any} */ (performance).interactionCount ?? 0) / 50);
  return slowest[Math.min(ignored, slowest.length - 1)]?.[1];
}

/** @param {{metric: string}} args @returns {Promise<number | null>} null while there is no value */
export async function readMetric({ metric }) {
  // An entry is made once its frame has been shown, which is some frames after it was drawn.
  for (let frame = 0; frame < 4; frame++) await nextFrame();
  const [navigation] = recorded('navigation');
  const loaded = document.readyState === 'complete';
  /** @type {Record<string, () => number | undefined>} */
  const readers = {
    lcp: () => (loaded ? recorded('largest-contentful-paint').at(-1)?.startTime : undefined),
    cls: () => (loaded ? layoutShift() : undefined),
    inp: interactionDelay,
    fcp: () => performance.getEntriesByName('first-contentful-paint')[0]?.startTime,
    ttfb: () => navigation?.responseStart || undefined,
    load: () => navigation?.loadEventEnd || undefined,
  };
  const value = readers[metric]();
  return value === undefined ? null : Number(value.toFixed(metric === 'cls' ? 4 : 1));
}
