// Whether a person can see an element, or could by scrolling. The walk applies these rules
// from the top down, and a single target gets the same answer through its ancestors.

import { childrenOf, closest, parentOf, rangeOf } from './dom.js';
import { memoized, styleOf } from './memo.js';
import { casingOf } from '../tree/casing.js';
import { editorAround } from './editor.js';
import { overflowDown } from './overflow.js';
import { labelsOf } from '../tree/names.js';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * @typedef {object} Bounds
 * @property {Box} reach what scrolling can bring into view
 * @property {number} top the upper edge of what is in view now
 * @property {number} bottom
 */

/**
 * What an element's style and ancestors make of it and of its content.
 * @typedef {object} Scope
 * @property {string} display
 * @property {DOMRect | null} rect absent for plain inline elements, where measuring is slow
 * @property {boolean} shown
 * @property {boolean} faded it has no opacity, though it may come back under the pointer
 * @property {boolean} scrolls
 * @property {boolean} floats its position is fixed or absolute
 * @property {Bounds} own the bounds on the element itself
 * @property {Bounds} inner the bounds on its content
 * @property {Bounds} absolute the bounds on absolutely positioned content
 */

/** @type {Box} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

/** @returns {Bounds} */
function viewportBounds() {
  return { reach: { left: 0, top: 0, right: innerWidth, bottom: innerHeight }, top: 0, bottom: innerHeight };
}

/** @returns {Scope} */
function documentScope() {
  const roots = [document.documentElement, document.body].filter(Boolean);
  const locked = roots.some((root) => /hidden|clip/.test(styleOf(root).overflowX));
  const rightToLeft = roots.map(styleOf).some((root) => root.direction === 'rtl' || root.writingMode === 'vertical-rl');
  const reach = {
    left: rightToLeft && !locked ? -Infinity : -Math.max(scrollX, 0),
    top: -scrollY,
    right: locked ? Math.max(innerWidth, document.documentElement.clientWidth) : Infinity,
    bottom: Infinity,
  };
  const bounds = { reach, top: 0, bottom: innerHeight };
  return {
    display: 'block',
    rect: null,
    shown: true,
    faded: false,
    scrolls: false,
    floats: false,
    own: bounds,
    inner: bounds,
    absolute: bounds,
  };
}

/** @param {Box} box @param {Box} limit */
export function overlaps(box, limit) {
  return (
    limit.right > limit.left &&
    limit.bottom > limit.top &&
    box.right > limit.left &&
    box.left < limit.right &&
    box.bottom > limit.top &&
    box.top < limit.bottom
  );
}

/** @param {Element} element */
export function isPageRoot(element) {
  const tag = element.localName;
  return tag === 'html' || tag === 'body' || element.parentNode === document;
}

/**
 * Derives an element's scope from its parent's. Null means that nothing inside it is drawn.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Scope} outer
 * @returns {Scope | null}
 */
export function enterScope(element, style, outer) {
  const { display } = style;
  if (display === 'none' || !display) return null;
  const visible = style.visibility === 'visible';
  const { position } = style;
  // The top layer escapes everything that its ancestors do to their content.
  if (position !== 'static' && isOnTopLayer(element)) outer = documentScope();
  const faded = outer.faded || (style.opacity === '0' && !fadesInOnScroll(element, style));
  if (
    display === 'contents' ||
    (display === 'inline' && position === 'static' && element.firstChild && element instanceof HTMLElement)
  ) {
    const shown = visible && outer.inner.reach !== NOWHERE && (!outer.rect || overlaps(outer.rect, outer.own.reach));
    return {
      display,
      rect: null,
      shown,
      faded,
      scrolls: false,
      floats: false,
      own: outer.inner,
      inner: outer.inner,
      absolute: outer.absolute,
    };
  }
  const rect = element.getBoundingClientRect();
  const floats = position === 'fixed' || position === 'absolute';
  let own = position === 'absolute' ? outer.absolute : outer.inner;
  if (position === 'fixed' && !(/** @type {HTMLElement} */ (element).offsetParent)) own = viewportBounds();
  if (floats && (isClippedAway(style) || (parseFloat(style.top) <= -1000 && rect.bottom < 0 && rect.height < 200)))
    own = { ...own, reach: NOWHERE };
  const reachable = overlaps(rect, own.reach);
  const clips =
    (style.overflowX !== 'visible' || style.overflowY !== 'visible') &&
    display !== 'inline' &&
    !isViewportOverflow(element);
  let inner = clips ? clipBounds(element, rect, own, reachable) : own;
  // Text and inline elements are not measured, so they share the fate of a box that was moved away.
  if (floats && !reachable && rect.width > 0 && rect.height > 0 && rect.right < -1000)
    inner = { ...own, reach: NOWHERE };
  return {
    display,
    rect,
    faded,
    floats,
    own,
    inner,
    shown:
      visible &&
      (reachable || (rect.width === 0 && rect.height > 0 && own.reach !== NOWHERE)) &&
      inner.reach !== NOWHERE,
    scrolls: clips && scrollRoom(element, style, 'y') > 1,
    absolute: position === 'static' && (!clips || style.transform === 'none') ? outer.absolute : inner,
  };
}

