// Finds the elements that a target names, through all shadow roots of this document.

import { isClickable } from './clickable.js';
import { titleOf } from './describe.js';
import { closest, collapse, elementsIn, within } from './dom.js';
import { looseLabel, nearText } from './hints.js';
import { styleOf } from './memo.js';
import { modalOver } from './modal.js';
import { namedMatches, submitMatches } from './named.js';
import { labelsOf, nameOf, ownText } from './names.js';
import { CAPTIONED } from './prune.js';
import { faceOf, isInert, isVisible } from './reach.js';
import { elementOf, followRecreated, offer } from './records.js';
import { Refusal } from './refusal.js';
import { CONTROL_SELECTOR, isControl, isKnownRole, roleOf } from './roles.js';
import { Walk } from './walk.js';
import { allRoots, queryAll, scanForRoots } from './watch.js';
import { FIELD_ROLES, UNRENDERED_TAGS } from './words.js';

/**
 * @typedef {object} Query
 * @property {'css' | 'xpath' | 'text' | 'label' | 'placeholder' | 'testid' | 'role' | 'named' | 'submit'} kind
 * @property {string} text
 * @property {string} [role]
 * @property {boolean} [exact]
 */

/** @typedef {{element: Element, fit: number}} Match a lower fit is a better one */

/** @typedef {{inScope: (element: Element) => boolean, seen: boolean}} Search */

const EXACT = 0;
const ANY_CASE = 1;
const PARTIAL = 2;
const NO_FIT = 3;
/** Added to the fit, so that what a person can reach beats what is covered, and that what is hidden. */
const COVERED = 10;
const HIDDEN = 20;
const MAX_LISTED = 8;

/** @param {string} text @param {string} wanted @param {boolean} allowPartial */
export function fitOf(text, wanted, allowPartial) {
  if (text === wanted) return EXACT;
  const [lower, wantedLower] = [text.toLowerCase(), wanted.toLowerCase()];
  // A label's colon or asterisk is not part of what people call the field.
  if (lower === wantedLower || lower.replace(/\s*[:*]+$/, '') === wantedLower) return ANY_CASE;
  if (wanted.endsWith('…') && wanted.length > 40 && text.startsWith(wanted.slice(0, -1))) return ANY_CASE;
  return allowPartial && lower.includes(wantedLower) ? PARTIAL : NO_FIT;
}

/** @param {Element[]} elements @param {(element: Element) => number} rate @returns {Match[]} */
function rated(elements, rate) {
  return elements.map((element) => ({ element, fit: rate(element) })).filter((match) => match.fit < NO_FIT);
}

/** @type {Record<string, string>} */
const TAGS_OF_ROLE = {
  link: 'a, area', button: 'button, input, summary', heading: 'h1, h2, h3, h4, h5, h6', textbox: 'input, textarea, [contenteditable]',
  checkbox: 'input', radio: 'input', searchbox: 'input', combobox: 'input, select', option: 'option',
};

/** @param {string} role */
function elementsWithRole(role) {
  if (role === 'clickable') return queryAll('body *, :host *').filter((element) => !isControl(element) && isClickable(element));
  const tags = Object.hasOwn(TAGS_OF_ROLE, role) ? `${TAGS_OF_ROLE[role]}, [role]` : '*';
  return queryAll(tags).filter((element) => roleOf(element) === role);
}

/** @param {Query} query @param {Search} search @returns {Match[]} */
function matchesOf({ kind, text, role = '', exact }, search) {
  const wanted = collapse(text);
  /** @param {string} candidate */
  const fit = (candidate, allowPartial = !exact) => (candidate ? fitOf(candidate, wanted, allowPartial) : NO_FIT);
  switch (kind) {
    case 'named':
      return namedMatches(role, wanted, Boolean(exact), search);
    case 'submit':
      return submitMatches(search);
    case 'role':
      return rated(elementsWithRole(role), (element) => {
        const name = titleOf(element).name || nearText(element);
        return wanted ? Math.min(fit(name, false), fit(captionOf(element, role, wanted), false), role === 'row' ? rowFit(element, wanted) : NO_FIT) : name ? NO_FIT : EXACT;
      });
    case 'label':
      return rated(queryAll(`${CONTROL_SELECTOR}, [aria-label], [aria-labelledby]`), (element) => {
        const labelled = FIELD_ROLES.has(roleOf(element)) || labelsOf(element).length || element.matches('[aria-label], [aria-labelledby]');
        return labelled ? Math.min(fit(nameOf(element) || nearText(element)), fit(looseLabel(element)), ...labelsOf(element).map((label) => fit(ownText(label)))) : NO_FIT;
      });
    case 'placeholder':
      return rated(queryAll('[placeholder], [aria-placeholder]'), (element) =>
        fit(collapse(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '')));
    case 'testid':
      return rated(queryAll(['data-testid', 'data-test-id', 'data-test'].map((name) => `[${name}="${CSS.escape(text)}"]`).join()), () => EXACT);
    case 'text':
      return textMatches(wanted, fit);
    default:
      return rated(kind === 'xpath' ? byXPath(text) : bySelector(text), () => EXACT);
  }
}

