// Some panes hide their overflow and still scroll: by their own wheel listener, or once the pointer is over them.
import { hasWheelHandler } from './bridge.js';
import { styleOf } from './memo.js';

/** Less than a line is a shadow or a rounding. */
const LEAST_HIDDEN = 16;
const LEAST_HEIGHT = 40;

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const knownSheets = new WeakMap();

/** @param {any} holder @returns {string[]} */
function hoverSelectors(holder) {
  return [...(holder.cssRules ?? [])].flatMap((rule) => {
    if (!rule.selectorText) return hoverSelectors(rule);
    const scrolls = rule.selectorText.includes(':hover') && /auto|scroll/.test(rule.style.overflowY);
    return scrolls ? [rule.selectorText.replaceAll(':hover', ':is(*)')] : [];
  });
}

/** @param {Element} element */
function scrollsOnHover(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  return [...(root.styleSheets ?? []), ...(root.adoptedStyleSheets ?? [])].some((sheet) => {
    try {
      let known = knownSheets.get(sheet);
      const count = sheet.cssRules.length;
      if (known?.count !== count) knownSheets.set(sheet, (known = { count, selectors: hoverSelectors(sheet) }));
      return known.selectors.some((selector) => element.matches(selector));
    } catch {
      return false; // A sheet of another site cannot be read.
    }
  });
}

/** An element's overflow-y as a person meets it. @param {Element} element */
export function overflowDown(element) {
  const { overflowY } = styleOf(element);
  if (overflowY !== 'hidden' || element.clientHeight < LEAST_HEIGHT) return overflowY;
  const hidesMore = element.scrollHeight - element.clientHeight >= LEAST_HIDDEN;
  return hidesMore && (hasWheelHandler(element) || scrollsOnHover(element)) ? 'auto' : overflowY;
}
