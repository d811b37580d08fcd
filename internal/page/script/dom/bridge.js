// The isolated world's end of the channel to hook.js.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Element>} */
const listening = new WeakSet();
let hookAnswer = '';

/** @param {(root: ShadowRoot) => void} onRoot */
export function connectHook(onRoot) {
  /** @param {Event} event */
  const carried = (event) => /** @type {FocusEvent} */ (event).relatedTarget;
  performance.addEventListener('reins:root', (event) => {
    const root = carried(event);
    if (root instanceof ShadowRoot) onRoot(root);
  });
  performance.addEventListener('reins:listener', (event) => {
    const element = carried(event);
    if (element instanceof Element) listening.add(element);
  });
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
  return listening.has(element) || element.hasAttribute('onclick') || element.hasAttribute('onmousedown') ||
    element.hasAttribute('ondblclick') || element.hasAttribute('ondrop');
}

/** @param {'begin' | 'end' | 'ask'} what */
export function tellHook(what) {
  performance.dispatchEvent(new Event(`reins:${what}`));
}

/** Tells what the action started that has not ended, and whether the page reacts to layout. */
export function askHook() {
  hookAnswer = '';
  tellHook('ask');
  const [watchesLayout, ...busy] = hookAnswer.slice(0, 10000).split('\n');
  return { watchesLayout: watchesLayout === 'true', busy };
}

/**
 * Reports to the daemon unasked, for facts that must outlive this document.
 * @param {string} text
 */
export function sendNote(text) {
  /** @type {any} */ (globalThis).reinsNote?.(text);
}
