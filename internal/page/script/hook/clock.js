// The page's clocks, which run ahead by the time that settling has skipped. To the page a skip is a moment in which
// its machine stalled. Until the first skip every wrapper gives what the browser does.
import {
  Animation, AnimationTimeline, Date, Event, Performance, Proxy, apply, construct, max, realNow, wrap, wrapAccessor,
} from './builtins.js';

/** The date must not drift from the server's for good, so like a clock that is being set it runs this much slow. */
const SLEW = 0.1;

const realDate = Date.now;
let skipped = 0;
let [lastLead, lastSkip] = [0, 0];

/** The page's performance.now(). */
export function now() {
  return realNow() + skipped;
}

/** @param {number} time by the browser's own clock */
export function pageTime(time) {
  return time + skipped;
}

/** How far the page's date is ahead. */
export function lead() {
  return lastLead && max(lastLead - SLEW * (realNow() - lastSkip), 0);
}

/** @param {number} ms @param {boolean} withDate */
export function advanceClocks(ms, withDate) {
  [skipped, lastLead, lastSkip] = [skipped + ms, lead() + (withDate ? ms : 0), realNow()];
}

/** @param {number} sign @returns {(value: unknown) => unknown} */
const shifted = (sign) => (value) => (typeof value === 'number' ? value + sign * skipped : value);
const [toPage, toBrowser] = [shifted(1), shifted(-1)];
/** @type {Parameters<typeof wrap>[2]} */
const readsTime = (original, self, args) => toPage(apply(original, self, args));

wrap(Performance.prototype, 'now', readsTime);
wrapAccessor(Event.prototype, 'timeStamp', 'get', readsTime);
wrapAccessor(AnimationTimeline?.prototype, 'currentTime', 'get', readsTime);
wrapAccessor(Animation?.prototype, 'startTime', 'get', readsTime);
wrapAccessor(Animation?.prototype, 'startTime', 'set',
  (original, self, [time]) => apply(original, self, [toBrowser(time)]));

/** What `reins clock` has chosen: how far the date is from the real one, or the moment at which it stands still. */
let [offset, standing] = /** @type {[number, number | undefined]} */ ([0, undefined]);

/** @param {number} ms @param {boolean} stands */
export function setDate(ms, stands) {
  [offset, standing, lastLead] = [stands ? 0 : ms, stands ? ms : undefined, 0];
}

const date = () => standing ?? realDate() + offset + (lead() | 0);
const isReal = () => !lastLead && !offset && standing === undefined;
wrap(Date, 'now', date);
window.Date = Date.prototype.constructor = new Proxy(Date, {
  construct: (original, args, kind) => construct(original, args.length || isReal() ? args : [date()], kind),
  apply: () => `${new Date(date())}`,
});
