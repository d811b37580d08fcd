// A grid with pinned columns draws each row as several elements with one aria-rowindex.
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
