// Finds the elements that a target names, through all shadow roots of this document.

import { captionMatches, shownAcrossElements, textMatches } from './bytext.js';
import { isClickable, isOperable } from '../tree/clickable.js';
import { checkedState, titleOf } from '../tree/describe.js';
import { closest, collapse, elementsIn, within } from '../dom/dom.js';
import { looseLabel, nearText } from '../tree/hints.js';
import { addsRemark, findWords, fold, isDecorated } from '../dom/matching.js';
import { modalOver } from '../dom/modal.js';
import { isCalledInMarkup, linksLike, namedMatches, nearNames, openDialogs, submitMatches } from './named.js';
import { piecesOf } from '../tree/grid.js';
import { titleOfDialog } from '../refs/places.js';
import { labelsOf, nameOf, ownText } from '../tree/names.js';
import { CAPTIONED } from '../tree/prune.js';
import { faceOf, isInert, isVisible, scopeOf } from '../dom/visibility.js';
import { elementOf, adoptRecreated, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { CONTROL_SELECTOR, isControl, isKnownRole, roleOf } from '../tree/roles.js';
import { Walk } from '../tree/walk.js';
import { queryAll, scanForRoots } from '../dom/watch.js';
import { FIELD_ROLES } from '../dom/vocabulary.js';

/**
 * @typedef {object} Query
 * @property {'css' | 'xpath' | 'text' | 'label' | 'placeholder' | 'testid' | 'role' | 'named' | 'submit' | 'any' |
 *   'beside'} kind
 * @property {string} text
 * @property {string} [role]
 * @property {boolean} [exact]
 * @property {number} [position] counts from 1, and -1 is the last
 * @property {Query} [outer] what it lies in or beside
 */

/**
 * @typedef {object} Match
 * @property {Element} element
 * @property {number} fit a lower one is better
 * @property {boolean} [unseen] the text that matched is not shown, though the element may be
 */

/**
 * @typedef {object} Search
 * @property {(element: Element) => boolean} inScope
 * @property {boolean} seen it is for a check of what is visible
 * @property {boolean} [acts] it is for the target of an action
 */

const EXACT = 0;
const ANY_CASE = 1;
const PARTIAL = 2;
const NO_FIT = 3;
/** Added to the fit, so that what a person can reach beats what is covered, and that what is hidden. */
const COVERED = 10;
const HIDDEN = 20;
const MAX_LISTED = 8;
const MAX_EXAMINED = 100;

/** @param {string} text @param {string} wanted @param {boolean} allowPartial */
export function fitOf(text, wanted, allowPartial) {
  const name = collapse(text);
  if (name === wanted) return EXACT;
  // A label's colon or asterisk, and the pilcrow that a heading shows under the pointer, are no part of a name.
  if ([name, name.replace(/\s*[:*¶]+$/, '')].map(fold).includes(fold(wanted))) return ANY_CASE;
  if (wanted.endsWith('…') && wanted.length > 40 && name.startsWith(wanted.slice(0, -1))) return ANY_CASE;
  return allowPartial && findWords(text, wanted) ? PARTIAL : NO_FIT;
}

/** @param {Element[]} elements @param {(element: Element) => number} rate @returns {Match[]} */
function rated(elements, rate) {
  return elements.map((element) => ({ element, fit: rate(element) })).filter((match) => match.fit < NO_FIT);
}

/** @type {Record<string, string>} */
const TAGS_OF_ROLE = {
  link: 'a, area',
  button: 'button, input, summary',
  heading: 'h1, h2, h3, h4, h5, h6',
  textbox: 'input, textarea, [contenteditable]',
  checkbox: 'input',
  radio: 'input',
  searchbox: 'input',
  combobox: 'input, select',
  option: 'option',
};

/** @param {string} role */
function elementsWithRole(role) {
  if (role === 'clickable')
    return queryAll('body *, :host *').filter((element) => !isControl(element) && isClickable(element));
  const tags = Object.hasOwn(TAGS_OF_ROLE, role) ? `${TAGS_OF_ROLE[role]}, [role]` : '*';
  return queryAll(tags).filter((element) => roleOf(element) === role);
}

/** @param {Query} query @param {Search} search @returns {Match[]} */
export function matchesOf({ kind, text, role = '', exact }, search) {
  const wanted = collapse(text);
  /** @param {string} candidate */
  const fit = (candidate, allowPartial = !exact) => (candidate ? fitOf(candidate, wanted, allowPartial) : NO_FIT);
  /** A longer name is another control's, so it never stands in for the one to act on. @param {string} candidate */
  const nameFit = (candidate) => fit(candidate, !exact && (!search.acts || isDecorated(candidate, wanted)));
  switch (kind) {
    case 'named':
      return namedMatches(role, wanted, Boolean(exact), search);
    case 'submit':
      return submitMatches(search);
    case 'role':
      // The snapshot calls a box on a backdrop a dialog, and names a dialog by its title.
      if (role === 'dialog' && wanted) {
        const dialogs = new Set([...elementsWithRole(role), ...openDialogs().filter((each) => roleOf(each) !== 'alertdialog')]);
        return rated([...dialogs], (dialog) => fit(titleOfDialog(dialog), false));
      }
      return rated(role === 'link' ? linksLike(wanted) : elementsWithRole(role), (element) => {
        const name = titleOf(element).name || nearText(element);
        return wanted
          ? Math.min(
              fit(name, false),
              fit(captionOf(element, role, wanted), false),
              role === 'row' ? rowFit(element, wanted) : NO_FIT,
            )
          : name
            ? NO_FIT
            : EXACT;
      });
    case 'label':
      return rated(queryAll(`${CONTROL_SELECTOR}, [aria-label], [aria-labelledby]`), (element) => {
        const labelled =
          FIELD_ROLES.has(roleOf(element)) ||
          labelsOf(element).length ||
          element.matches('[aria-label], [aria-labelledby]');
        const labels = labelled
          ? [
              nameOf(element) || nearText(element),
              looseLabel(element),
              ...labelsOf(element).map((label) => ownText(label)),
            ]
          : [];
        // A checkbox's label may be a whole sentence, which people quote in part. "Select" is still not "Select all".
        const isPhrase = wanted.split(' ').length >= 3;
        const takesPart =
          FIELD_ROLES.has(roleOf(element)) &&
          (checkedState(element) === null || isPhrase || isCalledInMarkup(element, wanted));
        return Math.min(
          NO_FIT,
          ...labels.map((label) => (takesPart || addsRemark(label, wanted) ? fit(label) : nameFit(label))),
        );
      });
    case 'placeholder':
      return rated(queryAll('[placeholder], [aria-placeholder]'), (element) =>
        fit(collapse(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '')),
      );
    case 'testid':
      return rated(
        queryAll(['data-testid', 'data-test-id', 'data-test'].map((name) => `[${name}="${CSS.escape(text)}"]`).join()),
        () => EXACT,
      );
    case 'text':
      return search.acts
        ? pressableByText(wanted, fit, nameFit)
        : shownText(wanted, fit, search.seen && !exact, search);
    default:
      return rated(kind === 'xpath' ? byXPath(text) : bySelector(text), () => EXACT);
  }
}

/** @param {string} wanted @param {(text: string) => number} fit @param {(text: string) => number} nameFit */
function pressableByText(wanted, fit, nameFit) {
  const named = new Set(captionMatches(wanted, nameFit, NO_FIT).map((match) => match.element));
  /** @param {Element} element */
  const isCaption = (element) => element.localName === 'label' || isOperable(element);
  return textMatches(wanted, fit, NO_FIT).filter(({ element }) => named.has(element) || !closest(element, isCaption));
}

/** @param {string} wanted @param {(text: string) => number} fit @param {boolean} thorough @param {Search} search */
function shownText(wanted, fit, thorough, { inScope }) {
  const matches = textMatches(wanted, fit, NO_FIT);
  const isShown = matches.some(({ element, unseen }) => !unseen && inScope(element) && isVisible(element));
  const element = thorough && !isShown && shownAcrossElements(wanted);
  return element ? [...matches.filter((match) => match.element !== element), { element, fit: PARTIAL }] : matches;
}

/**
 * The first text of a card or an alert is printed as its name.
 * @param {Element} element
 * @param {string} role
 * @param {string} wanted
 */
function captionOf(element, role, wanted) {
  if (!CAPTIONED.has(role) || !element.textContent?.toLowerCase().includes(wanted.toLowerCase().split(' ')[0]))
    return '';
  const [branch] = new Walk({ detail: {}, allowance: wanted.length + 200 }).from(element);
  return branch?.element === element ? (branch.line.name ?? '') : '';
}

/** A row is printed as its cells, and is named by any one of them. @param {Element} row @param {string} wanted */
function rowFit(row, wanted) {
  return Math.min(NO_FIT, ...elementsIn(row).map((cell) => fitOf(collapse(cell.textContent ?? ''), wanted, false)));
}

/** @param {string} selector */
function bySelector(selector) {
  try {
    const found = queryAll(selector);
    return !found.length && isKnownRole(selector) ? elementsWithRole(selector) : found;
  } catch {
    throw new Refusal('usage', 'is not a valid CSS selector', {
      final: true,
      hint: 'to match by text write text=Save, or by role and name \'button "Save"\'',
    });
  }
}

/** @param {string} path */
function byXPath(path) {
  try {
    const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
    return [...new Set(nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? []))))];
  } catch {
    throw new Refusal('usage', 'is not a valid XPath for elements', {
      final: true,
      hint: 'for example: xpath=//button[@name="save"]',
    });
  }
}

