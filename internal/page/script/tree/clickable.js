// Which elements are controls to a person, though not by their role.

import { hasHoverHandler, hasPointerHandler } from '../dom/bridge.js';
import { closest, parentOf } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { isPageRoot } from '../dom/visibility.js';
import { CONTROL_SELECTOR, isControl, roleOf } from './roles.js';
import { setOf } from '../dom/vocabulary.js';

const ITEM_HOLDERS = setOf('ul ol table tbody thead');

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function isClickable(element, style = styleOf(element)) {
  const pointer = style.cursor === 'pointer';
  const handled =
    hasPointerHandler(element) || element.getAttribute('draggable') === 'true' || isServedByItsList(element) ||
    isHoverSpot(element);
  const opensMore = element.hasAttribute('tabindex') && element.matches('[aria-haspopup], [aria-expanded]');
  // An anchor without an address is served by a listener further up.
  if (opensMore || (pointer && element.localName === 'a' && !element.querySelector(CONTROL_SELECTOR))) return true;
  if (
    (!pointer && !handled && element.getAttribute('tabindex') !== '0') ||
    isPageRoot(element) ||
    ITEM_HOLDERS.has(element.localName)
  )
    return false;
  if (element instanceof HTMLLabelElement && (element.control || !pointer)) return false;
  const parent = parentOf(element);
  if (pointer) {
    // The cursor is inherited, so it speaks only for the element where it begins.
    const giver = closest(parent, (ancestor) => styleOf(ancestor).display !== 'contents');
    if (!giver || isPageRoot(giver) || ITEM_HOLDERS.has(giver.localName) || styleOf(giver).cursor !== 'pointer')
      return !isWrapper(element);
    if (!handled) return false;
  }
  if (!handled && roleOf(element) !== 'generic') return false;
  if (element.getAttribute('draggable') === 'true') return true;
  return (
    !servesOthers(element) &&
    !isWrapper(element) &&
    !closest(parent, (ancestor) => ancestor.matches('a[href], button, label')) &&
    element.querySelectorAll(CONTROL_SELECTOR).length <= (hasPointerHandler(element) ? 2 : 0)
  );
}

/** A small box without words that answers to the pointer's arrival. @param {Element} element */
function isHoverSpot(element) {
  if (!hasHoverHandler(element) || element.textContent?.trim()) return false;
  const { width, height } = element.getBoundingClientRect();
  return Math.max(width, height) <= 100 && !closest(parentOf(element), isControl);
}

/** @param {Element} element */
function isServedByItsList(element) {
  return element.localName === 'li' && element.parentElement !== null && hasPointerHandler(element.parentElement);
}

/**
 * Tells a listener that is there for the layout or for what is inside from one that makes a control.
 * @param {Element} element
 */
function servesOthers(element) {
  const { width, height } = element.getBoundingClientRect();
  if (width * height > (innerWidth * innerHeight) / 2 && element.childElementCount > 0) return true;
  if (styleOf(element).cursor.endsWith('resize') && !element.firstChild) return true;
  if (
    element.querySelector(
      'input:not([type=checkbox], [type=radio], [type=hidden]), textarea, [contenteditable], [role=row]',
    )
  )
    return true;
  // A data grid listens on every cell, whose row would then take a line for each.
  if (!/cell$/.test(element.getAttribute('role') ?? '')) return false;
  const twins = [element.previousElementSibling, element.nextElementSibling];
  return (
    element.matches('[aria-colindex][tabindex]') ||
    (twins.some((twin) => twin && hasPointerHandler(twin)) &&
      (element.parentElement?.textContent?.trim().length ?? 0) > 8)
  );
}

/** An element that holds controls and no text of its own adds nothing to them. @param {Element} element */
function isWrapper(element) {
  const controls = [...(element.shadowRoot ?? element).querySelectorAll(CONTROL_SELECTOR)]
    .slice(0, 20)
    .filter((each) => each.checkVisibility());
  if (!controls.length || element.getAttribute('draggable') === 'true') return false;
  /** @param {Element} each */
  const letters = (each) => (each.textContent ?? '').replace(/\s+/g, '').length;
  return (
    element.shadowRoot !== null || letters(element) <= controls.reduce((sum, control) => sum + letters(control), 0)
  );
}

/** @param {Element} element */
export function isOperable(element) {
  return isControl(element) || isClickable(element);
}
