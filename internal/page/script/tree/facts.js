// Answers the checks of state, text, tables and lists.
import { checkedState, describe, displayedChoice, isDisabled, isReadonly, shownValue } from './describe.js';
import { closest, collapse, focusedElement, parentOf, referencedBy, shorten, within } from '../dom/dom.js';
import { fieldOf } from '../input/fields.js';
import { stateOfClasses } from '../dom/guesses.js';
import { findWords, fold } from '../dom/matching.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isControl, roleOf } from './roles.js';
import { phrasesOf, visibleText } from '../dom/text.js';
import { isVisible } from '../dom/visibility.js';
import { isPassword, queryAll } from '../dom/watch.js';
import { FIELD_ROLES } from '../dom/vocabulary.js';
import { itemsOf } from '../targets/kinds.js';
import { LISTS, TABLES, cellsOf, columnOf } from '../targets/tables.js';
import { readElement } from './read.js';

const LONGEST_ROW = 100;
const CHOSEN = /^(selected|current|active|pressed|checked)$/;
const FIELDS = 'input:not([type=hidden]), select, textarea';

/** A check that does not apply fails whichever way it is put. @param {string} reason */
function unfit(reason) {
  return new Refusal('failed', reason, { final: true, hint: 'name another element, or make another check' });
}

/** @param {Element} element */
const isField = (element) => FIELD_ROLES.has(roleOf(element)) || element.matches(FIELDS);

/** What a cell or an item shows, with the values of its fields and the words of its icons. @param {Element} element */
function shownBy(element) {
  if (element instanceof HTMLOptionElement) return collapse(element.label);
  const fields = [...element.querySelectorAll(FIELDS)]
    .filter((field) => !field.matches('[type=checkbox], [type=radio]') && !isPassword(field) && isVisible(field));
  const text = element.querySelector('select') && !element.matches('tr, li') ? '' : collapse(visibleText(element));
  const values = fields.map(shownValue).filter((value) => !findWords(text, value));
  const words = collapse([text, ...values].join(' '));
  return words || collapse([...element.querySelectorAll('img')].map((image) => image.alt).join(' '));
}

/** The ways to write what a field holds, the one that it shows first. @param {number} record */
function valuesOf(record) {
  const field = fieldOf(elementOf(record));
  if (field instanceof HTMLSelectElement) {
    const chosen = [...field.selectedOptions];
    const labels = chosen.map((option) => collapse(option.label));
    return [labels.join(', '), ...labels, ...chosen.map((option) => option.value)];
  } else if (checkedState(field) !== null) throw unfit('is ticked or not, and shows no value');
  return [String(readElement({ record, what: 'value' }))];
}

/** A class with a colon is a style for a state, and does not say that the field is in it. @param {Element} field */
const looksInvalid = (field) =>
  [...field.classList].some((name) => /^(?!no)([a-z]+[-_]+)?(error|invalid)$/i.test(name));

/** The messages that belong to a field: those that it points to, or else the browser's. @param {Element} field */
function errorsOf(field) {
  const isInvalid = describe(field).states?.includes('invalid');
  const isMarked = (/** @type {Element} */ box) =>
    box.matches('[role=alert], [class*=error i], [id*=error i], [class*=invalid i]');
  const texts = (/** @type {Element[]} */ boxes) =>
    boxes.filter((box) => isVisible(box)).map((box) => collapse(visibleText(box))).filter(Boolean);
  // A group describes its fields too.
  const owners = [field, ...(field.closest('fieldset')?.querySelectorAll(FIELDS).length === 1 ?
    [field.closest('fieldset') ?? field] : [])];
  const described = owners.flatMap((owner) => referencedBy(owner, 'aria-describedby'));
  const own = texts([...(isInvalid ? referencedBy(field, 'aria-errormessage') : []), ...described.filter(isMarked)]);
  if (own.length) return own;
  let group = field;
  for (let box; (box = parentOf(group)) && !box.matches('form, main, body') && box.querySelectorAll(FIELDS).length < 2;)
    group = box;
  const near = texts([...group.querySelectorAll('*')].filter((box) => isMarked(box) && !box.contains(field)));
  // A field that only a class marks often has the message as its tooltip.
  if (!near.length && looksInvalid(field))
    near.push(...['title', 'aria-label'].flatMap((name) => field.getAttribute(name) || []));
  if (near.length || !isInvalid) return [...new Set(near)];
  return [...texts(described), /** @type {HTMLInputElement} */ (field).validationMessage].filter(Boolean);
}

