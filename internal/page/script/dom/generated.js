// Text that a style puts before or after an element's own.

import { memoized } from './memo.js';
import { allRoots, scanForRoots } from './watch.js';

/** Asking for a pseudo-element's style is slow. After this many in one call, reading the rules costs less. */
const ASKED_WITHOUT_RULES = 2000;
const PSEUDO = /::(before|after)/g;

const asked = memoized(() => ({ count: 0 }));

/**
 * It throws where a sheet cannot be read, or a selector means nothing by itself.
 * @param {any} holder
 * @returns {string[]}
 */
function generatingSelectors(holder) {
  return [...(holder?.cssRules ?? [])].flatMap((rule) => {
    const selector = rule.selectorText?.replace(PSEUDO, ':is(*)');
    if (selector === rule.selectorText) return generatingSelectors(rule.styleSheet ?? rule);
    if (/&|:scope|^[>+~]|, [>+~]/.test(selector)) throw new Error('the selector is relative to another');
    return rule.style.content || rule.cssRules?.length ? [selector] : [];
  });
}

/** Matches at least the elements that have generated content. */
const generatingSelector = memoized(() => {
  scanForRoots();
  try {
    const selector = [
      ':not(*)',
      ...[...document.styleSheets, ...document.adoptedStyleSheets].flatMap(generatingSelectors),
    ].join();
    document.documentElement.matches(selector);
    return allRoots().length === 1 && selector.length < 2000 ? selector : '*';
  } catch {
    return '*';
  }
});

/** @param {Element} element @param {string} pseudo */
export function generatedText(element, pseudo) {
  if (++asked(null).count > ASKED_WITHOUT_RULES && !element.matches(generatingSelector(null))) return '';
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  /** @type {string[]} */
  const parts = content.replace(/url\("(?:[^"\\]|\\.)*"\)/g, '').match(/"(?:[^"\\]|\\.)*"|\//g) ?? [];
  // What follows a slash is the alternative text.
  const text = parts
    .slice(parts.indexOf('/') + 1)
    .map((part) => part.slice(1, -1))
    .join('')
    .replace(/\\[0-9a-f]{1,6} ?/g, ' ')
    .replace(/\\(.)/g, '$1');
  return style.display === 'inline' || !text ? text : ` ${text} `;
}
