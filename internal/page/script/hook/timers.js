// Timers, animation frames, idle callbacks and scheduled tasks: who asked for them, and when they are due.
import {
  Map, Number, after, apply, cancelLater, ceil, includes, later, listen, max, min, repeat, schedulerPrototype, sort,
  sourceOf, withOwnMethods, wrap,
} from './builtins.js';
import { BACKGROUND, cause, pending, resume } from './causes.js';
import { advanceClocks, now, pageTime } from './clock.js';

/** @typedef {import('./causes.js').Cause} Cause */

const LONGEST_TIMER_MS = 1000;
const REPEATS_OF_AN_INTERVAL = 12;
const SLOW_TICK_MS = 500;
const IDLE_CALLBACKS_OF_A_LOOP = 30;
const FRAMES_OF_A_LOOP = 20;
const NEVER = 1e15;

/**
 * @typedef {object} Callback
 * @property {number} due
 * @property {() => void} [rearm] sets a timer anew for when it is due
 * @property {number} [id] the browser's present number for that timer. The page keeps the first.
 */

/** All that the page has asked for, whatever the cause. @type {Map<unknown, Callback>} */
const callbacks = withOwnMethods(new Map());

/** @param {unknown} key */
function forget(key) {
  pending.delete(key);
  callbacks.delete(key);
}

/** @param {unknown} key @param {Callback} callback @param {Cause} why @param {string} description */
function expect(key, callback, why, description) {
  callbacks.set(key, callback);
  if (why.action) pending.set(key, description);
}

/** The cause of what a timer will run. @param {Function} callback @param {number} delay */
function causeAfter(callback, delay) {
  const parent = cause();
  // A timer that keeps setting itself is an interval.
  const code = parent.action && delay >= 10 ? apply(sourceOf, callback, []) : '';
  const repeats = code && code === parent.code && delay === parent.delay ? parent.repeats + 1 : 0;
  // A slow one shows itself at once, unless it is a sleep between steps, or polls for a result.
  const ticks =
    repeats > 0 && delay >= SLOW_TICK_MS && !parent.requested && !apply(includes, code, ['[native code]']);
  const awaited = parent.action && delay <= LONGEST_TIMER_MS && repeats < REPEATS_OF_AN_INTERVAL && !ticks;
  return awaited ? { ...parent, delay, code, repeats, requested: false } : BACKGROUND;
}

/** @param {'setTimeout' | 'setInterval'} name */
function traceTimers(name) {
  wrap(window, name, (original, self, [callback, option, ...args]) => {
    if (typeof callback !== 'function') return apply(original, self, [callback, option, ...args]);
    const [delay, repeats] = [typeof option === 'object' ? 0 : max(Number(option) | 0, 0), name === 'setInterval'];
    const why = repeats ? BACKGROUND : causeAfter(callback, delay);
    const run = () => {
      if (repeats) timer.due = now() + delay;
      else forget(id);
      resume(why);
      apply(callback, self ?? window, args);
    };
    const goOn = () => {
      if (repeats) timer.id = repeat(run, delay);
      run();
    };
    const id = apply(original, self, [run, option]);
    /** @type {Callback} */
    const timer = { id, due: now() + delay };
    timer.rearm = () => {
      cancelLater(timer.id);
      timer.id = later(goOn, ceil(timer.due - now()));
    };
    expect(id, timer, why, `timer ${delay}ms`);
    return id;
  });
}

traceTimers('setTimeout');
traceTimers('setInterval');
for (const name of ['clearTimeout', 'clearInterval']) {
  after(window, name, (_, [given]) => {
    const id = typeof given === 'string' ? Number(given) : given;
    cancelLater(callbacks.get(id)?.id);
    forget(id);
  });
}

/**
 * Follows animation frames or idle callbacks, which are each numbered apart.
 * @param {string} kind as in requestAnimationFrame @param {string} description @param {(parent: Cause) => Cause} judge
 */
function traceCallbacks(kind, description, judge) {
  wrap(window, `request${kind}`, (original, self, [callback, ...rest]) => {
    if (typeof callback !== 'function') return apply(original, self, [callback, ...rest]);
    const why = judge(cause());
    /** @this {unknown} @param {unknown} given */
    function run(given) {
      forget(kind + id);
      resume(why);
      apply(callback, this, [typeof given === 'number' ? pageTime(given) : given]);
    }
    /** @type {number} */
    const id = apply(original, self, [run, ...rest]);
    expect(kind + id, { due: now() }, why, description);
    return id;
  });
  after(window, `cancel${kind}`, (_, [id]) => typeof id === 'number' && forget(kind + id));
}

traceCallbacks('AnimationFrame', 'animation', (parent) => {
  const framesSince = parent.framesSince || now();
  // Some count their steps in frames, of which a second has few on a busy machine or when time is skipped.
  const isLoop = now() - framesSince > LONGEST_TIMER_MS && parent.frames >= FRAMES_OF_A_LOOP;
  return isLoop ? BACKGROUND : { ...parent, framesSince, frames: parent.frames + 1 };
});
traceCallbacks('IdleCallback', 'script', (parent) =>
  parent.idles < IDLE_CALLBACKS_OF_A_LOOP ? { ...parent, idles: parent.idles + 1 } : BACKGROUND);

wrap(schedulerPrototype, 'postTask', (original, self, [callback, ...rest]) => {
  if (typeof callback !== 'function') return apply(original, self, [callback, ...rest]);
  const { delay = 0, signal } = rest[0] ?? {};
  const why = causeAfter(callback, Number(delay));
  const run = () => {
    forget(run);
    resume(why);
    return callback();
  };
  const task = apply(original, self, [run, ...rest]);
  if (signal?.aborted) return task;
  expect(run, { due: now() + Number(delay) }, why, 'script');
  if (signal) apply(listen, signal, ['abort', () => forget(run), { once: true }]);
  return task;
});

/** How long it is until the page's next callback of any kind, and until its next timer. */
export function untilNext() {
  let [any, timer] = [NEVER, NEVER];
  callbacks.forEach(({ due, rearm }) => {
    any = min(any, due);
    if (rearm) timer = min(timer, due);
  });
  return [any - now(), timer - now()];
}

/** Moves the clocks on, and brings every timer forward by as much, in their order. @param {number} ms */
export function skip(ms, withDate = true) {
  /** @type {Callback[]} */
  const timers = [];
  callbacks.forEach((callback) => callback.rearm && (timers[timers.length] = callback));
  apply(sort, timers, [(/** @type {Callback} */ a, /** @type {Callback} */ b) => a.due - b.due]);
  advanceClocks(ms, withDate);
  for (let i = 0; i < timers.length; i++) timers[i].rearm?.();
}