/** The first text of a card or an alert is printed as its name. @param {Element} element @param {string} role @param {string} wanted */
function captionOf(element, role, wanted) {
  if (!CAPTIONED.has(role) || !element.textContent?.toLowerCase().includes(wanted.toLowerCase().split(' ')[0])) return '';
  const [branch] = new Walk({ detail: {}, allowance: wanted.length + 200 }).from(element);
  return branch?.element === element ? branch.line.name ?? '' : '';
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
    throw new Refusal('usage', 'is not a valid CSS selector', { final: true, hint: 'to match by text write text=Save, or by role and name \'button "Save"\'' });
  }
}

/** @param {string} path */
function byXPath(path) {
  try {
    const result = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i));
    return [...new Set(nodes.flatMap((node) => (node instanceof Element ? node : node?.parentElement ?? [])))];
  } catch {
    throw new Refusal('usage', 'is not a valid XPath for elements', { final: true, hint: 'for example: xpath=//button[@name="save"]' });
  }
}

/** The innermost elements that hold the text. @param {string} wanted @param {(text: string) => number} fit */
export function textMatches(wanted, fit) {
  /** @param {string} text */
  const bare = (text) => text.replace(/[\s\u200b]+/g, '').toLowerCase();
  const needle = bare(wanted);
  /** @type {Match[]} */
  const matches = [];
  /** @type {(Element | Document | ShadowRoot)[]} */
  const stack = allRoots().reverse();
  for (let holder; (holder = stack.pop());) {
    const inner = elementsIn(holder).filter((child) => !UNRENDERED_TAGS.has(child.localName) && bare(child.textContent ?? '').includes(needle));
    const element = holder instanceof ShadowRoot ? holder.host : holder;
    const direct = [...holder.childNodes].some((child) => child instanceof Text && bare(child.data).includes(needle));
    if (element instanceof Element && (direct || (!inner.length && holder === element)) && element.localName !== 'textarea') {
      const drawn = holder instanceof HTMLElement && holder.checkVisibility() && styleOf(holder).visibility === 'visible';
      const text = collapse(drawn ? /** @type {HTMLElement} */ (holder).innerText : holder.textContent ?? '');
      const own = [...holder.childNodes].flatMap((child) => (child instanceof Text && !drawn === !text ? collapse(child.data) : []));
      matches.push({ element, fit: Math.min(fit(text), ...own.slice(0, 50).map((part) => Math.max(fit(part), ANY_CASE))) });
    }
    for (let i = inner.length - 1; i >= 0; i--) stack.push(inner[i]);
  }
  const buttons = rated(queryAll('input:is([type=submit], [type=button], [type=reset])'), (button) => fit(nameOf(button)));
  return [...matches.filter((match) => match.fit < NO_FIT), ...buttons];
}

/**
 * Lists the best matches of a query.
 * @param {object} args
 * @param {Query} args.query
 * @param {number} [args.scope] the record of the element to look in
 * @param {number} [args.skip] how many matches to pass over
 * @param {boolean} [args.seen] only what `is visible` accepts counts as visible
 * @param {boolean} [args.countOnly]
 * @param {number} [args.most] how many to list, if not only the first few
 */
export function findTargets({ query, scope, skip = 0, seen, countOnly, most }) {
  const outer = scope ? elementOf(scope) : null;
  /** @param {Element} element */
  const inScope = (element) => !outer || within(outer, element);
  const search = () => matchesOf(query, { inScope, seen: Boolean(seen) }).filter(({ element }) => inScope(element));
  scanForRoots();
  let matches = search();
  if (!matches.length) {
    scanForRoots(true);
    matches = search();
  }
  for (const match of matches) {
    if (!(seen ? isVisible(match.element) : faceOf(match.element))) match.fit += HIDDEN;
    else if (isInert(match.element) || modalOver(match.element)) match.fit += COVERED;
  }
  const fit = matches.reduce((least, match) => Math.min(least, match.fit), Infinity);
  const found = matches.filter((match) => match.fit === fit).map((match) => match.element);
  // Text inside a control means that control.
  const best = query.kind === 'text' ? [...new Set(found.map((element) => closest(element, isPressable) ?? element))] : found;
  followRecreated();
  return {
    fit: best.length ? fit : 0,
    count: best.length,
    total: matches.length,
    hidden: fit >= HIDDEN,
    nodes: countOnly ? [] : best.slice(skip, skip + (most || MAX_LISTED)).map((element) => offer(element, !most && best.length > 1)),
  };
}

/** @param {Element} element */
export function isPressable(element) {
  return /^(button|link|option|tab|menuitem)/.test(roleOf(element)) && !/^tab[lp]/.test(roleOf(element));
}
