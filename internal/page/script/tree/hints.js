// What a person goes by where a control has no proper name: the label beside it, or its icon.

import { DIVIDERS } from '../dom/guesses.js';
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

/** The text that a person takes for the label of a field that has none. */
export const nearText = memoized((/** @type {Element} */ element) => {
  const role = roleOf(element);
  if (!FIELD_ROLES.has(role)) return '';
  if (looseLabel(element)) return looseLabel(element);
  const follows = /checkbox|radio|switch/.test(role);
  /** @param {Node} from @param {(node: Node) => Node | null} step */
  const beside = (from, step) => {
    for (let node = step(from), steps = 0; node && steps < 6; node = step(node), steps++) {
      if (node instanceof Text && node.data.trim()) return shorten(collapse(node.data), MAX_NEAR);
      if (!(node instanceof Element) || !node.checkVisibility() || node.ariaHidden === 'true') continue;
      if (node.matches(DIVIDERS)) return null;
      // Past another field, or in its label, the text belongs to that field.
      const other =
        node instanceof HTMLLabelElement && node.control?.checkVisibility()
          ? node.control
          : node.querySelector('input:not([type=hidden]), select, textarea, [contenteditable]');
      if (FIELD_ROLES.has(roleOf(node)) || other?.checkVisibility()) return null;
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

/** A hint at what an unnamed button's picture shows. @param {Element} element */
export function iconOf(element) {
  for (const part of [element, ...element.querySelectorAll('svg, i, span, img, use')].slice(0, 6)) {
    const clue = `${part.getAttribute('class') ?? ''} ${part.getAttribute('data-icon')?.replace(/^/, 'icon-') ?? ''}`;
    const match =
      /(?:^|\s)(?:[a-z]*icon|fa|bi|mdi|lucide|pi|ti)-(?!solid|regular|light|fw|lg|sm|button|only)([a-z][a-z0-9-]{1,30}|x)/.exec(
        clue,
      );
    if (match) return match[1];
  }
  return '';
}
