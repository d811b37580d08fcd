// Narrows the matches of a query to a position, to the inside of another element, or to what lies beside a text.
import { parentOf, within } from '../dom/dom.js';
import { Refusal } from '../dom/refusal.js';
import { faceOf, isPageRoot } from '../dom/visibility.js';
import { roleOf } from '../tree/roles.js';
import { anyMatches } from './kinds.js';
import { findTargets, matchesOf as plainMatches } from './query.js';
import { LISTS, TABLES } from './tables.js';

/** @typedef {import('./query.js').Match} Match */
/** @typedef {import('./query.js').Query} Query */
/** @typedef {import('./query.js').Search} Search */

/** The drawn matches that fit best, in the order of the document. @param {Match[]} matches @param {Search} search */
function bestOf(matches, { inScope }) {
  const drawn = matches.filter(({ element, unseen }) => !unseen && inScope(element) && faceOf(element));
  const least = drawn.reduce((best, { fit }) => Math.min(best, fit), Infinity);
  return drawn.filter(({ fit }) => fit === least).sort((a, b) =>
    a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
}

/** @param {string} reason @param {Element[]} offers */
function ambiguous(reason, offers) {
  return new Refusal('ambiguous', reason, { final: true, offers: offers.slice(0, 8), hint: 'say which, by its name' });
}

/**
 * The matches in the smallest box around a text that has any on the text's line, or right under it.
 * @param {Element} anchor @param {Match[]} matches
 */
function beside(anchor, matches) {
  const MOST_BELOW = 24;
  const at = anchor.getBoundingClientRect();
  const near = matches.filter(({ element }) => {
    const box = faceOf(element)?.getBoundingClientRect();
    return box && box.bottom > at.top && box.top < at.bottom + MOST_BELOW;
  });
  const isLevel = (/** @type {Match} */ { element }) => (faceOf(element)?.getBoundingClientRect().top ?? 0) < at.bottom;
  for (let box = /** @type {Element | null} */ (anchor); box; box = parentOf(box)) {
    const holder = box;
    const inside = near.filter(({ element }) => within(holder, element));
    // What lies under the text belongs to it only in a box of their own. Elsewhere it is the next line's.
    const isOwnBox = matches.filter(({ element }) => within(holder, element)).length === 1 && !isPageRoot(box) &&
      box === parentOf(anchor);
    if (inside.some(isLevel) || (inside.length && isOwnBox)) return isOwnBox ? inside : inside.filter(isLevel);
    if (isPageRoot(box) || /^(row|listitem|group)$/.test(roleOf(box))) break;
  }
  return [];
}

/**
 * @param {Query} query @param {Search} search
 * @returns {Match[]}
 */
function narrowed({ outer, position, ...query }, search) {
  let [inner, matches] = [search, /** @type {Match[] | null} */ (null)];
  if (outer) {
    const isBeside = outer.kind === 'beside';
    const whole = { ...search, acts: false, seen: false };
    const holders = bestOf(matchesOf(isBeside ? { ...outer, kind: 'text' } : outer, whole), search)
      .map(({ element }) => element);
    if (isBeside) {
      const all = matchesOf(query, search);
      matches = [...new Set(holders.flatMap((anchor) => beside(anchor, all)))];
    } else if (holders.length > 1) {
      throw ambiguous(`${holders.length} elements match ${JSON.stringify(outer.text)}`, holders);
    } else inner = { ...search, inScope: (element) => holders.some((holder) => within(holder, element)) };
  }
  matches = (matches ?? matchesOf(query, inner)).filter(({ element }) => inner.inScope(element));
  if (!position) return matches;
  const best = bestOf(matches, inner);
  const lists = new Set(best.flatMap(({ element }) => element.closest(`${TABLES}, ${LISTS}`) ?? []));
  if (query.kind === 'any' && /^(row|item)$/.test(query.text) && lists.size > 1)
    throw ambiguous(`${lists.size} tables or lists have such a ${query.text}`, [...lists]);
  const chosen = best.at(position > 0 ? position - 1 : -1);
  return chosen ? [chosen] : [];
}

/** @type {typeof plainMatches} */
function matchesOf(query, search) {
  if (query.kind === 'beside')
    throw new Refusal('usage', 'names no element', { final: true, hint: 'write it as: beside=Email >> any=button' });
  if (query.outer || query.position) return narrowed(query, search);
  return query.kind === 'any' ? anyMatches(query.text) : plainMatches(query, search);
}

/** This is findTargets for the queries that the core leaves out. @param {Parameters<typeof findTargets>[0]} args */
export function findNarrowed(args) {
  return findTargets(args, matchesOf);
}
