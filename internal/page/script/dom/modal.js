// Finds what lies over the page: floating parts, and a modal that puts the rest out of reach.

import { isOperable } from '../tree/clickable.js';
import { childrenOf, closest, elementAt, isFrame, isHuge, parentOf, referencedBy, within } from './dom.js';
import { memoized, styleOf } from './memo.js';
import { isDrawn, isPageRoot, isVisible } from './visibility.js';
import { CONTROL_SELECTOR } from '../tree/roles.js';
import { queryAll, queryStatic } from './watch.js';

const FLOATER_SEARCH = 150;
const EDGE_CHILDREN = 12;

/**
 * @typedef {object} Modal
 * @property {Element[]} roots the dialog first, then menus and messages that lie above it
 * @property {Element} dialog
 * @property {Element | null} backdrop
 */

/** @param {number[]} across @param {number[]} down */
function gridPoints(across, down) {
  return down.flatMap((y) => across.map((x) => [x * innerWidth, y * innerHeight]));
}

/** What is on top at points spread over the viewport. A hit test reads every sibling, so a huge page gets few. */
export const surfaceElements = memoized(() => {
  const points = isHuge()
    ? gridPoints([0.5], [0.5, 0.97])
    : gridPoints([0.03, 0.5, 0.97], [0.03, 0.25, 0.5, 0.75, 0.97]);
  return [...new Set(points.flatMap(([x, y]) => elementAt(x, y) ?? []))];
});

/** Fixed and absolute elements near the root, where pages put banners, toasts and menus. */
export const floatingElements = memoized(() => {
  /** @type {Element[]} */
  const floating = [];
  const queue = document.body ? [/** @type {Element} */ (document.body)] : [];
  for (let i = 0; i < queue.length; i++) {
    const { display, position } = styleOf(queue[i]);
    if (display === 'none') continue;
    if (position === 'fixed' || position === 'absolute') floating.push(queue[i]);
    if (queue.length < FLOATER_SEARCH) queue.push(...edgeChildren(queue[i]));
  }
  return floating;
});

/** The first and last children, which is where a long list keeps what is not an item. @param {Element} parent */
function edgeChildren(parent) {
  const holder = parent.shadowRoot ?? parent;
  /** @type {Set<Element>} */
  const edges = new Set();
  for (let child = holder.firstElementChild; child && edges.size < EDGE_CHILDREN; child = child.nextElementSibling)
    edges.add(child);
  for (
    let child = holder.lastElementChild;
    child && !edges.has(child) && edges.size < 2 * EDGE_CHILDREN;
    child = child.previousElementSibling
  )
    edges.add(child);
  return [...edges];
}

/** @param {Element} element */
function isBackdrop(element) {
  const style = styleOf(element);
  if ((style.position !== 'fixed' && style.position !== 'absolute') || style.opacity === '0' || isPageRoot(element))
    return false;
  const box = element.getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  if (box.left > 1 || box.top > 1 || box.right < Math.min(clientWidth, innerWidth) - 20 || box.bottom < innerHeight - 1)
    return false;
  return (
    alphaOf(style.backgroundColor) > 0 || style.backdropFilter !== 'none' || style.backgroundImage.includes('gradient')
  );
}

