// Finds elements by their kind alone, as "the table" or "the checkbox" does, and the cells of a column.
import { closest, collapse, elementsIn } from '../dom/dom.js';
import { LIVE_REGIONS } from '../dom/guesses.js';
import { fold } from '../dom/matching.js';
import { styleOf } from '../dom/memo.js';
import { visibleText } from '../dom/text.js';
import { isVisible } from '../dom/visibility.js';
import { isPassword, queryAll } from '../dom/watch.js';
import { nameOf } from '../tree/names.js';
import { roleOf } from '../tree/roles.js';

/** @typedef {import('./query.js').Match} Match */

export const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
export const LISTS = 'ul, ol, select, [role=list], [role=listbox], [role=tree], [role=menu], [role=feed]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const ASIDE = 'nav, aside, search, body > header, body > footer, [role=navigation], [role=complementary]';
const CONTROLS = 'a, button, input, select, textarea, summary, [contenteditable], [role]';

/** @param {string} selector @param {RegExp} roles */
const withRole = (selector, roles) => queryAll(selector).filter((each) => roles.test(roleOf(each)));

/** The outermost boxes that the markup calls by a word. @param {string[]} words */
function calledInMarkup(...words) {
  const selector = words.flatMap((word) => [`[id*="${word}" i]`, `[class*="${word}" i]`]).join();
  // A page's own box often has a class such as "with-sidebar".
  const boxes = queryAll(selector).filter((box) => !box.matches('html, body, main') && !box.querySelector('main, h1'));
  return boxes.filter((box) => !boxes.some((outer) => outer !== box && outer.contains(box)));
}

/** @param {Element} row */
export function cellsOf(row) {
  return [...row.querySelectorAll(CELLS)].filter((cell) => cell.parentElement?.closest('tr, [role=row]') === row);
}

/** @param {Element} row */
function isHeaderRow(row) {
  const cells = cellsOf(row);
  return Boolean(row.closest('thead')) ||
    cells.every((cell) => cell.matches('th:not([scope=row]), [role=columnheader]'));
}

/** @param {Element} table */
function allRowsOf(table) {
  return [...table.querySelectorAll('tr, [role=row]')].filter((row) => row.closest(TABLES) === table);
}

/** The rows that hold a table's records. @param {Element} table */
export function bodyRowsOf(table) {
  const rows = allRowsOf(table);
  const width = rows.reduce((most, row) => Math.max(most, cellsOf(row).length), 0);
  // One cell across all columns is a caption, such as "No results".
  const isCaption = (/** @type {Element} */ row) => width > 1 && cellsOf(row).length === 1;
  return rows.filter((row) => !isHeaderRow(row) && !row.closest('tfoot') && !isCaption(row) && isVisible(row));
}

/** Each cell once for every column that it spans. @param {Element} row */
function placesOf(row) {
  return cellsOf(row).flatMap((cell) => Array(Math.min(Number(cell.getAttribute('colspan')) || 1, 200)).fill(cell));
}

/** The headers of a table's columns that go by a name. @param {Element} table @param {string} name */
function columnsCalled(table, name) {
  // A sorted column's header gains an arrow or a rank.
  const bare = (/** @type {string} */ text) => fold(collapse(text)).replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, '');
  const says = (/** @type {Element} */ cell) =>
    [cell, ...cell.querySelectorAll('a, button')].some((each) => bare(visibleText(each)) === bare(name));
  return allRowsOf(table).filter(isHeaderRow).flatMap((row) =>
    placesOf(row).flatMap((cell, at) => (says(cell) ? { cell, at } : [])));
}

/**
 * A column's cell in each body row, or null if not exactly one column has the name.
 * @param {Element} table @param {string} name
 * @returns {(Element | undefined)[] | null}
 */
export function columnOf(table, name) {
  const columns = columnsCalled(table, name);
  const rows = bodyRowsOf(table);
  // A cell that spans rows shifts those below it.
  if (new Set(columns.map(({ at }) => at)).size !== 1 ||
    rows.some((row) => row.querySelector('[rowspan]:not([rowspan="1"])')))
    return null;
  const index = columns[0].cell.getAttribute('aria-colindex');
  return rows.map((row) =>
    (index && cellsOf(row).find((cell) => cell.getAttribute('aria-colindex') === index)) ||
      placesOf(row)[columns[0].at]);
}

/** @param {string} name */
export function cellsUnder(name) {
  return queryAll(TABLES).flatMap((table) => columnOf(table, name)?.flatMap((cell) => cell ?? []) ?? []);
}

/** What sorts a column when it is clicked. @param {string} name */
export function headersCalled(name) {
  return queryAll(TABLES).flatMap((table) => columnsCalled(table, name)).map(({ cell }) =>
    [...cell.querySelectorAll('a, button')].find((each) => fold(visibleText(each)).includes(fold(name))) ?? cell);
}

