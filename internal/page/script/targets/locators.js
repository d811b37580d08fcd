// Proposes words for an element, for a recording. The resolver then says which of them mean only it.

import { isOperable } from '../tree/clickable.js';
import { LARGE_PAGE } from '../dom/vocabulary.js';
import { closest, collapse, focusedElement, isHuge, parentOf } from '../dom/dom.js';
import { fieldOf } from '../input/fields.js';
import { controlsCalled, namesOf, openDialogs } from './named.js';
import { nameOf, ownText } from '../tree/names.js';
import { isPressable } from './query.js';
import { isPageRoot } from '../dom/visibility.js';
import { elementOf, recordOf } from '../refs/records.js';
import { roleOf } from '../tree/roles.js';
import { rowAround } from '../refs/rows.js';
import { titleOfDialog } from '../refs/places.js';
import { isPassword, queryAll } from '../dom/watch.js';

/** @typedef {{kind: string, name: string, outer?: Words}} Words the kind may also be css, testid, any or beside */

/** Such a text reads otherwise in the next run. */
const RELATIVE_TIME = /\b(\d+|an?|few) ?\p{L}+ ago\b|\bjust now\b|\S \bin \d+ ?(s|sec|m|min|h|hour|day)\p{L}*$/iu;

/** @param {string} text */
export const isLasting = (text) => Boolean(text) && !RELATIVE_TIME.test(text);

/**
 * An id with digits or colons was probably made up by a framework, and differs on the next run.
 * @param {Element} element
 * @returns {Words[]}
 */
function selectorsFor(element) {
  /** @param {string} name */
  const byAttribute = (name) =>
    element.hasAttribute(name) && {
      kind: 'css',
      name: `${element.localName}[${name}=${JSON.stringify(element.getAttribute(name))}]`,
    };
  const [testid, id] = [element.getAttribute('data-testid'), element.getAttribute('id') ?? ''];
  return [
    testid && { kind: 'testid', name: testid },
    /^[a-z][a-z_-]*$/i.test(id) && { kind: 'css', name: `#${id}` },
    byAttribute('name'),
    byAttribute('href'),
  ].flatMap((words) => words || []);
}

/** The only Delete button of today may be another row's tomorrow. @param {Element} element */
function needsRow(element) {
  return /^(button|checkbox)$/.test(roleOf(element)) && /\p{L}/u.test(rowAround(element)?.parts[0] ?? '');
}

/**
 * What lies around an element, from the most telling. Null is the whole page.
 * @param {Element} element
 * @returns {(Words | null)[]}
 */
export function scopesFor(element) {
  const rows = (rowAround(element)?.parts ?? []).filter(isLasting).slice(0, 3).map((name) => ({ kind: 'row', name }));
  const dialog = openDialogs().find((each) => each.contains(element));
  /** @type {Words[]} */
  const outer = dialog ? [{ kind: 'dialog', name: titleOfDialog(dialog) || '*' }] : [];
  for (let box = parentOf(element); box && !isPageRoot(box) && outer.length < 6; box = parentOf(box)) {
    if (box.matches('fieldset, [aria-label], [aria-labelledby]') && nameOf(box))
      outer.push({ kind: 'section', name: nameOf(box) });
    else if (box.matches('header, footer, nav, main, aside, form'))
      outer.push(selectorsFor(box)[0] ?? { kind: 'css', name: box.localName });
    else outer.push(...selectorsFor(box).slice(0, 1));
  }
  return needsRow(element) && rows[0] ? [rows[0], null, ...rows.slice(1), ...outer] : [null, ...rows, ...outer];
}

/**
 * @param {object} args
 * @param {number} args.record 0 is whatever has the focus
 * @param {string} args.kind
 * @param {boolean} [args.alone] the page has no other document, so this one can tell that a name is unique
 */
export function proposeLocators({ record, kind, alone }) {
  const given = record ? elementOf(record) : focusedElement();
  if (!given) return null;
  const element = /^(field|list|checkbox)$/.test(kind)
    ? fieldOf(given)
    : (kind === 'control' && closest(given, isPressable)) || given;
  // A placeholder is often an example, which says less than a label.
  const placeholder = collapse(element.getAttribute('placeholder') ?? '');
  const called = [
    ...namesOf(element).filter((name) => name !== placeholder),
    placeholder,
    ownText(element),
    collapse(element.getAttribute('alt') ?? ''),
  ];
  const names = [...new Set(called.map((name) => name.replace(/(?<=.)\s*[:*]+$/, '')).filter(isLasting))].slice(0, 3);
  const role = roleOf(element);
  const known = {
    role,
    kind: kind === 'control' && /^(button|link)$/.test(role) ? role : kind,
    secret: isPassword(fieldOf(given)),
    names,
  };
  const isLarge = document.all[LARGE_PAGE] !== undefined;
  // Every action of a session pays for this, so the usual case takes no further call. A huge page is not even read.
  const isQuick = alone && names.length && !isHuge() && isOperable(element);
  const rivals = isQuick ? controlsCalled(known.kind, names[0]) : [];
  const isAloneIn = (/** @type {Node} */ box) => rivals.includes(element) &&
    rivals.every((each) => each === element || !box.contains(each));
  const byName = { kind: known.kind, name: names[0] };
  if (!needsRow(element) && isAloneIn(document)) return { ...known, proven: byName };
  const proposal = { ...known, record: recordOf(element), selectors: selectorsFor(element) };
  if (!isLarge || (needsRow(element) && !isHuge())) return { ...proposal, scopes: scopesFor(element) };
  // Each name that the resolver tries costs a search of the whole page, so a large one gets only what is proven here.
  const holder = closest(parentOf(element), (box) => isAloneIn(box) && uniqueSelector(box));
  if (holder) return { ...known, proven: byName, provenIn: uniqueSelector(holder) };
  return { ...proposal, selectorsOnly: true, scopes: [null] };
}

/** @param {Element} element @returns {Words | null} */
export function uniqueSelector(element) {
  const name = `#${CSS.escape(element.id)}`;
  // Documents have ids with dots and digits too. Made-up ones have colons or a hash, or end in a number.
  const isStable = /^(?!.*[\da-f]{12})[a-z][\w.-]*[a-z]$/i.test(element.getAttribute('id') ?? '');
  return isStable && queryAll(name).length === 1 ? { kind: 'css', name } : null;
}
