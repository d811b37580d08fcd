// The rows of a table, and the cells of its columns.
import { collapse } from '../dom/dom.js';
import { fold } from '../dom/matching.js';
import { visibleText } from '../dom/text.js';
import { isVisible } from '../dom/visibility.js';
import { queryAll } from '../dom/watch.js';

export const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
export const LISTS = 'ul, ol, select, [role=list], [role=listbox], [role=tree], [role=menu], [role=feed]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';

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
