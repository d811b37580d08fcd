// Measures what a page draws, and what each mark lies in, for the layout check to judge.

import { childrenOf, rangeOf } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { alphaOf } from '../dom/modal.js';
import { enterScope, isPageRoot, overlaps, scopeAround, scrollRoom } from '../dom/visibility.js';
import { isControl } from '../tree/roles.js';
import { setOf } from '../dom/vocabulary.js';

/** @typedef {import('../dom/visibility.js').Box} Box */

/**
 * An element, with the nearest ones that matter to its content. Each may be the element itself.
 * @typedef {object} Part
 * @property {Element} element
 * @property {Part | null} parent
 * @property {number} order its place in the document
 * @property {import('../dom/visibility.js').Scope} scope
 * @property {Box | null} box absent for plain inline elements
 * @property {string} paper the colour behind its content
 * @property {Part | null} holder what shows an edge, clips or scrolls
 * @property {Part | null} clipX what clips or scrolls across
 * @property {Part | null} clipY
 * @property {Pick<Part, 'holder' | 'clipX' | 'clipY'>} outer the same for the element's own box
 * @property {boolean} [unseen] it takes room, but what it draws is not judged
 * @property {boolean} [isScreen] it stands for the viewport, which no scrolling moves fixed content into
 * @property {Part | null} anchor what absolutely positioned content is placed in
 * @property {Part | null} control
 * @property {Part | null} layer what slides past or lies over the rest; the page itself for fixed content
 */

/**
 * Something that a person sees: a line of a text, or a box that is drawn.
 * @typedef {object} Mark
 * @property {Part} part
 * @property {Box} box
 * @property {Box[]} [lines] all lines of the same text
 */

const MAX_SURVEYED = 50000;
const MAX_SURVEYED_TEXT = 20000;
export const SOLID_TAGS = setOf('img svg video canvas iframe object embed input select textarea progress meter');

/** @param {CSSStyleDeclaration} style @param {string} paper */
function showsEdge(style, paper) {
  return (
    (alphaOf(style.backgroundColor) > 0 && style.backgroundColor !== paper) ||
    style.backgroundImage !== 'none' ||
    style.boxShadow !== 'none' ||
    (style.borderRightWidth !== '0px' && alphaOf(style.borderRightColor) > 0) ||
    (style.borderLeftWidth !== '0px' && alphaOf(style.borderLeftColor) > 0)
  );
}

