// Waits for what an action set going in this document.

import { askHook, tellHook } from '../dom/bridge.js';
import { allAnimations, isPlaying, isRunning, skipTime, skippableTime, timeLeft, watchScrolling } from './skip.js';
import { catchUp, mutationCount, queryAll } from '../dom/watch.js';

const POLL_MS = 4;
const EAGER_MS = 10;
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
let hasHadFrame = false;
/** @type {{until: number, mutations: number, endsAnimation: boolean} | null} */
let skipOffer = null;
let downloads = 0;
/** The task that tasksDrained waits for, and the one that it has given up on. @type {Promise<unknown> | null} */
let probe = null;
/** @type {unknown} */
let outlasting;

/** A link with a download attribute shows nowhere else until its server answers. @param {any} event */
function noteDownload(event) {
  if (typeof event.downloadRequest === 'string') setTimeout(() => (downloads += event.defaultPrevented ? 0 : 1));
}

export function beginSettling() {
  isFresh = false;
  [framedAt, hasHadFrame] = [mutationCount(), false];
  watchScrolling();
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

/** Lets a frame pass, and notes which changes it has laid out. */
async function passFrame() {
  await nextFrame();
  catchUp();
  [framedAt, hasHadFrame] = [mutationCount(), true];
}

/**
 * The milliseconds until the action's last animation ends, or -1 if it has none.
 * @param {number} withinMs an animation that outlasts the wait is not worth waiting for
 */
function animatingFor(withinMs) {
  return allAnimations().reduce((longest, animation) => {
    if (!isRunning(animation) || earlierAnimations.has(animation)) return longest;
    if (animation instanceof CSSTransition && PAINT_ONLY.test(animation.transitionProperty)) return longest;
    const left = timeLeft(animation);
    return left <= withinMs ? Math.max(longest, left) : longest;
  }, -1);
}

/**
 * @param {object} args
 * @param {number} args.capMs
 * @param {number} [args.frames] how many frames to let pass first, after input that scrolls
 * @param {boolean} [args.patient] wait even for a script that has outlasted an earlier wait
 * @param {boolean} [args.offersSkip] return as soon as only time has to pass, so that the daemon may have it skipped
 * @param {boolean} [args.skips] the daemon has accepted that offer
 * @returns {Promise<{busy: string[], waited: boolean, downloads?: number, skippable?: boolean, skipped?: number}>}
 */
export async function settle({ capMs, frames = 0, patient = false, offersSkip = false, skips = false }) {
  if (matchMedia('(scripting: none)').matches) return { busy: [], waited: false };
  if (patient) outlasting = undefined;
  const deadline = performance.now() + capMs;
  const skipped = skips && skipOffer?.mutations === mutationCount() ? skipTime(skipOffer.until - performance.now()) : 0;
  let [waited, restless, wasAnimating] = [false, 0, false];
  if (skipped && skipOffer?.endsAnimation) frames ||= 1;
  for (skipOffer = null; ; ) {
    const seen = mutationCount();
    for (; frames > 0; frames--) await passFrame();
    const drained = await tasksDrained();
    catchUp();
    const work = askHook();
    const { busy } = work;
    if (!drained && !busy.includes('script')) busy.push('script');
    const left = deadline - skipped - performance.now();
    const [animating, isFramed] = [animatingFor(Math.max(left, 0)), framedAt === mutationCount()];
    const ahead = offersSkip && drained && left > 0 ? skippableTime(work, animating, left) : 0;
    // An animation's end is announced in the frame after it, and it may have ended since the last.
    if (animating >= 0 || (wasAnimating && left > 0)) [busy[busy.length], frames] = ['animation', 1];
    wasAnimating = animating >= 0;
    if (isFresh && document.readyState !== 'complete') busy.push('loading');
    if (ahead && isFramed && hasHadFrame && !busy.includes('loading')) {
      const endsAnimation = animating >= 0 && animating <= ahead;
      skipOffer = { until: performance.now() + ahead, mutations: mutationCount(), endsAnimation };
      return { busy, waited, skippable: true, skipped };
    }
    if (busy.length) {
      if (left <= 0 && capMs && !drained) outlasting = probe;
      if (left <= 0) return { busy, waited, skipped };
      waited = true;
      // What a frame sets going comes before any timer. And after input, Chrome starts no idle period without one.
      if (ahead || (busy.includes('script') && drained)) frames = 1;
      // Most requests to a local server end within a few milliseconds.
      if (!frames) await sleep(capMs - left < EAGER_MS ? 0 : POLL_MS);
    } else if (work.watchesLayout && !isFramed && restless++ < MAX_RESTLESS_ROUNDS) {
      frames = 1;
    } else if (seen === mutationCount() || restless++ >= MAX_RESTLESS_ROUNDS) {
      return { busy, waited, downloads, skipped };
    }
  }
}

/**
 * Waits while a script goes on drawing frame after frame, as a chart does that grows for longer than settling follows.
 * @param {{capMs: number}} args
 */
export async function awaitDrawn({ capMs }) {
  const end = performance.now() + capMs;
  for (let seen = -1; seen !== mutationCount() && askHook().idleFor <= 0 && performance.now() < end; catchUp()) {
    seen = mutationCount();
    await nextFrame().then(nextFrame);
  }
}

/** Tells that the page has nothing under way that could change it within a time. @param {{forMs: number}} args */
export function isDormant({ forMs }) {
  const { idleFor, hearsMessages } = askHook();
  return (
    idleFor > forMs &&
    !hearsMessages &&
    document.readyState === 'complete' &&
    !allAnimations().some(isRunning) &&
    !isPlaying() &&
    !queryAll('meta[http-equiv=refresh i]').length
  );
}
