// The surroundings that give a control its meaning: its row or card, its dialog, its heading.

import { isClickable } from '../tree/clickable.js';
import { childrenOf, closest, collapse, parentOf, shorten, within } from '../dom/dom.js';
import { memoized } from '../dom/memo.js';
import { findModal } from '../dom/modal.js';
import { isLabelable, nameOf, ownText } from '../tree/names.js';
import { isPageRoot } from '../dom/visibility.js';
import { isControl, roleOf } from '../tree/roles.js';
import { isPassword } from '../dom/watch.js';
import { FIELD_ROLES, UNRENDERED_TAGS, setOf } from '../dom/vocabulary.js';

const MAX_ROW_PARTS = 24;
const MAX_ROW_NODES = 200;
const MAX_PART = 200;
const MAX_CLIMB = 12;
const MAX_TWIN_DISTANCE = 5;
const MAX_SIBLINGS = 60;
const MAX_HEADING_SEARCH = 300;
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const ROW_ROLES = setOf('row listitem article treeitem option');
const BOUNDARY_ROLES = setOf('main navigation banner contentinfo dialog alertdialog');
/** What these hold is their own state, which says nothing of the row's record. */
const STATEFUL_ROLES = setOf('button combobox listbox menu textbox switch tooltip');

/**
 * @typedef {object} RowContent
 * @property {{text: string, source: Element}[]} parts
 * @property {string} values what its fields hold
 */

/**
 * @typedef {object} Row
 * @property {Element} element
 * @property {string[]} parts its text, without the control's own
 * @property {string} values
 * @property {string[][]} neighbours the text of the rows on either side
 */

/** Hidden text counts too, so that what a hover reveals changes nothing. */
const contentOf = memoized((/** @type {Element} */ row) => {
  /** @type {RowContent} */
  const content = { parts: [], values: '' };
  let budget = MAX_ROW_NODES;
  /** @param {string} text @param {Element} source */
  const add = (text, source) => {
    const tidy = collapse(text.slice(0, MAX_PART * 10)).slice(0, MAX_PART);
    if (tidy) content.parts.push({ text: tidy, source });
  };
  /** @param {Element} parent */
  const gather = (parent) => {
    for (const child of childrenOf(parent)) {
      if (budget-- < 0 || content.parts.length >= MAX_ROW_PARTS) return;
      if (child instanceof Text) add(child.data, parent);
      if (!(child instanceof Element) || UNRENDERED_TAGS.has(child.localName)) continue;
      const role = roleOf(child);
      if (child instanceof HTMLInputElement || child instanceof HTMLTextAreaElement) {
        if (/box$|spin/.test(role) && role !== 'checkbox' && !isPassword(child))
          content.values += `${child.value.slice(0, MAX_PART)}\n`;
      } else if (child.localName === 'img') add(child.getAttribute('alt') ?? '', child);
      else if (
        role === 'button'
          ? !content.parts.length
          : !STATEFUL_ROLES.has(role) && !(role === 'list' && content.parts.length)
      )
        gather(child);
    }
  };
  gather(row);
  return content;
});

const namesInside = memoized((/** @type {Element} */ card) => memoizedByTag(card));

/** @param {Element} card */
function memoizedByTag(card) {
  /** @type {Map<string, Set<string>>} */
  const byTag = new Map();
  return (/** @type {string} */ tag) => {
    let names = byTag.get(tag);
    if (!names) {
      const inside = (card.shadowRoot ?? card).querySelectorAll(CSS.escape(tag));
      byTag.set(tag, (names = new Set(inside.length > 30 ? [] : [...inside].map(roughName))));
    }
    return names;
  };
}

/** A control without words goes by its looks, or any empty element would be its twin. @param {Element} control */
function roughName(control) {
  if (isLabelable(control) && control.localName !== 'button') return nameOf(control);
  return (
    (control.getAttribute('aria-label') ?? control.textContent?.trim()) ||
    (control.localName === 'button' ? '' : `${control.classList[0]} ${control.firstElementChild?.localName}`)
  );
}

/** A card stays one when its last twin has gone. @type {WeakSet<Element>} */
const knownCards = new WeakSet();

/** The cards that have become known since the page could last change. */
export const newCards = memoized(() => /** @type {Element[]} */ ([]));

/** @param {Element} from @param {'before' | 'after'} side */
function siblingsOf(from, side) {
  /** @param {Element} element */
  const step = (element) => (side === 'before' ? element.previousElementSibling : element.nextElementSibling);
  const siblings = [];
  for (let next = step(from); next && siblings.length < MAX_TWIN_DISTANCE; next = step(next)) siblings.push(next);
  return siblings;
}

/** @param {Element} other @param {Element} box @param {Element} control */
function isTwinOf(other, box, control) {
  if (other.localName !== box.localName || (control.localName === 'a' && other.classList[0] !== box.classList[0]))
    return false;
  return box === control
    ? roughName(other) === roughName(control)
    : namesInside(other)(control.localName).has(roughName(control));
}

/** @param {Element} box @param {Element} control */
function hasTwin(box, control) {
  return [...siblingsOf(box, 'before'), ...siblingsOf(box, 'after')].some((other) => isTwinOf(other, box, control));
}

/** Rows of a form or of a layout grid are called so too, and are not records. @param {Element} box */
function hasCardClass(box) {
  const classes = box.getAttribute('class') ?? '';
  if (/(^|[\s_-])(card|tile)(\s|$)/i.test(classes)) return !box.querySelector('form, table');
  return (
    /(^|[\s_-])(?<!flex-)(item|row|entry)(\s|$)/i.test(classes) &&
    !box.querySelector('form, table, input, select, textarea, :scope > [class*=col]')
  );
}

