// The colours in which a text is drawn, and what lies behind it.

import { closest, parentOf, within } from '../dom/dom.js';
import { memoized, styleOf } from '../dom/memo.js';
import { isPageRoot } from '../dom/visibility.js';
import { queryAll } from '../dom/watch.js';

/** Red, green and blue up to 255, each multiplied by the alpha that follows. @typedef {number[]} Paint */

const CLEAR = [0, 0, 0, 0];
const PICTURES = 'img, svg, video, canvas, iframe, object, embed';

/** A canvas reads every colour space that CSS has. */
const paintOf = memoized((/** @type {string} */ colour) => {
  let [red, green, blue, alpha = 1] = /^rgba?\(/.test(colour) ? (colour.match(/[\d.]+/g)?.map(Number) ?? []) : [];
  if (red === undefined) {
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
    );
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
    alpha /= 255;
  }
  return [red * alpha, green * alpha, blue * alpha, alpha];
});

/** @param {Paint} upper @param {Paint} lower */
function layOver(upper, lower) {
  return upper.map((value, i) => value + lower[i] * (1 - upper[3]));
}

const coatOf = memoized((/** @type {Element} */ element) => {
  const { backgroundColor, opacity, filter, display } = styleOf(element);
  // What has no opacity at all is either hidden, which the scope knows, or waits to be scrolled to.
  const strength = (Number(opacity) || 1) * Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
  return { paint: display === 'contents' ? CLEAR : paintOf(backgroundColor), strength };
});

const canvasPaint = memoized(() => {
  const scheme =
    styleOf(document.documentElement).colorScheme.replace('normal', '') ||
    document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ||
    '';
  const isDark =
    scheme.includes('dark') && (!scheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return isDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
});

/** @param {Paint} paint */
function luminance(paint) {
  const [red, green, blue] = paint
    .map((value) => Math.round(value) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The colours of an element's own text and of its ancestors behind it, and WCAG's ratio of the two. */
export const inkOf = memoized((/** @type {Element} */ element) => {
  let [ink, paper] = [paintOf(styleOf(element).webkitTextFillColor), CLEAR];
  /** The nearest element that nothing shows through. @type {Element | null} */
  let sheet = null;
  let strongest = ink[3];
  for (let outer = /** @type {Element | null} */ (element); outer; outer = parentOf(outer)) {
    const { paint, strength } = coatOf(outer);
    if (!paint[3] && strength === 1) continue;
    [ink, paper] = [ink, paper].map((each) => layOver(each, paint).map((value) => value * strength));
    strongest *= strength;
    if (paint[3] === 1) sheet ??= outer;
  }
  [ink, paper] = [layOver(ink, canvasPaint(null)), layOver(paper, canvasPaint(null))];
  const [dark, light] = [luminance(ink), luminance(paper)].sort((a, b) => a - b);
  return { ink, paper, sheet, alpha: strongest, ratio: (light + 0.05) / (dark + 0.05) };
});

/** @param {Paint} paint */
export function hexOf(paint) {
  return `#${paint
    .slice(0, 3)
    .map((value) => Math.round(value).toString(16).padStart(2, '0'))
    .join('')}`;
}

/** @param {CSSStyleDeclaration} style */
function hasBackground(style) {
  return style.backgroundImage !== 'none' || paintOf(style.backgroundColor)[3] > 0;
}

const paintedBoxes = memoized(() =>
  queryAll('*')
    .filter(
      (each) =>
        (each.matches(PICTURES) || hasBackground(styleOf(each))) &&
        each.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
    )
    .map((element) => ({
      element,
      box: element.getBoundingClientRect(),
      bar: closest(
        element,
        (outer) => /fixed|sticky/.test(styleOf(outer).position) && Number(styleOf(outer).zIndex) > 0,
      ),
    })),
);

const hasArtwork = memoized((/** @type {Element} */ element) => {
  const { backgroundImage, mixBlendMode, filter } = styleOf(element);
  return (
    backgroundImage !== 'none' ||
    mixBlendMode !== 'normal' ||
    !/^(none|opacity\([\d.]+\))$/.test(filter) ||
    ['::before', '::after']
      .map((pseudo) => getComputedStyle(element, pseudo))
      .some((style) => style.content !== 'none' && /absolute|fixed/.test(style.position) && hasBackground(style))
  );
});

/** Tells that a text is seen by other means than its colour. @param {Element} element */
export function isOutlined(element) {
  const { textShadow, webkitTextStrokeWidth } = styleOf(element);
  return (
    textShadow !== 'none' ||
    webkitTextStrokeWidth !== '0px' ||
    closest(element, (outer) => styleOf(outer).backgroundClip.includes('text')) !== null
  );
}

/**
 * Tells whether inkOf has the whole truth about a line of text, with no picture or other box behind it.
 * @param {Element} element @param {DOMRect} line
 */
export function isOnPlainPaper(element, line) {
  const [x, y] = [line.left + line.width / 2, line.top + line.height / 2];
  const holdsLine = (/** @type {DOMRect} */ box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  const { sheet } = inkOf(element);
  let scrolled = false;
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer === sheet ? null : parentOf(outer)) {
    scrolled ||= styleOf(outer).overflow !== 'visible';
    if (
      hasArtwork(outer) ||
      (coatOf(outer).paint[3] && !scrolled && !isPageRoot(outer) && !holdsLine(outer.getBoundingClientRect()))
    )
      return false;
  }
  return (
    !isOutlined(element) &&
    !paintedBoxes(null).some(
      ({ element: other, box, bar }) =>
        holdsLine(box) && !within(other, element) && (!sheet || within(sheet, other)) && (!bar || within(bar, element)),
    )
  );
}
