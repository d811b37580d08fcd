// Holds a document still for a screenshot, and lets it go again.
//
// Styles are forced with finished animations. Unlike a style attribute they change no DOM,
// start no transition and pass any content security policy.

import { elementAt, elementsIn, focusedElement, parentOf, within } from '../dom/dom.js';
import { isHovering } from '../input/gesture.js';
import { findModal } from '../dom/modal.js';
import { isPageRoot } from '../dom/visibility.js';
import { elementOf } from '../refs/records.js';
import { mainPane } from '../dom/panes.js';
import { nextFrame, sleep } from '../input/settle.js';
import { allRoots, queryAll, scanForRoots } from '../dom/watch.js';

/** A pane is the page's content if it takes this share of the viewport. */
const MAIN_PANE_SHARE = 0.25;
const MAX_SWEEP_STEPS = 150;
const PICTURE_POLL_MS = 10;

/** @type {(() => void)[]} */
let undoSteps = [];
/** @type {WeakSet<Animation>} */
const forcedStyles = new WeakSet();

/** @param {Element} element @param {Record<string, string>} style */
function forceStyle(element, style) {
  const animation = element.animate([style, style], { fill: 'both' });
  animation.persist();
  forcedStyles.add(animation);
  undoSteps.push(() => animation.cancel());
}

/** @param {Element} scroller */
function keepScroll(scroller) {
  const { scrollLeft: left, scrollTop: top } = scroller;
  const restore = () => scroller.scrollTo({ left, top, behavior: 'instant' });
  undoSteps.push(restore);
  return restore;
}

export function unfreeze() {
  for (const undo of undoSteps.reverse()) undo();
  undoSteps = [];
}

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/** @param {Element} element */
function hiddenHeight(element) {
  const hidden = element.scrollHeight - element.clientHeight;
  return hidden > 1 && element !== pageScroller() && /auto|scroll/.test(getComputedStyle(element).overflowY)
    ? hidden
    : 0;
}

/** In an app that fills the viewport, the pane that scrolls in the page's place. */
function contentPane() {
  const pane = mainPane('y');
  if (!pane || !hiddenHeight(pane) || pane.localName === 'textarea' || findModal()) return null;
  return pane.clientWidth * pane.clientHeight >= innerWidth * innerHeight * MAIN_PANE_SHARE ? pane : null;
}

/** @param {Element} element @param {number} height */
function forceHeight(element, height) {
  forceStyle(element, {
    boxSizing: 'border-box',
    height: `${height}px`,
    minHeight: `${height}px`,
    maxHeight: `${height}px`,
  });
}

/**
 * Makes a pane as tall as its content, and all around it taller by as much. A taller
 * viewport would do the same, but would also stretch whatever is sized in vh.
 * @param {Element} pane
 */
function unfoldPane(pane) {
  const extra = hiddenHeight(pane);
  const heightOf = (/** @type {Element} */ each) => /** @type {HTMLElement} */ (each).offsetHeight ?? 0;
  /** @type {Element[]} */
  const outers = [];
  for (let step = /** @type {Element | null} */ (pane); step; step = parentOf(step)) outers.push(step);
  // A child with a height in per cent, or a sidebar as tall as the viewport, is measured before anything moves.
  const children = elementsIn(pane).filter((child) => heightOf(child) >= pane.clientHeight / 4);
  const sidebars = outers
    .flatMap((outer) => elementsIn(parentOf(outer)))
    .filter((each) => !outers.includes(each) && Math.abs(heightOf(each) - innerHeight) <= 1);
  const heights = [
    ...children.map((each) => ({ each, height: heightOf(each) })),
    ...[...outers, ...sidebars].map((each) => ({
      each,
      height: Math.max(heightOf(each), isPageRoot(each) ? innerHeight : 0) + extra,
    })),
  ];
  keepScroll(pane);
  for (const { each, height } of heights) forceHeight(each, height);
  for (const root of outers.filter(isPageRoot)) if (root !== pane) forceStyle(root, { overflow: 'visible' });
}

/**
 * Shows each screenful for a frame, for the scripts that load or reveal what comes into view.
 * @param {Element} scroller
 */
async function sweep(scroller) {
  const restore = keepScroll(scroller);
  // The end is fixed first, since an endless list has none.
  const end = scroller.scrollHeight - scroller.clientHeight;
  const step = Math.max(scroller.clientHeight * 0.8, end / MAX_SWEEP_STEPS);
  for (let top = 0; end > 0 && top < end + step; top += step) {
    scroller.scrollTo({ top, behavior: 'instant' });
    await nextFrame();
    await sleep(0);
  }
  restore();
}

/** Has the browser draw what it would skip for being far from the viewport. */
function drawEverything() {
  for (const each of queryAll('*')) {
    if (getComputedStyle(each).contentVisibility === 'auto')
      forceStyle(each, { contentVisibility: 'visible', contain: 'layout style paint' });
  }
}

/** A fixed or sticky bar is drawn where the viewport is, and belongs at the top. */
function scrollHome() {
  // A scroll would take what is hovered away from under the pointer.
  if (isHovering()) return;
  keepScroll(pageScroller());
  pageScroller().scrollTo({ left: 0, top: 0, behavior: 'instant' });
}

export async function sweepPage() {
  if (canWait()) await sweep(contentPane() ?? pageScroller());
}

