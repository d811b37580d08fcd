// Scrolls the page or a pane.

import { requireReach } from './aim.js';
import { hasWheelHandler } from '../dom/bridge.js';
import { describe } from '../tree/describe.js';
import { closest, descendants, frameIds, isFrame } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { surfaceElements } from '../dom/modal.js';
import { canScroll, largest, mainPane, paneInside } from '../dom/panes.js';
import { isPageRoot } from '../dom/visibility.js';
import { elementOf } from '../refs/records.js';
import { nextFrame, settle } from './settle.js';

/** @typedef {import('../dom/panes.js').Axis} Axis */

/** How much of a screen one step scrolls, so that a line or two stay in view. */
const STEP = 0.85;

/** @param {number | undefined} record @param {Axis} axis */
function paneFor(record, axis) {
  if (!record) return mainPane(axis, true) ?? largest(surfaceElements(null).filter(isFrame));
  const element = elementOf(record);
  requireReach(element);
  if (isFrame(element) || canScroll(element, axis)) return element;
  const moves = (/** @type {Element} */ each) => canScroll(each, axis) || followsWheel(each, axis);
  return paneInside(element, axis) ?? largest(descendants(element, 50).filter(moves)) ?? closest(element, moves);
}

/**
 * Tells a box that hides its overflow and moves its content by its own listener.
 * @param {Element} element
 * @param {Axis} axis
 */
function followsWheel(element, axis) {
  const overflow = styleOf(element)[axis === 'y' ? 'overflowY' : 'overflowX'];
  if (!/hidden|clip/.test(overflow) || isPageRoot(element)) return false;
  // Over WebDriver the hook may have missed the listener, which gives itself away by cancelling the wheel.
  return hasWheelHandler(element) ||
    (Symbol.for('reins') in document && !element.dispatchEvent(new WheelEvent('wheel', { cancelable: true })));
}

/**
 * Sends such a box a wheel event of our own making, which unlike a real one cannot go on to the page.
 * @param {Element} pane @param {Axis} axis @param {number} distance
 */
async function turnWheel(pane, axis, distance) {
  const edge = axis === 'y' ? 'top' : 'left';
  const content = descendants(pane, 3).at(-1) ?? pane;
  const offset = () => Math.round(pane.getBoundingClientRect()[edge] - content.getBoundingClientRect()[edge]);
  const scrolled = () => (axis === 'y' ? pane.scrollTop : pane.scrollLeft);
  const [from, start, text] = [offset(), scrolled(), pane.textContent];
  const { x, y, width, height } = pane.getBoundingClientRect();
  const where = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true, cancelable: true, composed: true };
  pane.dispatchEvent(new WheelEvent('wheel', { ...where, [axis === 'y' ? 'deltaY' : 'deltaX']: distance }));
  await nextFrame();
  await settle({ capMs: 500 });
  const shifted = scrolled() - start || (content.isConnected ? offset() - from : 0);
  // A list may only draw other rows in the same place.
  return Math.abs(shifted || (text === pane.textContent ? 0 : distance));
}

/**
 * @param {object} args
 * @param {number} [args.record]
 * @param {'up' | 'down' | 'left' | 'right' | 'top' | 'bottom'} args.direction
 * @param {number} [args.pixels]
 */
export async function scrollPane({ record, direction, pixels }) {
  const axis = direction === 'left' || direction === 'right' ? 'x' : 'y';
  const pane = paneFor(record, axis);
  if (!pane) return null;
  if (isFrame(pane)) return { frame: frameIds.get(pane) };
  const position = () => (axis === 'y' ? pane.scrollTop : pane.scrollLeft);
  const [size, length] = axis === 'y' ? [pane.clientHeight, pane.scrollHeight] : [pane.clientWidth, pane.scrollWidth];
  const far = direction === 'top' || direction === 'bottom' ? Math.max(length, 1e6) : pixels || Math.round(size * STEP);
  const distance = /up|left|top/.test(direction) ? -far : far;
  const [from, line] = [position(), pane === document.scrollingElement ? null : describe(pane)];
  let moved = followsWheel(pane, axis) ? await turnWheel(pane, axis, distance) : 0;
  if (!moved && canScroll(pane, axis)) {
    pane.scrollBy({ [axis === 'y' ? 'top' : 'left']: distance, behavior: 'instant' });
    moved = Math.abs(position() - from);
  }
  // A pane that grows upwards counts down from zero at its bottom.
  const isReversed = axis === 'y' && styleOf(pane).flexDirection === 'column-reverse' && /flex/.test(styleOf(pane).display);
  const reached = isReversed ? length - size + position() : position();
  return { pane: line, moved: Math.round(moved), position: Math.round(Math.abs(reached)), range: length - size };
}