/**
 * Many pages keep a section transparent until it is scrolled to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function fadesInOnScroll(element, style) {
  return (
    style.transitionDuration !== '0s' &&
    /static|relative/.test(style.position) &&
    element.getBoundingClientRect().top >= innerHeight
  );
}

/**
 * The root's overflow belongs to the viewport, and so does the body's unless the root has its own.
 * @param {Element} element
 */
function isViewportOverflow(element) {
  return (
    element === document.documentElement ||
    (element === document.body && styleOf(document.documentElement).overflow === 'visible')
  );
}

/** @param {CSSStyleDeclaration} style */
function isClippedAway(style) {
  return /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath);
}

/**
 * @param {Element} element
 * @param {DOMRect} rect
 * @param {Bounds} own
 * @param {boolean} reachable
 * @returns {Bounds}
 */
function clipBounds(element, rect, own, reachable) {
  const [{ overflowX }, overflowY] = [styleOf(element), overflowDown(element)];
  const collapsed = (overflowX !== 'visible' && rect.width <= 1) || (overflowY !== 'visible' && rect.height <= 1);
  if (collapsed || !reachable) return { ...own, reach: NOWHERE };
  /** @param {string} overflow @param {number} start @param {number} end @param {number} min @param {number} max */
  const span = (overflow, start, end, min, max) => {
    if (overflow === 'visible') return [min, max];
    return overflow === 'hidden' || overflow === 'clip'
      ? [Math.max(start, min), Math.min(end, max)]
      : [-Infinity, Infinity];
  };
  const [left, right] = span(overflowX, rect.left, rect.right, own.reach.left, own.reach.right);
  const [top, bottom] = span(overflowY, rect.top, rect.bottom, own.reach.top, own.reach.bottom);
  const reach = { left, top, right, bottom };
  if (overflowY === 'visible') return { ...own, reach };
  return { reach, top: Math.max(own.top, rect.top), bottom: Math.min(own.bottom, rect.bottom) };
}

/**
 * How far a person can scroll an element along an axis.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {'x' | 'y'} axis
 */
export function scrollRoom(element, style, axis) {
  const overflow = axis === 'y' ? overflowDown(element) : style.overflowX;
  if (overflow !== 'auto' && overflow !== 'scroll') return 0;
  return axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
}

const knownScopes = memoized(() => /** @type {Map<Element, Scope | null>} */ (new Map()));

/** The scope in which an element lies, without recursion, since pages nest deeply. @param {Element} element */
export function scopeAround(element) {
  const known = knownScopes(null);
  const path = [];
  let ancestor = /** @type {Element | null} */ (element);
  while (ancestor && !isOnTopLayer(ancestor) && (ancestor = parentOf(ancestor)) && !known.has(ancestor))
    path.push(ancestor);
  /** @type {Scope | null} */
  let scope = ancestor && ancestor !== element && known.has(ancestor) ? (known.get(ancestor) ?? null) : documentScope();
  for (const step of path.reverse()) known.set(step, (scope &&= enterScope(step, styleOf(step), scope)));
  return scope;
}

/** @param {Element} element */
function isOnTopLayer(element) {
  return (
    (element.localName === 'dialog' || element.hasAttribute('popover')) && element.matches(':modal, :popover-open')
  );
}

/** @param {Element} element */
export function scopeOf(element) {
  const style = styleOf(element);
  const boxed = closest(element, (ancestor) => styleOf(ancestor).display !== 'contents');
  const outer = boxed?.checkVisibility() ? scopeAround(element) : null;
  return outer && enterScope(element, style, outer);
}

/** A straight line has no area but that of its stroke. @param {Element} element @param {DOMRect} box */
function withStroke(element, box) {
  if (box.width && box.height) return box;
  if (!(element instanceof SVGGeometryElement) || styleOf(element).stroke === 'none') return box;
  const width = parseFloat(styleOf(element).strokeWidth) || 0;
  const [across, down] = [box.width ? 0 : width, box.height ? 0 : width];
  return new DOMRect(box.x - across / 2, box.y - down / 2, box.width + across, box.height + down);
}

