// What a ref stands for, and the evidence on which it stands for something else.
import { within } from '../dom/dom.js';
import { memoized } from '../dom/memo.js';
import { LANDMARK_ROLES } from '../dom/vocabulary.js';
import { titleOf } from '../tree/describe.js';
import { nearText } from '../tree/hints.js';
import { isSameButLater } from './clock.js';
import { isOtherRecord, keyOf, phrasesOfRow } from './keys.js';
import { currentRoute, dialogTitle, headingAbove } from './places.js';
import { contentOf, inList, loneCardAround, rowAround, rowAt } from './rows.js';

/**
 * @typedef {object} Identity
 * @property {string} role
 * @property {string} name
 * @property {string} near the label beside a field that has no name and no row
 * @property {string} address where a link leads
 * @property {(import('./keys.js').RowInList & {kind: import('./rows.js').Row['kind']}) | null} row
 * @property {string[]} [key] worked out when it is first needed
 * @property {string} dialog
 * @property {string} route
 * @property {string} heading
 * @property {number} time
 */

/** @param {Element} element @param {import('./rows.js').Row | null} row @returns {Identity} */
function identifyIn(element, row) {
  const { role, name: title } = titleOf(element);
  // A row goes by its key, and not by all of its text.
  const name = role === 'row' ? '' : title;
  const href = role === 'link' ? (element.getAttribute('href') ?? '') : '';
  return {
    role,
    name,
    near: name || row ? '' : nearText(element),
    address: /^(#?$|javascript:)/.test(href) ? '' : href,
    row: row && { ...inList(row), kind: row.kind },
    dialog: dialogTitle(element),
    route: currentRoute(null),
    heading: headingAbove(row?.kind === 'listed' ? row.element : element),
    time: performance.now(),
  };
}

export const identify = memoized((/** @type {Element} */ element) => {
  const { role } = titleOf(element);
  if (role === 'row') return identifyIn(element, rowAt(element, element, 'listed'));
  return identifyIn(element, LANDMARK_ROLES.has(role) ? null : (rowAround(element) ?? loneCardAround(element)));
});

/** The element of a row's text, if it is still on the page. @param {import('./keys.js').RowText | undefined} text */
export function elementOfRow(text) {
  const element = /** @type {import('./rows.js').Content | undefined} */ (text)?.element.deref();
  return element?.isConnected ? element : null;
}

/**
 * Reads an element in the row that it was shown in, since twins that come and go must not move it to another.
 * @param {Element} element @param {Identity} was
 */
export function identifyAgain(element, { row }) {
  const box = row?.kind === 'flat' ? null : elementOfRow(row?.text);
  return row && box && within(box, element) ? identifyIn(element, rowAt(box, element, row.kind)) : identify(element);
}

/** The control's own name is judged apart, so it is left out. @param {Identity} identity */
export function keyOfIdentity(identity) {
  const { row, name } = identity;
  if (!row) return [];
  const own = phrasesOfRow({ parts: [name], values: [] });
  // Without rows to tell it from, a flat one needs all its text.
  if (identity.key) return identity.key;
  const all = row.kind === 'flat' ? phrasesOfRow(row.text) : keyOf(row.text, row.others, Boolean(row.firstNumber));
  const key = all.filter((phrase) => !own.includes(phrase));
  // A button says nothing of a lone row of fields.
  const isOfFields = !key.length && !row.others.length && identity.role === 'button';
  return (identity.key = isOfFields ? row.text.values.filter(Boolean).slice(0, 1) : key);
}

/** @param {Identity} was @param {Identity} now @returns {(was: string, is: string) => boolean} */
function laterBetween(was, now) {
  const passed = { seconds: (now.time - was.time) / 1000, language: document.documentElement.lang };
  return (before, after) => isSameButLater(before, after, passed);
}

/** @param {Identity} was @param {Identity} now */
export function hasSameName(was, now) {
  if (was.role !== now.role) return false;
  const letters = (/** @type {string} */ name) => name.replace(/\P{L}/gu, '');
  return (
    laterBetween(was, now)(was.name, now.name) ||
    (was.address !== '' && was.address === now.address && letters(was.name) === letters(now.name))
  );
}

/** @param {Identity} was @param {Identity} now @param {string[]} [key] */
export function hasSameRecord(was, now, key) {
  if (!was.row) return true;
  if (!now.row) return false;
  /** @param {import('./keys.js').RowText} former */
  const present = (former) => {
    const element = elementOfRow(former);
    return element && contentOf(element);
  };
  return !isOtherRecord(was.row, now.row, key ?? keyOfIdentity(was), { present, isLater: laterBetween(was, now) });
}

/** @param {Identity} was @param {Identity} now */
export function hasSamePlace(was, now) {
  if (!laterBetween(was, now)(was.dialog, now.dialog)) return false;
  return was.row?.kind === 'listed' || was.route === now.route || was.heading === now.heading;
}

/** Says why an element no longer stands for the same, or nothing. @param {Identity} was @param {Identity} now */
export function whyOther(was, now) {
  if (!hasSameName(was, now) || (was.near && now.near && was.near !== now.near)) return 'now has another name';
  if (!hasSameRecord(was, now)) return 'is now in a row with other text';
  return hasSamePlace(was, now) ? '' : 'is now part of another view';
}
