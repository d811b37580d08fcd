// Copies a document as markup, from which a failed test's timeline is drawn later.
import { isPassword } from '../dom/watch.js';

/** Copying a larger page at every step would slow the tests that pass. */
const MOST_ELEMENTS = 12000;

/** @returns {{url: string, html: string, x: number, y: number} | null} */
export function copyDocument() {
  if (document.all[MOST_ELEMENTS] || !document.body) return null;
  // A document without a window loads no images and runs no constructors.
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  const LIVE = 'input, textarea, option, style, dialog';
  const twins = copy.querySelectorAll(LIVE);
  const rulesOf = (/** @type {CSSStyleSheet} */ sheet) => [...sheet.cssRules].map((rule) => rule.cssText).join('');
  document.querySelectorAll(LIVE).forEach((live, at) => {
    const twin = twins[at];
    if (live instanceof HTMLInputElement) {
      twin.toggleAttribute('checked', live.checked);
      twin.setAttribute('value', isPassword(live) ? live.value && '••••••••' : live.value);
    } else if (live instanceof HTMLTextAreaElement) twin.textContent = live.value;
    else if (live instanceof HTMLOptionElement) twin.toggleAttribute('selected', live.selected);
    // Libraries insert their rules without writing them into the element.
    else if (live instanceof HTMLStyleElement && live.sheet && !live.textContent) twin.textContent =
      rulesOf(live.sheet);
    else if (live.matches(':modal')) twin.setAttribute('style',
      `${live.getAttribute('style') ?? ''};position:fixed;inset:0;z-index:99999`);
  });
  for (const each of copy.querySelectorAll('script, noscript, meta[http-equiv], meta[charset]')) each.remove();
  const doctype = document.compatMode === 'CSS1Compat' ? '<!doctype html>' : '';
  return { url: location.href, html: doctype + copy.outerHTML, x: Math.round(scrollX), y: Math.round(scrollY) };
}
