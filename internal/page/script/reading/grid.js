// A table as rows of equally many cells.

import { outermost, piecesIn } from './drawn.js';
import { CELL_ROLES } from '../dom/vocabulary.js';

/** @typedef {import('./drawn.js').Piece} Piece */

const MAX_COLUMNS = 200;

/** @param {Piece} piece */
export function isTable(piece) {
  return piece.role === 'table' || piece.role === 'grid' || piece.role === 'treegrid';
}

/** @param {Piece} piece @param {string} name */
function countOf({ element }, name) {
  return parseInt(element.getAttribute(name) ?? element.getAttribute(`aria-${name}`) ?? '', 10);
}

/** A grid with pinned columns draws each row in several parts, and in any order. @param {Piece[]} rows */
function joinedRows(rows) {
  const cellsOf = (/** @type {Piece} */ row) => outermost(row, (each) => CELL_ROLES.has(each.role));
  if (!rows.every((row) => countOf(row, 'rowindex') > 0)) return rows.map(cellsOf);
  return [...Map.groupBy(rows, (row) => countOf(row, 'rowindex'))]
    .sort((a, b) => a[0] - b[0])
    .map(([, parts]) => parts.flatMap(cellsOf).sort((a, b) => countOf(a, 'colindex') - countOf(b, 'colindex') || 0));
}

/** @param {Piece[]} cells */
function isHeaderRow(cells) {
  const isHeader = (/** @type {Piece} */ cell) =>
    cell.role === 'columnheader' || (cell.tag === 'th' && cell.element.getAttribute('scope') !== 'row');
  return (
    cells[0].element.parentElement?.parentElement?.localName === 'thead' ||
    (cells.some(isHeader) && cells.every((cell, i) => isHeader(cell) || (i === 0 && !cell.size && cells.length > 1)))
  );
}

/** A cell that spans several places is in each of them. @param {Piece[]} tops a table, or its rows */
export function gridOf(tops) {
  const rows = joinedRows(
    tops.flatMap((each) => outermost(each, (inner) => inner.role === 'row')).filter((row) => row.size || row.seen),
  ).filter((cells) => cells.length);
  /** @type {(Piece | undefined)[][]} */
  const places = rows.map(() => []);
  rows.forEach((cells, y) => {
    let x = 0;
    for (const cell of cells) {
      while (places[y][x]) x++;
      const down = countOf(cell, 'rowspan');
      const end = Math.min(x + Math.max(countOf(cell, 'colspan') || 1, 1), MAX_COLUMNS);
      for (const row of places.slice(y, down === 0 ? undefined : y + Math.max(down || 1, 1)))
        for (let i = x; i < end; i++) row[i] = cell;
      x = end;
    }
  });
  const width = places.reduce((most, row) => Math.max(most, row.length), 0);
  const filled = places.map((row) => Array.from({ length: width }, (_, x) => row[x]));
  const firstOfBody = rows.findIndex((cells) => !isHeaderRow(cells));
  const headers = firstOfBody < 0 ? Math.min(rows.length, 1) : firstOfBody;
  return {
    head: filled.slice(0, headers),
    body: filled.slice(headers),
    width,
    tooWide: rows.some((cells) => cells.length > MAX_COLUMNS),
  };
}

/** Old pages lay themselves out with tables, whose cells hold whole sections. @param {Piece} table */
export function isLayoutTable(table) {
  return piecesIn(table).some(
    (child) =>
      outermost(child, (each) => isTable(each) || each.tag === 'pre' || each.frame || /^h[12]$/.test(each.tag)).length,
  );
}
