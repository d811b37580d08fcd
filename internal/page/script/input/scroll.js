// Finds what really scrolls, and scrolls it.

import { requireReach } from './aim.js';
import { describe } from '../tree/describe.js';
import { closest, descendants, frameIds, isFrame, within } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { findModal, surfaceElements } from '../dom/modal.js';
import { isDrawn, scrollRoom } from '../dom/visibility.js';
import { elementOf } from '../refs/records.js';

/** @typedef {'x' | 'y'} Axis */

/** How much of a screen one step scrolls, so that a line or two stay in view. */
const STEP = 0.85;

/** @param {Element} element @param {Axis} axis */
function canScroll(element, axis) {
  if (element !== document.scrollingElement)
    return element !== document.documentElement && scrollRoom(element, styleOf(element), axis) > 1;
  const locked = [document.documentElement, document.body].some(
    (root) => root && /hidden|clip/.test(styleOf(root)[axis === 'y' ? 'overflowY' : 'overflowX']),
  );
  return (
    !locked &&
    (axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth) > 1
  );
}

/** @param {Element} element */
function areaOf(element) {
  const { width, height } = element.getBoundingClientRect();
  return Math.min(width, innerWidth) * Math.min(height, innerHeight);
}

/** @param {Element[]} elements */
function largest(elements) {
  return elements.sort((a, b) => areaOf(b) - areaOf(a))[0] ?? null;
}

/** @param {Element} element @param {Axis} axis */
function paneInside(element, axis) {
  return largest(descendants(element, 2000).filter((each) => canScroll(each, axis) && isDrawn(each)));
}

/**
 * The page if it scrolls by more than a margin's worth, or else its largest pane. A modal comes first.
 * @param {Axis} axis
 */
export function mainPane(axis, search = false) {
  const modal = findModal();
  const page = document.scrollingElement;
  if (modal) return paneInside(modal.dialog, axis) ?? closest(modal.dialog, (ancestor) => canScroll(ancestor, axis));
  const pageScrolls = page && canScroll(page, axis);
  if (pageScrolls && (axis === 'x' || page.scrollHeight - page.clientHeight > 60)) return page;
  const panes = surfaceElements(null).flatMap(
    (top) => closest(top, (ancestor) => ancestor !== page && canScroll(ancestor, axis)) ?? [],
  );
  return (
    largest(panes) ?? (search && document.body ? paneInside(document.body, axis) : null) ?? (pageScrolls ? page : null)
  );
}

/** @param {number | undefined} record @param {Axis} axis */
function paneFor(record, axis) {
  if (!record) return mainPane(axis, true) ?? largest(surfaceElements(null).filter(isFrame));
  const element = elementOf(record);
  requireReach(element);
  if (isFrame(element) || canScroll(element, axis)) return element;
  const around = closest(element, (ancestor) => canScroll(ancestor, axis));
  const inside = paneInside(element, axis);
  return inside && within(element, inside) ? inside : around;
}

/**
 * @param {object} args
 * @param {number} [args.record]
 * @param {'up' | 'down' | 'left' | 'right' | 'top' | 'bottom'} args.direction
 * @param {number} [args.pixels]
 */
export function scrollPane({ record, direction, pixels }) {
  const axis = direction === 'left' || direction === 'right' ? 'x' : 'y';
  const pane = paneFor(record, axis);
  if (!pane) return null;
  if (isFrame(pane)) return { frame: frameIds.get(pane) };
  const position = () => (axis === 'y' ? pane.scrollTop : pane.scrollLeft);
  const [size, length] = axis === 'y' ? [pane.clientHeight, pane.scrollHeight] : [pane.clientWidth, pane.scrollWidth];
  const distance = direction === 'top' || direction === 'bottom' ? length : pixels || Math.round(size * STEP);
  const from = position();
  pane.scrollBy({
    [axis === 'y' ? 'top' : 'left']: /up|left|top/.test(direction) ? -distance : distance,
    behavior: 'instant',
  });
  return {
    pane: pane === document.scrollingElement ? null : describe(pane),
    moved: Math.round(Math.abs(position() - from)),
    position: Math.round(Math.abs(position())),
    range: length - size,
  };
}