/** Lays the whole page out for one picture. @param {{capMs: number}} args */
export async function unfoldPage({ capMs }) {
  scanForRoots();
  const pane = contentPane();
  drawEverything();
  if (pane) {
    // The images decide how tall the content is.
    await awaitImages({ everywhere: true, capMs });
    unfoldPane(pane);
  }
  scrollHome();
}

/** Opens the panes that are too short to show an element whole. @param {{record: number}} args */
export function unfoldAround({ record }) {
  const element = elementOf(record);
  const { height } = element.getBoundingClientRect();
  let isCut = height > innerHeight;
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
    if (height <= outer.clientHeight || !hiddenHeight(outer)) continue;
    unfoldPane(outer);
    isCut = true;
  }
  if (isCut && window === top) {
    drawEverything();
    scrollHome();
  }
  return isCut;
}

/**
 * Hides the fixed and sticky bars that lie over an element only because of how far the page is scrolled.
 * @param {{record: number}} args
 */
export function uncover({ record }) {
  const element = elementOf(record);
  const box = element.getBoundingClientRect();
  const bars = queryAll('*').filter((each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    const [x0, x1, y0, y1] = [
      Math.max(left, box.left),
      Math.min(right, box.right),
      Math.max(top, box.top),
      Math.min(bottom, box.bottom),
    ];
    return (
      x0 < x1 &&
      y0 < y1 &&
      /fixed|sticky/.test(getComputedStyle(each).position) &&
      !within(each, element) &&
      !within(element, each) &&
      within(each, elementAt((x0 + x1) / 2, (y0 + y1) / 2))
    );
  });
  for (const bar of bars) forceStyle(bar, { opacity: '0' });
}

/** No timer or frame callback runs where scripts are turned off. */
function canWait() {
  return !matchMedia('(scripting: none)').matches;
}

/** @param {Element} element */
function isOnShow(element) {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  return bottom >= 0 && top <= innerHeight && right >= 0 && left <= innerWidth;
}

/**
 * Waits for fonts and images, and tells how many are still to come.
 * @param {{everywhere: boolean, capMs: number}} args
 */
export async function awaitImages({ everywhere, capMs }) {
  const deadline = performance.now() + capMs;
  const wanted = (/** @type {Element} */ each) => each.checkVisibility() && (everywhere || isOnShow(each));
  for (;;) {
    for (const lazy of queryAll('img[loading=lazy i], iframe[loading=lazy i]').filter(wanted)) {
      lazy.setAttribute('loading', 'eager');
      undoSteps.push(() => lazy.setAttribute('loading', 'lazy'));
    }
    const images = /** @type {HTMLImageElement[]} */ (queryAll('img')).filter(wanted);
    // A font is asked for only once some text is laid out in it.
    document.documentElement?.getBoundingClientRect();
    const missing = images.filter((image) => !image.complete).length + Number(document.fonts.status === 'loading');
    const left = deadline - performance.now();
    if (missing && left > 0 && canWait()) {
      await sleep(PICTURE_POLL_MS);
      continue;
    }
    // Such an image is left blank in the first frame that shows it.
    const undecoded = images.filter((image) => image.complete && image.decoding === 'async');
    if (undecoded.length && canWait())
      await Promise.race([Promise.allSettled(undecoded.map((image) => image.decode())), sleep(left)]);
    return { missing };
  }
}

/** Ends what has an end, and holds the rest at its beginning. @param {Animation} animation */
function stopAnimation(animation) {
  if (Number.isFinite(animation.effect?.getComputedTiming().endTime) && animation.playbackRate !== 0)
    return animation.finish();
  const { currentTime } = animation;
  animation.pause();
  animation.currentTime = 0;
  return void undoSteps.push(() => {
    animation.currentTime = currentTime;
    animation.play();
  });
}

/** @param {HTMLVideoElement} video */
function stopVideo(video) {
  const { currentTime } = video;
  video.pause();
  video.currentTime = 0;
  undoSteps.push(() => {
    video.currentTime = currentTime;
    video.play().catch(() => {});
  });
  return new Promise((done) => video.addEventListener('seeked', done, { once: true }));
}

/** Stops all that moves by itself. @param {{capMs: number}} args */
export async function freeze({ capMs }) {
  const MAX_ROUNDS = 5;
  const focused = focusedElement() ?? document.body;
  if (focused?.matches(':read-write')) forceStyle(focused, { caretColor: 'transparent' });
  for (const svg of new Set(
    queryAll('animate, animateTransform, animateMotion').map(
      (each) => /** @type {SVGElement} */ (each).ownerSVGElement,
    ),
  )) {
    if (!svg || svg.animationsPaused()) continue;
    svg.pauseAnimations();
    svg.setCurrentTime(0);
    undoSteps.push(() => svg.unpauseAnimations());
  }
  const playing = /** @type {HTMLVideoElement[]} */ (queryAll('video')).filter(
    (video) => !video.paused && video.seekable.length,
  );
  if (playing.length && canWait()) await Promise.race([Promise.all(playing.map(stopVideo)), sleep(capMs)]);
  // The end of one animation may start the next.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const running = allRoots()
      .flatMap((root) => root.getAnimations())
      .filter((each) => each.playState === 'running' && each.timeline === document.timeline && !forcedStyles.has(each));
    running.forEach(stopAnimation);
    if (!running.length || !canWait()) return;
    await nextFrame();
  }
}
