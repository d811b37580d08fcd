// What has opened beside a control during an action: a list, a menu or a calendar.
import { wasOnShow } from '../tree/capture.js';
import { casingOf } from '../tree/casing.js';
import { closest, descendants, focusedElement, parentOf, referencedBy, within } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { floatingElements } from '../dom/modal.js';
import { isDrawn, isPageRoot } from '../dom/visibility.js';
import { lastElementOf } from '../refs/records.js';
import { touches } from '../dom/watch.js';

const DAYS_OF_A_MONTH = Array.from({ length: 28 }, (_, i) => i + 1).join('');

/** @param {Element} element */
export function floats(element) {
  return /absolute|fixed/.test(styleOf(element).position);
}

/**
 * The outermost floating box around an element that does not hold the control.
 * @param {Element} inner
 * @param {Element} control
 */
function layerOf(inner, control) {
  let layer = null;
  for (let step = /** @type {Element | null} */ (inner); step && !within(step, control); step = parentOf(step))
    if (floats(step)) layer = step;
  return layer;
}

/** The elements that a control says it opens, or holds. @param {Element} control */
export function namedPopups(control) {
  const inside = control.querySelectorAll('[role=listbox], [role=menu]');
  return [...referencedBy(control, 'aria-controls'), ...referencedBy(control, 'aria-owns'), ...inside];
}

/** The popups that a control names, and all that has appeared since the action began. @param {Element} control */
export function popupsOf(control) {
  const casing = casingOf(control) ?? control;
  const candidates = [...touches().keys()]
    .filter((each) => each.isConnected && !isPageRoot(each) && !within(each, control))
    .map((each) => layerOf(each, control) ?? (within(casing, each) ?
      null : (descendants(each, 4).find(floats) ?? each)));
  const appeared = [...new Set(candidates)].flatMap((each) =>
    (each?.checkVisibility() && !wasOnShow(each) ? each : []));
  return [...new Set([...namedPopups(control).map((each) => layerOf(each, control) ?? each), ...appeared])];
}

/** Tells that a field has opened something where the pointer happens to rest. @param {Element} field */
export function isPopupUnderPointer(field) {
  return popupsOf(field).some((popup) => floats(popup) && popup.matches(':hover'));
}

/** @param {Element} field */
function hasCalendarOpen(field) {
  return [...popupsOf(field), ...floatingElements(null)].some((popup) =>
    !within(popup, field) && isDrawn(popup) && popup.textContent?.replace(/\D/g, '').includes(DAYS_OF_A_MONTH));
}

/** Tells a calendar that has stayed open, where Escape would close nothing else. @param {{record: number}} args */
export function pickerNeedsEscape({ record }) {
  const field = lastElementOf(record);
  return field?.ariaExpanded === 'true' && hasCalendarOpen(field) && !field.closest('dialog, [role$=dialog]');
}

/**
 * A date picker takes typed text only once it is left. One half of a range is not left while the other is empty,
 * since that would drop both.
 * @param {{record: number}} args
 */
export function leavePicker({ record }) {
  const field = lastElementOf(record);
  if (!(field instanceof HTMLInputElement) || field !== focusedElement() || !/\d/.test(field.value)) return false;
  if (!hasCalendarOpen(field)) return false;
  const pair = closest(field, (each) => each.querySelectorAll('input').length > 1);
  const isRange = pair && pair.getBoundingClientRect().height < 2 * field.offsetHeight && !pair.querySelector('label');
  if (isRange && [...pair.querySelectorAll('input')].some((half) => !half.value && half.checkVisibility())) return false;
  field.blur();
  return true;
}