/**
 * The boxes in which an element is drawn: its lines, or else whatever it holds.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function boxesOf(element, depth = 0) {
  /** @param {DOMRect} box */
  const hasArea = (box) => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].map((box) => withStroke(element, box)).filter(hasArea);
  if (own.length || depth > 4) return own;
  return [...childrenOf(element)].slice(0, 20).flatMap((child) => {
    if (child instanceof Text) return [...rangeOf(child).getClientRects()].filter(hasArea);
    return child instanceof Element ? boxesOf(child, depth + 1) : [];
  });
}

/** @param {Element} element @param {Scope | null} scope */
export function isDrawn(element, scope = scopeOf(element)) {
  if (!scope?.shown) return false;
  const rect = scope.rect ?? element.getBoundingClientRect();
  if (rect.width > 0 && rect.height > 0 && (scope.rect || overlaps(rect, scope.inner.reach))) return true;
  return boxesOf(element).some((box) => overlaps(box, scope.inner.reach));
}

/**
 * Transparent controls count, because pages reveal them on hover or draw their own over them.
 * @param {Element} element
 * @param {Scope | null} scope
 */
function isTouchable(element, scope = scopeOf(element)) {
  return isDrawn(element, scope) && !(scope?.faded && styleOf(element).pointerEvents === 'none');
}

/**
 * The element that a person sees and presses for a control: itself, the label of a
 * restyled box, or the editor or drop-down around a field that only collects keys.
 * @param {Element} element
 * @param {Scope | null} scope
 * @returns {Element | null}
 */
export function faceOf(element, scope = scopeOf(element)) {
  if (element instanceof HTMLAreaElement) return imageOf(element);
  const touchable = isTouchable(element, scope);
  const tiny = !touchable || Boolean(scope?.rect && (scope.rect.width <= 2 || scope.rect.height <= 2));
  if (!tiny) return element;
  if (element instanceof HTMLInputElement && /^(checkbox|radio|file|range)$/.test(element.type)) {
    const label = labelsOf(element).find((each) => isTouchable(each));
    if (label) return label;
    // Without a label, what is drawn in its place is the small box around it.
    const casing = element.parentElement;
    const { width = Infinity, height = Infinity } = casing?.getBoundingClientRect() ?? {};
    if (
      casing &&
      scope &&
      styleOf(element).visibility === 'visible' &&
      width <= 80 &&
      height <= 60 &&
      Math.min(width, height) > 2 &&
      isTouchable(casing)
    )
      return casing;
  }
  const isCollector = scope && styleOf(element).visibility === 'visible';
  const around = isCollector && (editorAround(element) ?? casingOf(element));
  if (around && isTouchable(around)) return around;
  return touchable ? element : null;
}

/** The picture that an area of an image map lies on. @param {Element} area */
function imageOf(area) {
  const map = area.closest('map');
  const selector = `img[usemap="#${CSS.escape(map?.name || map?.id || '')}"]`;
  const images = /** @type {Document} */ (area.getRootNode()).querySelectorAll(selector);
  return [...images].find((image) => isTouchable(image)) ?? null;
}

/** What `is visible` and `wait` mean: a person sees it, or would after scrolling. @param {Element} element */
export function isVisible(element) {
  const scope = scopeOf(element);
  const face = faceOf(element, scope);
  if (face !== element) return face !== null;
  return !scope?.faded || (element.matches('input, select') && !scopeAround(element)?.faded);
}

/** @param {Element} element */
export function isInert(element) {
  const stop = closest(
    element,
    (ancestor) => ancestor.hasAttribute('inert') || (ancestor.localName === 'dialog' && ancestor.matches(':modal')),
  );
  return Boolean(stop?.hasAttribute('inert'));
}

/** Tells whether an element's own text can be seen. @param {Element} element @param {Scope} scope */
export function showsText(element, scope) {
  return scope.shown && !scope.faded && isLegible(element);
}

/** Text of no size or no colour is there only for a machine to read. @param {Element} element */
function isLegible(element) {
  const style = styleOf(element);
  if (parseFloat(style.fontSize) < 1 && element instanceof HTMLElement) return false;
  if (!/(^rgba\(.*,|\/) 0\)$/.test(style.webkitTextFillColor) || !(element instanceof HTMLElement)) return true;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  // A gradient shows through the letters of the element that has it, and of all inside.
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
    if (styleOf(outer).backgroundClip.includes('text')) return true;
  }
  return false;
}