/**
 * A card has no role. It shows by its class, or by a twin near it with the same control.
 * @param {Element} box
 * @param {Element} control
 */
function isCardFor(box, control) {
  if (knownCards.has(box)) return true;
  if (!hasTwin(box, control)) return hasCardClass(box);
  // The search for a re-created element asks about plain ones too, whose twins prove nothing.
  if (isControl(control) || isClickable(control)) {
    knownCards.add(box);
    newCards(null).push(box);
  }
  return true;
}

/**
 * In a grid whose rows have no elements, a row is what stands between a control and its twin before it.
 * @param {Element} cell
 * @param {Element} control
 * @returns {Row | null}
 */
function rowOfSiblings(cell, control) {
  if (!hasTwin(cell, control)) return null;
  const before = siblingsOf(cell, 'before');
  const end = before.findIndex((other) => isTwinOf(other, cell, control));
  const cells = before
    .slice(0, end < 0 ? undefined : end)
    .reverse()
    .filter((each) => !isControl(each) || roleOf(each) === 'link');
  const parts = cells.flatMap((each) => contentOf(each).parts.map((part) => part.text));
  return parts.length ? { element: cells[0], parts, values: '', neighbours: [] } : null;
}

/** @param {Element} control @returns {Row | null} */
export function rowAround(control) {
  const isField = FIELD_ROLES.has(roleOf(control));
  const cells = [control];
  let box = parentOf(control);
  for (let climbed = 0; box && climbed < MAX_CLIMB && !isPageRoot(box); box = parentOf(box), climbed++) {
    const role = roleOf(box);
    if (BOUNDARY_ROLES.has(role)) break;
    if (!ROW_ROLES.has(role) && !isCardFor(box, control)) continue;
    const { parts, values } = contentOf(box);
    const others = parts.filter((part) => !control.contains(part.source)).map((part) => part.text);
    // A field's own label, and the messages beside it, make no row.
    if (isField && others[0] === nameOf(control) && !/checkbox|radio/.test(roleOf(control))) continue;
    if (!others.length && (!values.trim() || isField)) {
      cells.push(box);
      continue;
    }
    const neighbours = [box.previousElementSibling, box.nextElementSibling].map((next) =>
      next ? contentOf(next).parts.map((part) => part.text) : [],
    );
    return { element: box, parts: others, values, neighbours };
  }
  return isField ? null : (cells.map((cell) => rowOfSiblings(cell, control)).find(Boolean) ?? null);
}

/** The visible text of a control's row, to tell look-alikes apart in a message. @param {Element} control */
export function rowCaption(control) {
  const row = rowAround(control);
  if (!row) return dialogTitle(control);
  const shown = contentOf(row.element).parts.filter(
    (part) => !control.contains(part.source) && part.source.checkVisibility({ visibilityProperty: true }),
  );
  return shorten(shown.map((part) => part.text).join(' '), 80);
}

/** @param {Element} dialog */
export function titleOfDialog(dialog) {
  const heading = [...dialog.querySelectorAll(`${HEADINGS}, .header, .title, .modal-title`)].find((each) =>
    each.checkVisibility(),
  );
  return nameOf(dialog) || (heading ? ownText(heading) : '');
}

export const dialogAround = memoized(
  (/** @type {Element} */ element) =>
    closest(
      element,
      (ancestor) => ancestor.localName === 'dialog' || /dialog/.test(ancestor.getAttribute('role') ?? ''),
    ) ??
    findModal()?.roots.find((root) => within(root, element)) ??
    null,
);

const dialogCaption = memoized(
  (/** @type {Element} */ dialog) =>
    titleOfDialog(dialog) || (contentOf(dialog).parts.find((part) => part.source.checkVisibility())?.text ?? ''),
);

/** @param {Element} control */
export function dialogTitle(control) {
  const parent = parentOf(control);
  const dialog = parent && dialogAround(parent);
  return dialog ? dialogCaption(dialog) : '';
}

/** @param {Element} element */
function isHeading(element) {
  return /^h[1-6]$/.test(element.localName) || element.getAttribute('role') === 'heading';
}

const lastHeadingIn = memoized((/** @type {Element} */ element) => {
  if (!element.firstElementChild && !element.shadowRoot && !isHeading(element)) return null;
  // Backwards from its end, and not far: a query would read all of a long section.
  const stack = [element];
  for (let next, visits = 0; (next = stack.pop()) && visits < MAX_HEADING_SEARCH; visits++) {
    if (isHeading(next) && next.checkVisibility()) return next;
    const holder = next.shadowRoot ?? next;
    const start = stack.length;
    for (
      let child = holder.lastElementChild;
      child && stack.length - start < MAX_SIBLINGS;
      child = child.previousElementSibling
    )
      stack.splice(start, 0, child);
  }
  return null;
});

const knownHeadings = memoized(() => /** @type {Map<Element, string>} */ (new Map()));

/** @param {Element} control */
export function headingAbove(control) {
  const known = knownHeadings(null);
  const path = [];
  let found;
  for (
    let step = /** @type {Element | null} */ (control), skipped = 0;
    step && (found = known.get(step)) === undefined;
  ) {
    path.push(step);
    // A long run of siblings is a list, whose heading lies outside it.
    const previous = /** @type {Element | null} */ (skipped++ < MAX_SIBLINGS ? step.previousElementSibling : null);
    const heading = previous && lastHeadingIn(previous);
    if (heading) {
      found = ownText(heading);
      break;
    }
    if (!previous) skipped = 0;
    step = previous ?? parentOf(step);
  }
  for (const step of path) known.set(step, found ?? '');
  return found ?? '';
}
