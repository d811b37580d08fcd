// Waits for what an action set going in this document.

import { askHook, tellHook } from '../dom/bridge.js';
import { allRoots, catchUp, mutationCount, queryAll } from '../dom/watch.js';

const POLL_MS = 4;
const FRAME_TIMEOUT_MS = 100;
/** A page that never stops changing by itself must not hold up the reply. */
const MAX_RESTLESS_ROUNDS = 3;
/** A transition of these moves nothing and reveals nothing. */
const PAINT_ONLY =
  /color$|^(background|box-shadow|text-shadow|outline|fill|stroke|filter|text-decoration|border-.*radius)/;

/** @type {WeakSet<Animation>} */
let earlierAnimations = new WeakSet();
/** A document that no action has begun or ended in is still loading as the result of one. */
let isFresh = true;
let framedAt = -1;
let downloads = 0;
/** The task that tasksDrained waits for, and the one that it has given up on. @type {Promise<unknown> | null} */
let probe = null;
/** @type {unknown} */
let outlasting;

/** A link with a download attribute shows nowhere else until its server answers. @param {any} event */
function noteDownload(event) {
  if (typeof event.downloadRequest === 'string') setTimeout(() => (downloads += event.defaultPrevented ? 0 : 1));
}

function allAnimations() {
  return allRoots().flatMap((root) => root.getAnimations());
}

export function beginSettling() {
  isFresh = false;
  framedAt = mutationCount();
  earlierAnimations = new WeakSet(allAnimations());
  downloads = 0;
  /** @type {any} */ (globalThis).navigation?.addEventListener('navigate', noteDownload);
  tellHook('begin');
}

export function endSettling() {
  isFresh = false;
  tellHook('end');
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((done) => setTimeout(done, ms));
}

/** A background tab may draw no frames, hence the timer. */
export function nextFrame() {
  return new Promise((done) => {
    requestAnimationFrame(done);
    setTimeout(done, FRAME_TIMEOUT_MS);
  });
}

/**
 * Waits briefly for a task of the lowest priority, and tells whether it has run. It has not while the page keeps
 * the queue filled, as a framework does that renders in slices, whichever way it yields.
 */
async function tasksDrained() {
  const { scheduler } = /** @type {any} */ (globalThis);
  if (!scheduler) return sleep(0).then(() => true);
  probe ??= scheduler.postTask(() => (probe = null), { priority: 'background' });
  await Promise.race([probe, sleep(FRAME_TIMEOUT_MS)]);
  // A page that has never let it run since an earlier action is always that busy.
  return probe === null || probe === outlasting;
}

/** @param {number} withinMs an animation that outlasts the wait is not worth waiting for */
function isAnimating(withinMs) {
  return allAnimations().some((animation) => {
    if (
      animation.playState !== 'running' ||
      earlierAnimations.has(animation) ||
      animation.timeline !== document.timeline
    )
      return false;
    if (animation instanceof CSSTransition && PAINT_ONLY.test(animation.transitionProperty)) return false;
    const { endTime, localTime } = animation.effect?.getComputedTiming() ?? {};
    return (Number(endTime) - Number(localTime)) / Math.abs(animation.playbackRate) <= withinMs;
  });
}

/**
 * @param {object} args
 * @param {number} args.capMs
 * @param {number} [args.frames] how many frames to let pass first, after input that scrolls
 * @returns {Promise<{busy: string[], waited: boolean, downloads?: number}>}
 */
export async function settle({ capMs, frames = 0 }) {
  if (matchMedia('(scripting: none)').matches) return { busy: [], waited: false };
  const deadline = performance.now() + capMs;
  let [waited, restless] = [false, 0];
  for (;;) {
    const seen = mutationCount();
    for (; frames > 0; frames--) await nextFrame();
    const drained = await tasksDrained();
    catchUp();
    const { busy, watchesLayout } = askHook();
    if (!drained && !busy.includes('script')) busy.push('script');
    const left = deadline - performance.now();
    // An animation's end is announced in the frame after it.
    if (isAnimating(Math.max(left, 0))) [busy[busy.length], frames] = ['animation', 1];
    if (isFresh && document.readyState !== 'complete') busy.push('loading');
    if (busy.length) {
      if (left <= 0 && capMs && !drained) outlasting = probe;
      if (left <= 0) return { busy, waited };
      waited = true;
      // After input, Chrome starts no idle period until it has been asked for a frame.
      if (busy.includes('script') && drained) frames = 1;
      await sleep(POLL_MS);
    } else if (watchesLayout && framedAt !== mutationCount() && restless++ < MAX_RESTLESS_ROUNDS) {
      [framedAt, frames] = [mutationCount(), 1];
    } else if (seen === mutationCount() || restless++ >= MAX_RESTLESS_ROUNDS) {
      return { busy, waited, downloads };
    }
  }
}

/** Tells that the page has nothing under way that could change it within a time. @param {{forMs: number}} args */
export function isDormant({ forMs }) {
  const { idleFor } = askHook();
  return (
    idleFor > forMs &&
    document.readyState === 'complete' &&
    !allAnimations().some((animation) => animation.playState === 'running') &&
    !queryAll('video, audio, meta[http-equiv=refresh i]').some((each) => !(/** @type {HTMLVideoElement} */ (each)).paused)
  );
}
