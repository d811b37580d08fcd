// Grids: rows that can be operated, and rows that pinned columns spread over several elements.
import { memoized } from '../dom/memo.js';

const GRIDS = '[role=grid], [role=treegrid], [role=table], table';

const rowsByIndex = memoized((/** @type {Element} */ grid) =>
  Map.groupBy(
    [...grid.querySelectorAll('[role=row][aria-rowindex], tr[aria-rowindex]')].filter((row) =>
      row.closest(GRIDS) === grid),
    (row) => row.getAttribute('aria-rowindex'),
  ),
);

/** The elements that together draw a row, from its first column on. @param {Element} row @returns {Element[]} */
export function piecesOf(row) {
  const index = row.getAttribute('aria-rowindex');
  const grid = index && row.closest(GRIDS);
  const pieces = (grid && rowsByIndex(grid).get(index)) || [];
  // Rows with the same parent are different rows, whatever their numbers say.
  if (!pieces.includes(row) || pieces.some((each) => each !== row && each.parentNode === row.parentNode)) return [row];
  /** @param {Element} piece */
  const firstColumn = (piece) => Number(piece.querySelector('[aria-colindex]')?.getAttribute('aria-colindex') ?? 1e9);
  return pieces.length === 1 ? pieces : pieces.toSorted((a, b) => firstColumn(a) - firstColumn(b));
}

/** A row has a ref if it expands, takes the focus, has cells that do, or is a choice. @param {Element} row */
export function isOperableRow(row) {
  const grid = row.closest('[role=grid], [role=treegrid]');
  if (!grid || row.querySelector('[role=columnheader]')) return false;
  if (row.matches('[aria-expanded], [tabindex], :has(> [role=gridcell][tabindex])')) return true;
  return grid.id !== '' && popupIds(/** @type {Document} */ (grid.getRootNode())).has(grid.id);
}

const popupIds = memoized((/** @type {Document} */ root) =>
  new Set([...root.querySelectorAll('[role=combobox]')].map((field) => field.getAttribute('aria-controls'))),
);
