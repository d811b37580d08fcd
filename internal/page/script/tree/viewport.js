// Keeps a walk near the viewport, so that its cost does not depend on the size of the page.

import { parentOf, rangeOf } from '../dom/dom.js';
import { floatingElements, surfaceElements } from '../dom/modal.js';

/**
 * @typedef {object} Window
 * @property {number} margin how far below the fold to go
 * @property {Map<Element, Element[]>} pinned the children that must be visited wherever their parent lies
 * @property {boolean} skippedAbove
 * @property {boolean} skippedBelow
 */

const MANY_CHILDREN = 120;
const MAX_SCAN = 20000;

/** @param {number} margin @returns {Window} */
export function windowOf(margin) {
  /** @type {Map<Element, Element[]>} */
  const pinned = new Map();
  // A fixed banner may belong to a part of the document that is far from the viewport.
  for (const element of [...surfaceElements(null), ...floatingElements(null).filter(isOnScreen)]) {
    for (let child = element, parent; (parent = parentOf(child)); child = parent) {
      const known = pinned.get(parent);
      if (!known?.includes(child)) pinned.set(parent, [...(known ?? []), child]);
      if (known) break;
    }
  }
  return { margin, pinned, skippedAbove: false, skippedBelow: false };
}

/** @param {Element} element */
function isOnScreen(element) {
  const rect = element.getBoundingClientRect();
  return rect.bottom > 0 && rect.top < innerHeight;
}

/** @param {DOMRect} rect @param {import('../dom/visibility.js').Bounds} bounds */
export function distanceFromView(rect, bounds) {
  if (rect.top >= bounds.bottom) return Math.ceil(rect.top - bounds.bottom) + 1;
  return rect.bottom <= bounds.top && rect.height > 0 ? -1 : 0;
}

/**
 * @param {Element} element
 * @param {DOMRect} rect
 * @param {import('../dom/visibility.js').Scope} scope
 * @param {Window} window
 * @param {boolean} isBox the rect is the element's own, whose content may spill out of it
 */
export function isOutside(element, rect, scope, window, isBox = true) {
  if ((isBox && window.pinned.has(element)) || (!rect.width && !rect.height)) return false;
  if (rect.top > scope.own.bottom + window.margin) return (window.skippedBelow = true);
  if (rect.bottom > scope.own.top) return false;
  if (isBox && scope.inner === scope.own && rect.top + element.scrollHeight > scope.own.top) return false;
  return (window.skippedAbove = true);
}

/**
 * Narrows a long run of children to those near the viewport, by bisection where they run downwards.
 * @param {ArrayLike<Node>} children @param {import('../dom/visibility.js').Scope} scope @param {Window} window
 * @returns {ArrayLike<Node>}
 */
export function childrenNear(children, scope, window) {
  const count = children.length;
  if (count < MANY_CHILDREN) return children;
  /** @param {number} index */
  const rectFrom = (index) => {
    for (let i = index; i < Math.min(count, index + 50); i++) {
      const child = children[i];
      const rect = child instanceof Element ? child.getBoundingClientRect() : null;
      if (rect?.height) return rect;
    }
    return null;
  };
  const samples = [1, 2, 3, 4, 5, 6, 7].flatMap((eighth) => rectFrom(Math.floor((count * eighth) / 8))?.top ?? []);
  const ordered = samples.length > 3 && samples.every((top, i) => i === 0 || top >= samples[i - 1]);
  if (!ordered && count < MAX_SCAN) return children;
  const start = Math.max(0, bisect(count, (i) => (rectFrom(i)?.bottom ?? Infinity) > scope.inner.top) - 20);
  const end = Math.min(
    count,
    start + MAX_SCAN,
    bisect(count, (i) => (rectFrom(i)?.top ?? Infinity) > scope.inner.bottom + window.margin) + 20,
  );
  window.skippedAbove ||= start > 0;
  window.skippedBelow ||= end < count;
  const near = Array.from({ length: Math.max(0, end - start) }, (_, i) => children[start + i]);
  const parent = parentOf(children[0]);
  const strays = ((parent && window.pinned.get(parent)) ?? []).filter((child) => !near.includes(child));
  return [...near, ...strays];
}

/**
 * The first index that passes a test which all later ones pass too.
 * @param {number} count
 * @param {(index: number) => boolean} passes
 */
function bisect(count, passes) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @param {Text} text @param {number} top */
export function firstOffsetInView(text, top) {
  return bisect(
    text.length,
    (offset) => rangeOf(text, offset, Math.min(text.length, offset + 2)).getBoundingClientRect().bottom > top,
  );
}
