// The flat tree, which is the document as it is drawn: through shadow roots and slots.

import { shadowOf } from './bridge.js';
import { withoutUnseen } from './matching.js';

const FEW_CHILDREN = 100;
const HUGE_PAGE = 40000;

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  if (!root) return parent;
  const slot = /** @type {Element} */ (node).assignedSlot;
  // assignedSlot does not look into a closed root.
  return slot ?? [...root.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node)) ?? parent;
}

/** @param {Element} element @returns {ArrayLike<Node> & Iterable<Node>} */
export function childrenOf(element) {
  const tag = element.localName;
  const assigned = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
  if (assigned?.length) return assigned;
  if (tag === 'details' && !element.hasAttribute('open'))
    return element.querySelectorAll(':scope > summary:first-of-type');
  // An array is several times faster to make and to read than a NodeList, unless it is long.
  const holder = shadowOf(element) ?? element;
  const children = [];
  for (let child = holder.firstChild; child; child = child.nextSibling) {
    if (children.push(child) > FEW_CHILDREN) return holder.childNodes;
  }
  return children;
}

/** Like parent.children, which in a form is hidden by a field of that name. @param {ParentNode | null} parent */
export function elementsIn(parent) {
  const elements = [];
  for (let child = parent?.firstElementChild; child; child = child.nextElementSibling) elements.push(child);
  return elements;
}

/**
 * @param {Element | null} element
 * @param {(ancestor: Element) => unknown} test
 */
export function closest(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner */
export function within(outer, inner) {
  return outer.contains(inner) || closest(inner, (ancestor) => ancestor === outer) !== null;
}

/** Lists an element and what is drawn inside it, up to a limit. @param {Element} element @param {number} limit */
export function descendants(element, limit) {
  const found = [element];
  for (let i = 0; i < found.length; i++) {
    for (const child of childrenOf(found[i])) {
      if (found.length >= limit) return found;
      if (child instanceof Element) found.push(child);
    }
  }
  return found;
}

/** @param {number} x @param {number} y */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  for (let root; element && (root = shadowOf(element));) {
    const inner = root.elementFromPoint(x, y);
    if (inner?.getRootNode() !== root) return slotAt(root, x, y) ?? element;
    element = inner;
  }
  return element;
}

/**
 * A hit on slotted text is reported as a hit on the host.
 * @param {ShadowRoot} root
 * @param {number} x
 * @param {number} y
 */
function slotAt(root, x, y) {
  return [...root.querySelectorAll('slot')].find((slot) =>
    slot
      .assignedNodes()
      .some(
        (node) =>
          node instanceof Text &&
          [...rangeOf(node).getClientRects()].some(
            (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom,
          ),
      ),
  );
}

// One range serves all, because every live range slows the page's own DOM changes.
const sharedRange = new Range();

/** @param {Text} text */
export function rangeOf(text, start = 0, end = text.length) {
  sharedRange.setStart(text, start);
  sharedRange.setEnd(text, end);
  return sharedRange;
}

/** Tells that work in proportion to the page would be felt. */
export function isHuge() {
  return document.all[HUGE_PAGE] !== undefined;
}

export function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element === document.body ? null : element;
}

/** @param {Element} element @param {string} attribute @returns {Element[]} */
export function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute);
  if (!ids) return [];
  const root = /** @type {Document} */ (element.getRootNode());
  return ids
    .trim()
    .split(/\s+/)
    .flatMap((id) => root.getElementById?.(id) ?? []);
}

/** @type {WeakMap<Element, number>} */
const elementIds = new WeakMap();
let lastElementId = 0;

/** A number by which two captures can tell that they mean the same element. @param {Element} element */
export function idOf(element) {
  let id = elementIds.get(element);
  if (!id) elementIds.set(element, (id = ++lastElementId));
  return id;
}

/** @param {Element} heir @param {number} id */
export function inheritId(heir, id) {
  elementIds.set(heir, id);
}

/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();

/** @param {Element} element */
export function isFrame(element) {
  return element.localName === 'iframe' || element.localName === 'frame' || frameIds.has(element);
}

/** @param {string} text */
export function collapse(text) {
  return withoutUnseen(text).replace(/\s+/g, ' ').trim();
}

/** @param {string} text @param {number} limit */
export function shorten(text, limit) {
  return text.length > limit
    ? `${text
        .slice(0, limit)
        .toWellFormed()
        .replace(/\ufffd$/, '')}…`
    : text;
}