/**
 * Reads a text of an element. Any of the answers counts as equal, and there is none for what is absent.
 * @param {{record: number, what: string, name?: string}} args
 * @returns {string[]}
 */
export function textsOf({ record, what, name = '' }) {
  const element = elementOf(record);
  if (what === 'attribute')
    return element.hasAttribute(name) ? [String(readElement({ record, what: 'attr', names: [name] }))] : [];
  if (what === 'value' || (what === 'text' && isField(element))) return valuesOf(record);
  if (what === 'error') {
    if (!isField(fieldOf(element))) throw unfit('is not a field');
    return errorsOf(fieldOf(element));
  }
  // A style may have changed the letter case.
  const [shown, written] = [shownBy(element), collapse(element.textContent ?? '')];
  return fold(shown) === fold(written) ? [shown, written] : [shown];
}

/** The later parts of a title are left out, since they name the site or the section. */
export function namesOfPage() {
  const headings = queryAll('h1').filter((each) => isVisible(each)).map((each) => collapse(visibleText(each)));
  const path = /^#!?\//.test(location.hash) ? location.hash.split('?')[0] : location.pathname;
  const end = path.split('/').filter(Boolean).pop()?.replace(/\.\w+$/, '') ?? '';
  return [...new Set([...headings, document.title.split(/ [|·–—:-] /)[0], end])].filter(Boolean);
}

/** @param {{record: number, words: string}} args */
export function timesShown({ record, words }) {
  let [text, times] = [visibleText(elementOf(record)), 0];
  for (let found; (found = findWords(text, words)); text = found.after) times++;
  return times;
}

/** @param {Element} element @param {number} record */
function isEmpty(element, record) {
  const field = fieldOf(element);
  if (element.matches(`${TABLES}, ${LISTS}`) && roleOf(element) !== 'combobox') return !itemsOf(element).length;
  if (isPassword(field) || field.matches('select, [type=file]'))
    return !(/** @type {HTMLInputElement} */ (field).value);
  return !(isField(element) ? valuesOf(record)[0] || displayedChoice(field) : shownBy(element)).trim();
}

/** A tab's list item often has the class in its place. @param {Element} element */
function isChosenByItem(element) {
  const item = element.closest('li');
  return Boolean(item && collapse(visibleText(item)) === collapse(visibleText(element)) &&
    stateOfClasses(item.getAttribute('class') ?? '', CHOSEN));
}

/** @param {{record: number, state: string}} args */
export function hasState({ record, state }) {
  const element = elementOf(record);
  const field = fieldOf(element);
  const states = [element, field].flatMap((each) => describe(each).states ?? []);
  if (/^(invalid|required|readonly)$/.test(state) && !isField(field)) throw unfit('is not a field');
  switch (state) {
    case 'empty':
      return isEmpty(element, record);
    case 'checked':
      return readElement({ record, what: 'checked' });
    case 'enabled':
      if (!isControl(field) && !isDisabled(field) && !describe(element).operable) throw unfit('is not a control');
      return !isDisabled(field) && !states.includes('disabled');
    case 'selected':
      return element.matches(':checked') || states.some((each) => CHOSEN.test(each)) || isChosenByItem(element);
    case 'focused':
      return Boolean(closest(focusedElement(), (each) => each === field || each === element));
    case 'invalid':
      return states.includes(state) || field.matches(':invalid') || looksInvalid(field) || errorsOf(field).length > 0;
    case 'readonly':
      return isReadonly(field);
    case 'expanded':
      if (element instanceof HTMLDetailsElement) return element.open;
      if (!states.includes('expanded') && !states.includes('collapsed'))
        throw unfit('does not say whether it is expanded');
  }
  return states.includes(state);
}

/** A section stands for the one table or list in it. @param {Element} element */
function listOf(element) {
  const all = `${TABLES}, ${LISTS}`;
  const popup = referencedBy(element, 'aria-controls').find((each) => each.matches(all) && isVisible(each));
  if (element.matches(all) || popup) return popup ?? element;
  const inside = [...element.querySelectorAll(all)].filter((each) => isVisible(each));
  const outermost = inside.filter((each) => !inside.some((other) => other !== each && within(other, each)));
  if (outermost.length > 1) throw unfit(`holds ${outermost.length} tables or lists`);
  if (!outermost.length && isField(element)) throw unfit('shows its options only while it is open');
  return outermost[0] ?? element;
}