/**
 * Lists the best matches of a query.
 * @param {object} args
 * @param {Query} args.query
 * @param {number} [args.scope] the record of the element to look in
 * @param {number} [args.skip] how many matches to pass over
 * @param {boolean} [args.seen] only what `is visible` accepts counts as visible
 * @param {boolean} [args.acts]
 * @param {boolean} [args.countOnly]
 * @param {number} [args.most] how many to list, if not only the first few
 * @param {typeof matchesOf} [matcher]
 */
export function findTargets({ query, scope, skip = 0, seen = false, acts, countOnly, most }, matcher = matchesOf) {
  const outer = scope ? elementOf(scope) : null;
  /** @param {Element} element */
  const inScope = (element) => !outer || piecesOf(outer).some((piece) => within(piece, element));
  /** @param {boolean} [forAction] */
  const search = (forAction = acts) =>
    matcher(query, { inScope, seen, acts: forAction }).filter(({ element }) => inScope(element));
  scanForRoots();
  let matches = search();
  if (!matches.length) {
    scanForRoots(true);
    matches = search();
  }
  for (const match of matches) {
    // A transparent control may come back under the pointer.
    const isUnseen = match.unseen && (seen || !scopeOf(match.element)?.faded);
    if (isUnseen || !(seen ? isVisible(match.element) : faceOf(match.element))) match.fit += HIDDEN;
    else if (isInert(match.element) || modalOver(match.element)) match.fit += COVERED;
  }
  const fit = matches.reduce((least, match) => Math.min(least, match.fit), Infinity);
  const found = matches.filter((match) => match.fit === fit).map((match) => match.element);
  // Text inside a control means that control.
  const best =
    query.kind === 'text' ? [...new Set(found.map((element) => closest(element, isPressable) ?? element))] : found;
  /** The elements whose longer names hold the wanted one. @returns {Element[]} */
  const nearOnes = () => {
    if (query.kind === 'named') return nearNames(query.role ?? '', collapse(query.text), { inScope, seen });
    if (query.kind === 'role')
      return elementsWithRole(query.role ?? '').filter((each) => inScope(each) && findWords(titleOf(each).name, query.text));
    const loose = acts && /^(text|label)$/.test(query.kind) ? search(false) : [];
    return loose.map(({ element }) => closest(element, isPressable) ?? element);
  };
  const near = best.length || countOnly ? [] : nearOnes();
  adoptRecreated(countOnly ? [] : best.slice(0, MAX_EXAMINED));
  return {
    fit: best.length ? fit : 0,
    count: best.length,
    total: matches.length,
    hidden: fit >= HIDDEN,
    near: [...new Set(near)]
      .slice(0, MAX_EXAMINED)
      .filter((element) => faceOf(element))
      .slice(0, MAX_LISTED)
      .map((element) => offer(element)),
    nodes: countOnly
      ? []
      : best.slice(skip, skip + (most || MAX_LISTED)).map((element) => offer(element, !most && best.length > 1)),
  };
}

/** @param {Element} element */
export function isPressable(element) {
  return /^(button|link|option|tab|menuitem)/.test(roleOf(element)) && !/^tab[lp]/.test(roleOf(element));
}
