// Names the elements that are drawn in an area of a picture.

import { childrenOf, closest, frameIds, isFrame, rangeOf, within } from '../dom/dom.js';
import { located } from '../audit/located.js';
import { styleOf } from '../dom/memo.js';
import { modalOver } from '../dom/modal.js';
import { enterScope, overlaps, scopeAround } from '../dom/visibility.js';
import { isControl } from '../tree/roles.js';
import { scanForRoots } from '../dom/watch.js';

/** @typedef {import('../dom/visibility.js').Box} Box */
/**
 * @typedef {{element: Element, box: Box, isInk: boolean}} Drawing ink is a text, a picture or a control; the rest are
 * mere boxes
 */

const MAX_DRAWINGS = 100000;
const MAX_NAMED = 3;
/** A box that shares this much with an area has changed as a whole. */
const SAME_PLACE = 0.75;

/** @param {Box} box */
function squarePixels(box) {
  return Math.max(box.right - box.left, 0) * Math.max(box.bottom - box.top, 0);
}

/** @param {Box} a @param {Box} b @returns {Box} */
function sharedBox(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Box[]} areas */
function drawingsIn(areas) {
  const isWanted = (/** @type {Box} */ box) => areas.some((area) => overlaps(box, area));
  const root = document.documentElement;
  /** @type {Drawing[]} */
  const drawings = [];
  /** @type {[Element, import('../dom/visibility.js').Scope | null, Box][]} */
  const stack = root
    ? [[root, scopeAround(root), { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity }]]
    : [];
  for (let next, visits = 0; visits++ < MAX_DRAWINGS && (next = stack.pop());) {
    const [element, outer, pane] = next;
    const scope = outer && enterScope(element, styleOf(element), outer);
    if (!scope || scope.faded) continue;
    const isInk =
      element.matches('img, svg, video, canvas, object, embed, progress, meter') ||
      isFrame(element) ||
      isControl(element);
    const rect = scope.rect ?? (isInk ? element.getBoundingClientRect() : null);
    // What a pane has scrolled out of sight is not in the picture.
    const own = scope.floats ? scope.own.reach : pane;
    const inner = rect && scope.inner !== scope.own ? sharedBox(own, rect) : own;
    /** @param {Box} whole @param {Box} limit @param {boolean} ink */
    const note = (whole, limit, ink) => {
      const box = sharedBox(whole, limit);
      if (scope.shown && squarePixels(box) && isWanted(box)) drawings.push({ element, box, isInk: ink });
    };
    if (rect) note(rect, own, isInk);
    if (element.localName === 'svg') continue;
    for (const child of [...childrenOf(element)].reverse()) {
      if (child instanceof Element) stack.push([child, scope, inner]);
      else if (child instanceof Text && child.data.trim())
        for (const line of rangeOf(child).getClientRects()) note(line, inner, true);
    }
  }
  return drawings.filter(({ element }) => !modalOver(element));
}

/** @param {Drawing[]} drawings @param {Box} area */
function bestFor(drawings, area) {
  const here = drawings
    .map((drawing) => ({ ...drawing, shared: squarePixels(sharedBox(drawing.box, area)) }))
    .filter(({ shared }) => shared > 0);
  const whole = here.findLast(
    ({ box, shared }) => shared / (squarePixels(box) + squarePixels(area) - shared) >= SAME_PLACE,
  )?.element;
  const inks = here
    .filter(({ isInk, element }) => isInk && (!whole || !within(whole, element)))
    .sort((a, b) => b.shared - a.shared);
  const named = [
    ...new Set(
      [...(whole ? [whole] : []), ...inks.map(({ element }) => element)].map(
        (element) => closest(element, (outer) => isControl(outer)) ?? element,
      ),
    ),
  ];
  if (named.length) return named.slice(0, MAX_NAMED);
  // Something has gone from here, or only a background changed.
  const around = here
    .filter(({ shared }) => shared >= squarePixels(area) / 2)
    .sort((a, b) => squarePixels(b.box) - squarePixels(a.box));
  return around.slice(-1).map(({ element }) => element);
}

/** @param {{areas: Box[]}} args in this document's viewport */
export function elementsUnder({ areas }) {
  scanForRoots(true);
  const drawings = drawingsIn(areas);
  return areas.map((area) =>
    bestFor(drawings, area).map((element) => ({ ...located(element), frame: frameIds.get(element) })),
  );
}
