// Keeps the last capture, which the next action can start from if the page has stood still since.
//
// A change that leaves none of these signs, such as an edited style rule, is then reported with that action.
// No check rests on this: the target and its row are always read afresh.

import { focusedElement } from '../dom/dom.js';
import { allRoots, mutationCount } from '../dom/watch.js';
import { FIELD_ROLES } from '../dom/vocabulary.js';

/** @typedef {import('./capture.js').Gathered} Gathered */

/** @type {{gathered: Gathered, signs: unknown[]} | null} */
let recent = null;
let hasFrames = false;
/** @type {MediaQueryList | undefined} */
let otherLook;

/** @param {Gathered} gathered @param {number} budget */
function signsOf({ branches }, budget) {
  otherLook ??= matchMedia('print, (prefers-color-scheme: dark)');
  /** @type {unknown[]} */
  const signs = [
    budget,
    mutationCount(),
    location.href,
    focusedElement(),
    innerWidth,
    innerHeight,
    scrollX,
    scrollY,
    document.documentElement?.scrollHeight,
    otherLook.matches,
  ];
  for (const { line, element } of branches) {
    const field = /** @type {HTMLInputElement} */ (element);
    if (FIELD_ROLES.has(line.role) || element.localName === 'input')
      signs.push(field.value, field.checked, field.indeterminate, field.validity?.valid);
    if (line.states?.includes('scrollable')) signs.push(element.scrollTop);
  }
  return signs;
}

/** @param {Gathered} gathered @param {number} budget */
export function keepRecent(gathered, budget) {
  const mayChange = hasFrames || allRoots().some((root) => root.getAnimations().length);
  recent = mayChange ? null : { gathered, signs: signsOf(gathered, budget) };
}

/** @param {number} budget */
export function takeRecent(budget) {
  const kept = recent;
  recent = null;
  return kept && signsOf(kept.gathered, budget).every((sign, i) => sign === kept.signs[i]) ? kept.gathered : null;
}

/** The capture before an action decides which frames are guarded, so a document with any always takes a new one. */
export function noteFrame() {
  [hasFrames, recent] = [true, null];
}
