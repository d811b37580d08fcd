// Finds what really scrolls.
import { closest, descendants } from './dom.js';
import { styleOf } from './memo.js';
import { findModal, surfaceElements } from './modal.js';
import { isDrawn, scrollRoom } from './visibility.js';

/** @typedef {'x' | 'y'} Axis */

/** @param {Element} element @param {Axis} axis */
export function canScroll(element, axis) {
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
export function largest(elements) {
  return elements.sort((a, b) => areaOf(b) - areaOf(a))[0] ?? null;
}

/** @param {Element} element @param {Axis} axis */
export function paneInside(element, axis) {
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
