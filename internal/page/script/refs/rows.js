// Finds the row or card that a control is in, and the rows like it.
import { childrenOf, collapse, parentOf, shorten, within } from '../dom/dom.js';
import { memoized } from '../dom/memo.js';
import { isPageRoot } from '../dom/visibility.js';
import { FIELD_ROLES, UNRENDERED_TAGS, setOf } from '../dom/vocabulary.js';
import { isPassword } from '../dom/watch.js';
import { piecesOf } from '../tree/grid.js';
import { isLabelable, nameOf } from '../tree/names.js';
import { isControl, roleOf } from '../tree/roles.js';

const MAX_ROW_PARTS = 24;
const MAX_ROW_NODES = 200;
const MAX_PART = 200;
const MAX_CLIMB = 12;
const MAX_CARD_ELEMENTS = 400;
const MAX_TWIN_DISTANCE = 5;
/** A key tells a row from this many on either side, so that its cost does not grow with the list. */
const NEIGHBOURS = 12;
const MAX_LONE_CARD_PARTS = 6;
const ROW_ROLES = setOf('row listitem article treeitem option');
const BOUNDARY_ROLES = setOf('main navigation banner contentinfo dialog alertdialog');
/** What these hold is their own state, which says nothing of the row's record. */
const STATEFUL_ROLES = setOf('button combobox listbox menu textbox switch tooltip');

/**
 * Records outlive their elements, so they hold them weakly.
 * @typedef {import('./keys.js').RowText & {element: WeakRef<Element>, sources: WeakRef<Element>[]}} Content
 */

/**
 * @typedef {object} Row
 * @property {Element} element
 * @property {Content} text
 * @property {string[]} parts its text, without the control's own
 * @property {'listed' | 'lone' | 'flat'} kind a lone one is a guess, and a flat one has no element of its own
 */

/** Hidden text counts too, so that what a hover reveals changes nothing. */
export const contentOf = memoized((/** @type {Element} */ row) => {
  /** @type {Content} */
  const content = { element: new WeakRef(row), parts: [], sources: [], values: [] };
  let budget = MAX_ROW_NODES;
  /** @param {string} text @param {Element} source */
  const add = (text, source) => {
    const tidy = text.trim() && collapse(text.slice(0, MAX_PART * 10)).slice(0, MAX_PART);
    if (tidy) content.sources[content.parts.push(tidy) - 1] = new WeakRef(source);
  };
  /** @param {Element} parent */
  const gather = (parent) => {
    // Frameworks split "Invoice 101" over several text nodes.
    let run = '';
    for (const child of childrenOf(parent)) {
      if (budget-- < 0 || content.parts.length >= MAX_ROW_PARTS) break;
      if (child instanceof Text) run += child.data;
      if (!(child instanceof Element) || UNRENDERED_TAGS.has(child.localName)) continue;
      add(run, parent);
      run = '';
      const role = roleOf(child);
      if (child instanceof HTMLInputElement || child instanceof HTMLTextAreaElement) {
        if (/box$|spin/.test(role) && role !== 'checkbox' && !isPassword(child))
          content.values.push(child.value.slice(0, MAX_PART));
      } else if (child.localName === 'img') add(child.getAttribute('alt') ?? '', child);
      else if (!STATEFUL_ROLES.has(role) && role !== 'list') gather(child);
      else if (!content.parts.length && (role === 'button' || role === 'list')) gather(child);
    }
    add(run, parent);
  };
  piecesOf(row).forEach(gather);
  return content;
});

/** A control without words goes by its looks, or any empty element would be its twin. @param {Element} control */
function roughName(control) {
  if (isLabelable(control) && control.localName !== 'button') return nameOf(control);
  return (
    (control.getAttribute('aria-label') ?? control.textContent?.trim()) ||
    (control.localName === 'button' ? '' : `${control.classList[0]} ${control.firstElementChild?.localName}`)
  );
}

const namesInside = memoized((/** @type {Element} */ card) => {
  /** @type {Record<string, Set<string>>} */
  const byTag = Object.create(null);
  return (/** @type {string} */ tag) => {
    const inside = byTag[tag] ? [] : (card.shadowRoot ?? card).querySelectorAll(CSS.escape(tag));
    return (byTag[tag] ??= new Set(inside.length > 30 ? [] : [...inside].map(roughName)));
  };
});

/** @param {Element} from @param {'before' | 'after'} side @param {number} most */
function siblingsOf(from, side, most) {
  /** @param {Element} element */
  const step = (element) => (side === 'before' ? element.previousElementSibling : element.nextElementSibling);
  const siblings = [];
  for (let next = step(from); next && siblings.length < most; next = step(next)) siblings.push(next);
  return siblings;
}

/** @param {Element} from @param {number} most on each side */
function around(from, most) {
  return [...siblingsOf(from, 'before', most).reverse(), ...siblingsOf(from, 'after', most)];
}

