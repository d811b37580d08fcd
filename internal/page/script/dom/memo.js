// Caches that last while the page cannot change: from the start of a call until it yields.

/** @type {Map<unknown, unknown>[]} */
const caches = [];

/**
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function memoized(compute) {
  /** @type {Map<K, V>} */
  const cache = new Map();
  caches.push(cache);
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) cache.set(key, value = compute(key));
    return value;
  };
}

export function forgetMemos() {
  for (const cache of caches) cache.clear();
}

/** These are live, so they never go out of date. @type {WeakMap<Element, CSSStyleDeclaration>} */
const styles = new WeakMap();

/** @param {Element} element */
export function styleOf(element) {
  let style = styles.get(element);
  if (!style) styles.set(element, style = getComputedStyle(element));
  return style;
}