/** @param {string} color */
export function alphaOf(color) {
  const alpha = /(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(color);
  return alpha ? Number(alpha[1]) : 1;
}

/** @param {number} x @param {number} y */
function stackAt(x, y) {
  const root = elementAt(x, y)?.getRootNode();
  return (root instanceof ShadowRoot ? root : document).elementsFromPoint(x, y);
}

/** An app's own full-window shell has nothing behind it. @param {Element} backdrop */
function hidesContent(backdrop) {
  for (let level = /** @type {Element | null} */ (backdrop); level && !isPageRoot(level); level = parentOf(level)) {
    const parent = parentOf(level);
    for (const other of parent ? childrenOf(parent) : []) {
      if (other === level || !(other instanceof Element) || !other.checkVisibility() || isAbove(other, backdrop))
        continue;
      if (other.matches(CONTROL_SELECTOR) || other.querySelector(CONTROL_SELECTOR) || other.textContent?.trim())
        return true;
    }
  }
  return false;
}

/** @param {Element} element @param {Element} cover */
function isAbove(element, cover) {
  const box = element.getBoundingClientRect();
  if (!box.width || !box.height) return false;
  const [x, y] = [
    (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2,
    (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2,
  ];
  const stack = stackAt(x, y);
  // A popup's own box may let the pointer through to its content.
  const isOwn = (/** @type {Element} */ each) =>
    each === element || (styleOf(element).pointerEvents === 'none' && within(element, each));
  const [own, covering] = [stack.findIndex(isOwn), stack.indexOf(cover)];
  return own >= 0 && (covering < 0 ? within(element, stack[0]) : own < covering);
}

/** The outermost parts of the page that are drawn over a cover and are not inside it. @param {Element} cover */
function layersAbove(cover) {
  const candidates = new Set([...floatingElements(null), ...queryAll(':popover-open')]);
  for (const top of surfaceElements(null)) {
    for (let step = /** @type {Element | null} */ (top); step && !within(step, cover); step = parentOf(step)) {
      if (styleOf(step).position !== 'static') candidates.add(step);
    }
  }
  const above = [...candidates].filter(
    (element) => !within(cover, element) && !within(element, cover) && isAbove(element, cover),
  );
  return above.filter((element) => !above.some((other) => other !== element && within(other, element)));
}

/** @param {Element} root */
function holdsControls(root) {
  if (isFrame(root) || root.matches(CONTROL_SELECTOR)) return true;
  const inside = [...root.querySelectorAll('*')].slice(0, 3000);
  return inside.some((each) => each.checkVisibility() && (isFrame(each) || each.shadowRoot || isOperable(each)));
}

/** @returns {Modal | null} */
function modalOnBackdrop() {
  if (innerHeight < 50) return null;
  const backdrop = stackAt(2, innerHeight - 3).find(isBackdrop);
  if (!backdrop || !hidesContent(backdrop)) return null;
  const roots = [backdrop, ...layersAbove(backdrop)];
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const usable = roots.filter(holdsControls);
  const dialog = usable.find((root) => within(root, middle)) ?? usable[0];
  // A picture behind the whole page looks the same, but then the page itself is on top of it.
  const pageOnTop = surfaceElements(null).some((top) => !isPageRoot(top) && !roots.some((root) => within(root, top)));
  const opaque = alphaOf(styleOf(backdrop).backgroundColor) === 1 && styleOf(backdrop).opacity === '1';
  if (!dialog || pageOnTop || (opaque && dialog !== backdrop)) return null;
  return { dialog, backdrop, roots: [dialog, ...roots.filter((root) => root !== dialog)] };
}

/** @returns {Modal | null} */
function modalByRole() {
  const open = queryStatic('dialog, [aria-modal=true]').filter(
    (each) =>
      each.matches(':modal, [aria-modal=true]') &&
      isVisible(each) &&
      each.ariaHidden !== 'true' &&
      (each.localName === 'dialog' || holdsControls(each)),
  );
  const onTop = open.filter((each) => {
    const box = each.getBoundingClientRect();
    const hit = elementAt(box.left + box.width / 2, Math.min(box.top + box.height / 2, innerHeight - 1));
    return closest(hit, (ancestor) => open.includes(ancestor)) === each;
  });
  const dialog = onTop.at(-1) ?? open.findLast((each) => each.matches(':modal'));
  if (!dialog) return null;
  const extras = layersAbove(dialog).filter((layer) => isDrawn(layer) && !isBackdrop(layer));
  return { dialog, backdrop: null, roots: [dialog, ...extras] };
}

const currentModal = memoized(() => modalByRole() ?? modalOnBackdrop());

/** @returns {Modal | null} */
export function findModal() {
  return currentModal(null);
}

/** The modal that keeps a person from an element, if there is one. @param {Element} element */
export function modalOver(element) {
  const modal = findModal();
  if (!modal || modal.roots.some((root) => within(root, element) || within(element, root))) return null;
  // A field's calendar may call itself modal, though the field goes on taking keys.
  if (element.localName === 'input' && referencedBy(element, 'aria-controls').includes(modal.dialog)) return null;
  // A menu that opened above the modal, too small or too deep to have been noticed, is within reach.
  const layer = closest(element, (ancestor) => /fixed|absolute/.test(styleOf(ancestor).position));
  const listed = closest(element, (ancestor) => /^(listbox|menu|tooltip)$/.test(ancestor.getAttribute('role') ?? ''));
  const isDimmed = modal.backdrop || listed || stackAt(2, innerHeight - 3).some(isBackdrop);
  return layer && isDimmed && isAbove(layer, modal.backdrop ?? modal.dialog) ? null : modal;
}