/** @param {Element} other @param {Element} box @param {Element} control */
function isTwinOf(other, box, control) {
  if (other.localName !== box.localName || (control.localName === 'a' && other.classList[0] !== box.classList[0]))
    return false;
  // The parts of an app's layout have names of their own, and any two may both have a button without words.
  const isOfOneClass = Boolean(box.classList[0]) && other.classList[0] === box.classList[0];
  const [id, otherId] = [box, other].map((each) => each.getAttribute('id')?.replace(/\d+/g, ''));
  if (!isOfOneClass && ((id && id !== otherId) ||
    (!roughName(control) && other.className !== box.className))) return false;
  if (box === control) return roughName(other) === roughName(control);
  const names = namesInside(other)(control.localName);
  // Cards of one make may offer Follow in one and Unfollow in the next.
  const isOfOneMake = control.localName === 'button' && box.className && other.className === box.className;
  return names.has(roughName(control)) || Boolean(isOfOneMake && names.size);
}

/** @param {Element} box @param {Element} control */
function hasTwin(box, control) {
  return around(box, MAX_TWIN_DISTANCE).some((other) => isTwinOf(other, box, control));
}

const isLarge = memoized((/** @type {Element} */ box) => box.getElementsByTagName('*')[MAX_CARD_ELEMENTS] !== undefined);

/** A card stays one when its last twin has gone. @type {WeakSet<Element>} */
const knownCards = new WeakSet();

/** A card has no role, and shows by a twin with the same control. @param {Element} box @param {Element} control */
function isCardFor(box, control) {
  if (isLarge(box)) return false;
  if (isControl(control) && !knownCards.has(box) && hasTwin(box, control)) knownCards.add(box);
  return knownCards.has(box) || (!isControl(control) && hasTwin(box, control));
}

/**
 * In a grid whose rows have no elements, a row is what stands between a control and its twin before it.
 * @param {Element} cell @param {Element} control
 * @returns {Row | null}
 */
function rowOfSiblings(cell, control) {
  if (!hasTwin(cell, control)) return null;
  const before = siblingsOf(cell, 'before', MAX_TWIN_DISTANCE);
  const end = before.findIndex((other) => isTwinOf(other, cell, control));
  const cells = before
    .slice(0, end < 0 ? undefined : end)
    .reverse()
    .filter((each) => !isControl(each) || roleOf(each) === 'link')
    .map(contentOf);
  const [parts, sources] = [cells.flatMap((each) => each.parts), cells.flatMap((each) => each.sources)];
  const element = cells[0]?.element.deref();
  return element && parts.length ? { element, text: { ...cells[0], parts, sources }, parts, kind: 'flat' } : null;
}

/** @param {Element} box @param {Element} control @param {Row['kind']} kind @returns {Row} */
export function rowAt(box, control, kind) {
  const text = contentOf(box);
  const parts = text.parts.filter((_, i) => !within(control, text.sources[i].deref() ?? null));
  return { element: box, text, parts, kind };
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
    const row = rowAt(box, control, 'listed');
    // A field's own label, and the messages beside it, make no row.
    if (isField && row.parts[0] === nameOf(control) && !/checkbox|radio/.test(roleOf(control))) continue;
    if (row.parts.length || (!isField && row.text.values.some(Boolean))) return row;
    cells.push(box);
  }
  return isField ? null : (cells.map((cell) => rowOfSiblings(cell, control)).find(Boolean) ?? null);
}

/**
 * A small box that is its parent's only child, and has words before a button, may be a list of one.
 * @param {Element} control
 */
export function loneCardAround(control) {
  const own = parentOf(control);
  if (roleOf(control) !== 'button' || !own) return null;
  for (const box of [own, parentOf(own)]) {
    if (!box || isPageRoot(box) || roleOf(box) !== 'generic' || box.parentElement?.childElementCount !== 1) continue;
    const row = rowAt(box, control, 'lone');
    const { parts } = row.text;
    if (parts.length <= MAX_LONE_CARD_PARTS && row.parts[0] === parts[0] && /^\p{L}/u.test(parts[0] ?? '')) return row;
  }
  return null;
}

const listAround = memoized((/** @type {Element} */ row) => {
  const isLike = (/** @type {Element} */ other) => other.localName === row.localName && !other.querySelector('th + th');
  const [before, after] = /** @type {const} */ (['before', 'after'])
    .map((side) => siblingsOf(row, side, NEIGHBOURS).filter(isLike).map(contentOf));
  const numbers = [...before.reverse(), contentOf(row),
    ...after].map(({ parts }) => /^#?(\d+)\.?$/.exec(parts[0])?.[1]);
  const isNumbered = numbers.length > 1 && numbers.every((number, i) => Number(number) === Number(numbers[0]) + i);
  const first = isNumbered && [row.parentElement?.firstElementChild].flatMap((top) => top ?
    [top, ...around(top, 1)] : []);
  return { others: [...before, ...after], firstNumber: first ? contentOf(first.find(isLike) ?? row).parts[0] : '' };
});

/** @param {Row} row @returns {import('./keys.js').RowInList} */
export function inList({ element, text, kind }) {
  return kind === 'listed' ? { text, ...listAround(element) } : { text, others: [], firstNumber: '' };
}

/** The visible text of a control's row, to tell look-alikes apart in a message. @param {Element} control */
export function rowCaption(control) {
  const { parts = [], sources = [] } = rowAround(control)?.text ?? {};
  const shown = parts.filter((_, i) => {
    const source = sources[i].deref();
    return source && !control.contains(source) && source.checkVisibility({ visibilityProperty: true });
  });
  return shorten(shown.join(' '), 80);
}
