// Which work an action has started, and which is the page's own business.
import { EventSource, Map, WeakMap, WebSocket, currentEvent, microtask, withOwnMethods } from './builtins.js';

const MICROTASK_DEPTH = 24;

/**
 * Why a piece of work is running.
 * @typedef {object} Cause
 * @property {number} action the action that led to it, or 0 for the page's own business
 * @property {number} delay the last timer in the chain
 * @property {string} code that timer's callback
 * @property {number} repeats how often that timer has come in a row
 * @property {boolean} requested other work has come since
 * @property {number} framesSince when the chain began to ask for animation frames
 * @property {number} frames how many it has had
 * @property {number} idles how many idle callbacks the chain has had
 */

/** @type {Cause} */
export const BACKGROUND = { action: 0, delay: 0, code: '', repeats: 0, requested: false, framesSince: 0, frames: 0, idles: 0 };
// A new document is itself the result of an action.
let action = 1;
let lastAction = 1;
/** @type {Cause | null} */
let running = null;
let entries = 0;
/** What the action is waiting for, each with a description. @type {Map<unknown, string>} */
export const pending = withOwnMethods(new Map());
/** @type {WeakMap<object, Cause>} */
export const causeOfSource = withOwnMethods(new WeakMap());

/** Work of unknown origin counts as the action's: waiting too long beats replying too soon. */
export function cause() {
  if (!action) return BACKGROUND;
  const source = currentEvent?.()?.target;
  const known = running ?? (source && causeOfSource.get(source));
  if (known) return known.action === action ? known : BACKGROUND;
  return source instanceof WebSocket || source instanceof EventSource ? BACKGROUND : { ...BACKGROUND, action };
}

/**
 * Blames what runs next on a cause. Promises carry no context, so the blame lasts for a
 * number of microtask turns, which never outlive the present task.
 * @param {Cause} why
 */
export function resume(why) {
  if (!action) return;
  running = why;
  const entry = ++entries;
  let turns = MICROTASK_DEPTH;
  const turn = () => {
    if (entry !== entries) return;
    if (--turns) microtask(turn);
    else running = null;
  };
  microtask(turn);
}

/** @param {boolean} begins another action begins, or else the present one only ends */
export function reset(begins) {
  action = begins ? ++lastAction : 0;
  running = null;
  pending.clear();
}