/** @param {string[]} texts @returns {(a: string, b: string) => number} */
function orderOf(texts) {
  const hasDecimalComma = texts.some((text) => /,\d{1,2}\D*$/.test(text));
  /** @param {string} text */
  const amount = (text) => /^\P{L}{0,3}\d[\d.,\s]*\P{N}{0,4}$/u.test(text)
    ? Number(text.replace('−', '-').replace(hasDecimalComma ? /[^\d,-]/g : /[^\d.-]/g, '').replace(',', '.')) : NaN;
  // The browser would read nearly any text with a number as a date.
  const date = (/** @type {string} */ text) =>
    /\b\d{4}-\d\d|\d,? \d{4}\b|\b\d\d? \p{L}+\.? \d{4}/u.test(text) ?
      Date.parse(text.replace(/([ap])\.m\./, '$1m')) : NaN;
  const read = [amount, date].find((each) => texts.every((text) => !Number.isNaN(each(text))));
  return read ? (a, b) => read(a) - read(b) : new Intl.Collator(undefined,
    { numeric: true, sensitivity: 'base' }).compare;
}

/**
 * @typedef {object} Row
 * @property {string} text
 * @property {string[]} parts its cells, any of which can name it
 */

/** @param {Row[]} rows @param {string} how @param {string[]} values @param {boolean} inOrder */
function rowsHold(rows, how, values, inOrder) {
  const holds = (/** @type {Row} */ row, /** @type {string} */ value) => findWords(row.text, value) !== null;
  const isNamed = (/** @type {Row} */ row, /** @type {string} */ value) =>
    [row.text, ...row.parts].some((part) => fold(part) === fold(collapse(value)));
  if (how === 'every') return rows.length > 0 && rows.every((row) => values.every((value) => holds(row, value)));
  if (how === 'none') return !rows.some((row) => values.some((value) => holds(row, value)));
  if (how === 'has' && !inOrder) return values.every((value) => rows.some((row) => holds(row, value)));
  if (/scending$/.test(how)) {
    const texts = rows.map((row) => row.text).filter((text) => /[\p{L}\p{N}]/u.test(text));
    const [compare, sign] = [orderOf(texts), how === 'ascending' ? 1 : -1];
    return texts.length > 1 && texts.every((text, at) => !at || sign * compare(texts[at - 1], text) <= 0);
  }
  /** @type {number[]} */
  const places = [];
  for (const value of values) {
    const find = (/** @type {typeof holds} */ test) => rows.findIndex((row, at) => !places.includes(at) &&
      test(row, value));
    places.push(find(isNamed) >= 0 || how === 'exactly' ? find(isNamed) : find(holds));
  }
  return (how === 'has' || rows.length === values.length) &&
    places.every((place, at) => place >= 0 && (!inOrder || !at || place > places[at - 1]));
}

/** @param {{record: number, how: string, values: string[] | null, column: string, inOrder: boolean}} args */
export function judgeRows({ record, how, values, column, inOrder }) {
  const MOST_SHOWN = 30;
  const list = listOf(elementOf(record));
  const items = column ? list.matches(TABLES) && columnOf(list, column) : itemsOf(list);
  if (!items) throw new Refusal('not_found', 'has no single column called', { quote: column, hint: 'give its header' });
  if (how !== 'has' && Number(list.getAttribute('aria-rowcount')) > list.querySelectorAll('tr, [role=row]').length)
    throw unfit('draws only some of its rows');
  const rows = items.map((item) => {
    const cells = item && !column && list.matches(TABLES) ? cellsOf(item).map(shownBy).filter(Boolean) : null;
    return { text: cells?.join(' | ') ?? (item ? shownBy(item) : ''), parts: cells ?? (item ?
      phrasesOf(item, true) : []) };
  });
  return {
    holds: how !== 'count' && rowsHold(rows, how, values ?? [], inOrder),
    count: rows.length,
    rows: rows.slice(0, MOST_SHOWN).map((row) => shorten(row.text, LONGEST_ROW)),
  };
}
