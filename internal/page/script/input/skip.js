// When an action waits for nothing but its own timers and animations, that time is skipped and not sat through.
import { askHook, tellHook } from '../dom/bridge.js';
import { allRoots, queryStatic } from '../dom/watch.js';

/** A skip costs about as much as this. */
const LEAST_SKIP_MS = 8;
/** A script that draws every frame gets several, since some limit how far one may take them. */
const FRAME_SKIP_MS = 50;
/** A script that asks for frames for no longer than this takes steps, and does not go by the clock. */
const STEPS_MS = 200;
/** A socket's heartbeat comes in real time, and must not seem overdue. */
const MOST_LEAD_WITH_SOCKET_MS = 5000;
const SCROLL_PAUSE_MS = 50;

let scrolledAt = -Infinity;
let drawingSince = 0;
const noteScroll = () => (scrolledAt = performance.now());

/** The browser scrolls smoothly in real time. */
export function watchScrolling() {
  addEventListener('scroll', noteScroll, { capture: true, passive: true });
}

export function allAnimations() {
  return allRoots().flatMap((root) => root.getAnimations());
}

/** @param {Animation} animation */
export function isRunning(animation) {
  return animation.playState === 'running' && animation.timeline === document.timeline;
}

/** @param {Animation} animation */
export function timeLeft({ effect, playbackRate }) {
  const { endTime, localTime } = effect?.getComputedTiming() ?? {};
  return (playbackRate < 0 ? Number(localTime) : Number(endTime) - Number(localTime)) / Math.abs(playbackRate);
}

export function isPlaying() {
  return queryStatic('video, audio').some((each) => !(/** @type {HTMLMediaElement} */ (each).paused));
}

/**
 * How much time may be skipped: never past a timer, whoever set it, so that all run in their order.
 * @param {import('../dom/bridge.js').PageWork} work
 * @param {number} animating how long the action's animations still run, or -1
 * @param {number} left until the cap on settling
 */
export function skippableTime({ busy, onlyTime, nextTimer, hearsMessages, lead }, animating, left) {
  const now = performance.now();
  drawingSince = busy.includes('animation') ? drawingSince || now : 0;
  if (drawingSince && now - drawingSince < STEPS_MS) return 0;
  const wanted = drawingSince ? FRAME_SKIP_MS : busy.length ? Infinity : animating;
  const ahead = Math.min(wanted, nextTimer, left);
  if (!onlyTime || ahead < LEAST_SKIP_MS || (hearsMessages && lead > MOST_LEAD_WITH_SOCKET_MS)) return 0;
  return now - scrolledAt < SCROLL_PAUSE_MS || isPlaying() ? 0 : ahead;
}

/** Moves the page's clocks, timers and animations on, and returns by how much. @param {number} most */
export function skipTime(most) {
  const { onlyTime, nextTimer } = askHook();
  const ms = Math.min(most, nextTimer);
  if (!onlyTime || ms <= 0) return 0;
  for (const animation of allAnimations().filter(isRunning))
    animation.currentTime = Number(animation.currentTime) + Math.min(ms, timeLeft(animation)) * animation.playbackRate;
  tellHook('skip', ms);
  return ms;
}
