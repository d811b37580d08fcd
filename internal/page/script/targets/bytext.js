// Finds the innermost elements that hold a text.

import { isOperable } from '../tree/clickable.js';
import { childrenOf, closest, collapse, elementsIn, parentOf } from '../dom/dom.js';
import { findWords, fold } from '../dom/matching.js';
import { styleOf } from '../dom/memo.js';
import { nameOf } from '../tree/names.js';
import { roleOf } from '../tree/roles.js';
import { phrasesOf, visibleText } from '../dom/text.js';
import { allRoots, queryAll } from '../dom/watch.js';
import { UNRENDERED_TAGS } from '../dom/vocabulary.js';

/** @typedef {import('./query.js').Match} Match */

/** Past this many elements, reading the whole page at each poll of a check would be felt. */
const READ_WHOLE = 3000;
const MOST_OWN_PARTS = 50;

/** @param {string | null} text */
const bare = (text) => fold(text ?? '').replace(/\s+/g, '');

/** Goes by the markup alone, which is fast. @param {string} wanted */
function holdersOf(wanted) {
  const needle = bare(wanted);
  /** @type {Element[]} */
  const holders = [];
  /** @type {(Element | Document | ShadowRoot)[]} */
  const stack = allRoots().reverse();
  for (let holder; (holder = stack.pop());) {
    const inner = elementsIn(holder).filter(
      (child) => !UNRENDERED_TAGS.has(child.localName) && bare(child.textContent).includes(needle),
    );
    const element = holder instanceof ShadowRoot ? holder.host : holder;
    const direct = [...holder.childNodes].some((child) => child instanceof Text && bare(child.data).includes(needle));
    if (
      element instanceof Element &&
      (direct || (!inner.length && holder === element)) &&
      element.localName !== 'textarea'
    )
      holders.push(element);
    for (let i = inner.length - 1; i >= 0; i--) stack.push(inner[i]);
  }
  return holders;
}

/** @param {Element} element */
function ownTexts(element) {
  return [...childrenOf(element)]
    .flatMap((child) => (child instanceof Text ? child.data : []))
    .slice(0, MOST_OWN_PARTS);
}

/**
 * The element whose text a reader takes together with this one's, as in "<mark>Green Tea</mark> Deluxe".
 * @param {Element} element @param {RegExp} runsOn what the text beside it must hold
 */
function runAround(element, runsOn) {
  for (
    let parent;
    styleOf(element).display === 'inline' && !isOperable(element) && (parent = parentOf(element));
    element = parent
  ) {
    if (parent.childNodes.length > 1 && !ownTexts(parent).some((text) => runsOn.test(text))) break;
  }
  return element;
}

/**
 * Rates by what is shown, or else by the markup, and then marks the match as unseen.
 * @param {string} wanted @param {(text: string) => number} fit @param {number} noFit
 * @param {(element: Element) => number} rateShown
 * @returns {Match[]}
 */
function rateHolders(wanted, fit, noFit, rateShown) {
  const buttons = queryAll('input:is([type=submit], [type=button], [type=reset])').map((element) => ({
    element,
    fit: fit(nameOf(element)),
  }));
  const holders = holdersOf(wanted).map((element) => {
    const isShown = bare(visibleText(element)).includes(bare(wanted));
    return isShown
      ? { element, fit: rateShown(element) }
      : { element, fit: fit(element.textContent ?? ''), unseen: true };
  });
  return [...holders, ...buttons].filter((match) => match.fit < noFit);
}

/** The elements that hold a text. @param {string} wanted @param {(text: string) => number} fit @param {number} noFit */
export function textMatches(wanted, fit, noFit) {
  return rateHolders(wanted, fit, noFit, (element) => {
    // The 7 of "1<b>7</b>" is no number of its own.
    if (!findWords(visibleText(runAround(element, /\S/)), wanted)) return noFit;
    const parts = [...ownTexts(element).map(collapse), ...phrasesOf(element, true).slice(0, MOST_OWN_PARTS)];
    return Math.min(fit(visibleText(element)), ...parts.map((part) => Math.max(fit(part), 1)));
  });
}

/**
 * Like textMatches, but the text is rated with the words that run on from it.
 * @param {string} wanted
 * @param {(text: string) => number} fit
 * @param {number} noFit
 */
export function captionMatches(wanted, fit, noFit) {
  /** @param {Element} element @param {boolean} withParts */
  const rate = (element, withParts) =>
    phrasesOf(element, withParts).reduce(
      (best, phrase) => Math.min(best, Math.max(fit(phrase), 1)),
      fit(visibleText(element)),
    );
  return rateHolders(wanted, fit, noFit, (element) => {
    const button = closest(element, (ancestor) => roleOf(ancestor) === 'button');
    return Math.max(rate(element, true), button ? rate(button, false) : rate(runAround(element, /\p{L}/u), true));
  });
}

/**
 * Finds a text that is shown though no element's markup has it in one piece: it runs around something hidden or
 * through a slot, or a style has generated it.
 * @param {string} wanted
 */
export function shownAcrossElements(wanted) {
  if (document.all[READ_WHOLE]) {
    const markup = allRoots()
      .map((root) => bare((root instanceof Document ? root.documentElement : root).textContent))
      .join();
    if (!wanted.split(' ').every((word) => markup.includes(bare(word)))) return null;
  }
  /** @param {Node | null} node @returns {node is Element} */
  const shows = (node) => node instanceof Element && findWords(visibleText(node), wanted) !== null;
  /** @type {Element | null} */
  let holder = shows(document.documentElement) ? document.documentElement : null;
  for (let inner; holder && (inner = [...childrenOf(holder)].find(shows));) holder = inner;
  return holder;
}