/** Rectangles say little about what is turned or cut to a shape. @param {CSSStyleDeclaration} style */
function isShaped({ transform, rotate, clipPath }) {
  return (
    clipPath !== 'none' || rotate !== 'none' || (transform !== 'none' && !/^matrix\([\d.]+, 0, 0,/.test(transform))
  );
}

/**
 * A column that was given a width has an edge to the eye, though none is drawn.
 * @param {Box} box
 * @param {Part} parent
 */
function outgrowsColumn(box, { element, box: column }) {
  return (
    column !== null &&
    box.right > column.right + 10 &&
    column.right - column.left >= 150 &&
    !isPageRoot(element) &&
    hasPixels(element, 'width', 'max-width')
  );
}

/**
 * Tells whether a stylesheet gave one of some properties as a length.
 * @param {Element} element
 * @param {string[]} names
 */
export function hasPixels(element, ...names) {
  return names.some((name) => /^[1-9][\d.]*px$/.test(String(element.computedStyleMap().get(name))));
}

/** @param {Element} element @param {Part} parent @param {Part} page @param {Mark[]} marks @returns {Part | null} */
function enterPart(element, parent, page, marks) {
  const style = styleOf(element);
  const scope = enterScope(element, style, parent.scope);
  if (!scope) return null;
  const box = scope.rect;
  /** @type {Part} */
  const part = { ...parent, element, parent, scope, box, outer: parent, isScreen: false };
  if (isControl(element)) part.control = part;
  part.unseen = scope.faded || (box !== null && isShaped(style));
  if (!box) return part;
  const { position, backgroundColor } = style;
  const filled = alphaOf(backgroundColor) > 0;
  if (filled) part.paper = backgroundColor;
  if (isPageRoot(element) && scope.inner === scope.own) return part;
  if (scope.floats) {
    const screen = { ...page, isScreen: true, box: { left: 0, right: innerWidth, top: 0, bottom: innerHeight } };
    const { clipX, clipY } = position === 'fixed' ? { clipX: screen, clipY: null } : (parent.anchor ?? page);
    Object.assign(part, (part.outer = { clipX, clipY, holder: null }));
  }
  if (!scope.floats && outgrowsColumn(box, parent))
    Object.assign(part, (part.outer = { clipX: parent.clipX, clipY: parent.clipY, holder: parent }));
  const isPanel = scope.floats && part.control !== part && (filled || style.backgroundImage !== 'none');
  if (position === 'fixed') part.layer = page;
  if (isPanel || position === 'sticky' || scope.scrolls || scrollRoom(element, style, 'x') > 1) part.layer = part;
  const edged = isPanel || showsEdge(style, parent.paper);
  if (scope.shown && !part.unseen && box.width > 2 && box.height > 2 && (edged || SOLID_TAGS.has(element.localName)))
    marks.push({ part, box });
  if (scope.display === 'inline' || /^table-(row|.*-group)$/.test(scope.display)) return part;
  if (style.overflowX !== 'visible') part.clipX = part;
  if (style.overflowY !== 'visible') part.clipY = part;
  if (edged || part.clipX === part || part.clipY === part) part.holder = part;
  if (position !== 'static' || style.transform !== 'none') part.anchor = part;
  return part;
}

/** @param {Text} text @param {Part} part @param {Mark[]} marks */
function markText(text, part, marks) {
  const start = text.data.search(/\S/);
  const style = styleOf(part.element);
  if (start < 0 || !part.scope.shown || !alphaOf(style.color)) return;
  const end = text.data.slice(0, start + MAX_SURVEYED_TEXT).trimEnd().length;
  // Letters fill only the middle of their line, and tight lines overlap without harm.
  const lines = [...rangeOf(text, start, end).getClientRects()]
    .filter(({ width }) => width > 1)
    .map(({ left, right, top, bottom, height }) => ({
      left,
      right,
      top: top + height / 5,
      bottom: bottom - height / 5,
    }));
  // The space at which such a line breaks hangs past its end.
  if (style.whiteSpace === 'pre-wrap') for (const line of lines.slice(0, -1)) line.right -= line.bottom - line.top;
  for (const box of lines) if (overlaps(box, part.scope.inner.reach)) marks.push({ part, box, lines });
}

/** Walks the document without recursion, since pages nest deeply. */
export function survey() {
  const root = document.documentElement;
  const left = -scrollX;
  /** @type {Part} */
  const page = {
    element: root,
    parent: null,
    order: 0,
    scope: /** @type {import('../dom/visibility.js').Scope} */ (scopeAround(root)),
    paper: 'rgb(255, 255, 255)',
    box: { left, right: left + (document.scrollingElement ?? root).clientWidth, top: -Infinity, bottom: Infinity },
    holder: null,
    clipX: null,
    clipY: null,
    anchor: null,
    control: null,
    layer: null,
    outer: { holder: null, clipX: null, clipY: null },
  };
  page.clipX = page;
  /** @type {Part[]} */
  const parts = [];
  /** @type {Mark[]} */
  const marks = [];
  /** @type {[Node, Part][]} */
  const stack = [[root, page]];
  for (let next; parts.length < MAX_SURVEYED && marks.length < 4 * MAX_SURVEYED && (next = stack.pop());) {
    const [node, parent] = next;
    if (node instanceof Text) markText(node, parent, marks);
    const part = node instanceof Element && enterPart(node, parent, page, marks);
    if (!part) continue;
    part.order = parts.push(part);
    const children =
      part.unseen || SOLID_TAGS.has(node.localName) || styleOf(node).contentVisibility === 'hidden'
        ? []
        : childrenOf(node);
    for (let i = children.length - 1; i >= 0; i--) stack.push([children[i], part]);
  }
  return { page, parts, marks, partial: stack.length > 0 };
}