/** The rows of a table, the options of a select or the items of a list. @param {Element} box */
export function itemsOf(box) {
  if (box.matches(TABLES)) return bodyRowsOf(box);
  if (box instanceof HTMLSelectElement) return [...box.options].filter((option) => !option.hidden);
  const items = [...box.querySelectorAll('li, [role=listitem], [role=option], [role=treeitem], [role^=menuitem]')];
  return (items.length ? items.filter((item) => item.parentElement?.closest(LISTS) === box) : elementsIn(box))
    .filter((item) => isVisible(item));
}

/** @param {Element} field */
function isSearchField(field) {
  return roleOf(field) === 'searchbox' || Boolean(field.closest('search, [role=search]')) ||
    /^(search|filter)\b/i.test(nameOf(field) || (field.getAttribute('placeholder') ?? ''));
}

/** The last text field before the password in its form. */
function usernameFields() {
  const fields = withRole('input', /^(textbox|combobox)$/).filter((each) => isVisible(each));
  return fields.filter((each, at) => !isPassword(each) && fields[at + 1] && isPassword(fields[at + 1]) &&
    each.closest('form') === fields[at + 1].closest('form'));
}

const tables = () => withRole(TABLES, /^(table|grid|treegrid)$/);
const lists = () => queryAll(LISTS).filter((list) => !list.matches('select') && !list.parentElement?.closest(LISTS));
/** @param {Element} box */
const floats = (box) => /^(absolute|fixed)$/.test(styleOf(box).position);

/** Each kind's elements, in tiers from the surest. @type {Record<string, () => Element[][]>} */
const KINDS = {
  button: () => [withRole(CONTROLS, /^button$/)],
  link: () => [withRole(CONTROLS, /^link$/)],
  checkbox: () => [withRole(CONTROLS, /^(checkbox|switch|radio)$/)],
  field: () => [withRole(CONTROLS, /^(textbox|searchbox|spinbutton|combobox|slider)$/)],
  dropdown: () => [withRole(CONTROLS, /^(combobox|listbox)$/)],
  option: () => [withRole('option, [role]', /^(option|menuitem.*)$/)],
  tab: () => [queryAll('[role=tab]')],
  image: () => [queryAll('img, [role=img]')],
  heading: () => [queryAll('h1'), queryAll('h2, h3, h4, h5, h6, [role=heading]')],
  table: () => [tables()],
  row: () => [tables().flatMap(bodyRowsOf), lists().flatMap(itemsOf)],
  item: () => [[...lists().flatMap(itemsOf), ...queryAll('article')]],
  list: () => [[...tables(), ...lists().filter((list) => itemsOf(list).length > 1)], lists()],
  form: () => [queryAll('form, [role=form]')],
  menu: () => [queryAll('[role=menu]'), lists().filter(floats)],
  sidebar: () => [queryAll('aside, [role=complementary]'), calledInMarkup('sidebar')],
  header: () => [withRole('header, [role]', /^banner$/), queryAll('header, #header')],
  footer: () => [withRole('footer, [role]', /^contentinfo$/), queryAll('footer, #footer')],
  navigation: () => [queryAll('nav, [role=navigation]')],
  toolbar: () => [queryAll('[role=toolbar]'), calledInMarkup('toolbar')],
  status: () => [calledInMarkup('statusbar', 'status-bar'), queryAll('[role=status]')],
  toast: () => [queryAll(LIVE_REGIONS).filter((each) => visibleText(each).trim())],
  search: () => [withRole('input, [role]', /^(textbox|searchbox|combobox)$/).filter(isSearchField)],
  username: () => [usernameFields()],
  password: () => [queryAll('input').filter((each) => isPassword(each))],
  cancel: () => [/^cancel$/i, /^(close( \w+)?|dismiss|[×✕✖x])$/i].map((name) =>
    withRole(CONTROLS, /^(button|link)$/).filter((each) => name.test(nameOf(each)))),
};

/** @param {string} kind @returns {Match[]} */
export function anyMatches(kind) {
  const isContent = /^(table|row|item|list|search)$/.test(kind);
  /** @type {Map<Element, number>} */
  const fits = new Map();
  KINDS[kind]().forEach((tier, rank) => {
    for (const element of tier) {
      // "The table" is the page's own, and not one in its navigation.
      const isAside = isContent && closest(element, (box) => box.matches(ASIDE) &&
        (kind !== 'search' || box.localName !== 'search'));
      if (!fits.has(element)) fits.set(element, rank + (isAside ? 2 : 0));
    }
  });
  return [...fits].map(([element, fit]) => ({ element, fit }));
}
