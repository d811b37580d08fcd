// The isolated world's end of the channel to the hook.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** The elements that listen for each kind of input. @type {Record<'press' | 'hover' | 'wheel', WeakSet<Element>>} */
const listening = { press: new WeakSet(), hover: new WeakSet(), wheel: new WeakSet() };
let hookAnswer = '';

/** @param {(root: ShadowRoot) => void} onRoot */
export function connectHook(onRoot) {
  /** @param {Event} event */
  const carried = (event) => /** @type {FocusEvent} */ (event).relatedTarget;
  performance.addEventListener('reins:root', (event) => {
    const root = carried(event);
    if (root instanceof ShadowRoot) onRoot(root);
  });
  for (const [kind, elements] of Object.entries(listening)) {
    performance.addEventListener(`reins:${kind}`, (event) => {
      const element = carried(event);
      if (element instanceof Element) elements.add(element);
    });
  }
  performance.addEventListener('reins:answer', (event) => {
    hookAnswer = String(/** @type {CustomEvent} */ (event).detail);
  });
}

/** @param {ShadowRoot} root */
export function rememberRoot(root) {
  if (root.mode === 'closed') closedRoots.set(root.host, root);
}

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/** @param {Element} element */
export function hasPointerHandler(element) {
  return listening.press.has(element) || element.hasAttribute('onclick') || element.hasAttribute('onmousedown') ||
    element.hasAttribute('ondblclick') || element.hasAttribute('ondrop');
}

/** @param {Element} element */
export function hasHoverHandler(element) {
  return listening.hover.has(element) || element.hasAttribute('onmouseenter') || element.hasAttribute('onmouseover');
}

/** @param {Element} element */
export function hasWheelHandler(element) {
  return listening.wheel.has(element) || element.hasAttribute('onwheel');
}

/** @param {'begin' | 'end' | 'ask' | 'skip'} what @param {number} [amount] */
export function tellHook(what, amount) {
  performance.dispatchEvent(new CustomEvent(`reins:${what}`, { detail: String(amount) }));
}

/**
 * @typedef {object} PageWork
 * @property {string[]} busy what the action started that has not ended
 * @property {boolean} onlyTime that is nothing but timers and animation frames
 * @property {boolean} watchesLayout
 * @property {boolean} hearsMessages from a socket or a worker
 * @property {number} idleFor the milliseconds until any of its callbacks is due
 * @property {number} nextTimer the same for its timers
 * @property {number} lead how far its date is ahead
 */

/** @returns {PageWork} */
export function askHook() {
  hookAnswer = '';
  tellHook('ask');
  const [facts, ...busy] = hookAnswer.slice(0, 10000).split('\n');
  const [layout, messages, idleFor = 0, nextTimer = 0, lead = 0, others] = facts.split(' ').map(Number);
  return { busy, onlyTime: others === 0, watchesLayout: layout === 1, hearsMessages: messages === 1, idleFor, nextTimer,
    lead };
}

/**
 * Reports to the daemon unasked, for facts that must outlive this document.
 * @param {string} text
 */
export function sendNote(text) {
  /** @type {any} */ (globalThis).reinsNote?.(text);
}
