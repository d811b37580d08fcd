// What a person goes by where a control has no proper name: the label beside it.

import { DIVIDERS } from '../dom/guesses.js';
import { isTickBox } from './describe.js';
import { collapse, shorten } from '../dom/dom.js';
import { memoized } from '../dom/memo.js';
import { labelsOf, ownText } from './names.js';
import { isControl, roleOf } from './roles.js';
import { FIELD_ROLES } from '../dom/vocabulary.js';

const MAX_NEAR = 80;
const MAX_NEAR_CLIMB = 4;

/** A label that stands before a field, or before the widget around it, without being tied to it. */
export const looseLabel = memoized((/** @type {Element} */ element) => {
  if (!FIELD_ROLES.has(roleOf(element)) || labelsOf(element).length) return '';
  for (
    let level = element, climbed = 0;
    level.parentElement && climbed < MAX_NEAR_CLIMB;
    level = level.parentElement, climbed++
  ) {
    const label = level.previousElementSibling;
    if (label instanceof HTMLLabelElement && !label.control?.checkVisibility() && label.checkVisibility()) {
      const others = [...level.querySelectorAll('input, select, textarea')].filter(
        (each) => !element.contains(each) && each.checkVisibility(),
      );
      return others.length ? '' : ownText(label);
    }
  }
  return '';
});

/** The header above the cell that a field has to itself. @param {Element} field */
function columnOf(field) {
  const cell = field.closest('td');
  const headers = cell?.closest('table')?.tHead?.rows[0]?.cells;
  const isPlain = cell && headers?.length === cell.parentElement?.childElementCount && !cell.querySelector('label');
  return isPlain && headers ? ownText(headers[cell.cellIndex]) : '';
}

/** The text that a person takes for the label of a field that has none. */
export const nearText = memoized((/** @type {Element} */ element) => {
  const role = roleOf(element);
  if (!FIELD_ROLES.has(role) && !isTickBox(element)) return '';
  if (looseLabel(element)) return looseLabel(element);
  const column = /checkbox|radio/.test(role) ? '' : columnOf(element);
  if (column) return column;
  const follows = /checkbox|radio|switch/.test(role) || isTickBox(element);
  /** @param {Node} from @param {(node: Node) => Node | null} step */
  const beside = (from, step) => {
    for (let node = step(from), steps = 0; node && steps < 6; node = step(node), steps++) {
      if (node instanceof Text && node.data.trim()) return shorten(collapse(node.data), MAX_NEAR);
      if (!(node instanceof Element) || !node.checkVisibility() || node.ariaHidden === 'true') continue;
      if (node.matches(DIVIDERS) || node.querySelector('svg text, table')) return null;
      // Past another field, or in its label, the text belongs to that field.
      const other =
        node instanceof HTMLLabelElement && node.control?.checkVisibility()
          ? node.control
          : node.querySelector('input:not([type=hidden]), select, textarea, [contenteditable]');
      if (FIELD_ROLES.has(roleOf(node)) || other?.checkVisibility()) return null;
      if (!isControl(node) && ownText(node) === node.querySelector('button')?.textContent?.trim()) return null;
      if (!isControl(node) && ownText(node)) return ownText(node);
    }
    return '';
  };
  for (
    let level = element, climbed = 0;
    level.parentElement && climbed < MAX_NEAR_CLIMB;
    level = level.parentElement, climbed++
  ) {
    const text =
      (follows && beside(level, (node) => node.nextSibling)) || beside(level, (node) => node.previousSibling);
    if (text !== '') return text ?? '';
    if (level.parentElement.matches('form, body, li, tr')) break;
  }
  return '';
});
