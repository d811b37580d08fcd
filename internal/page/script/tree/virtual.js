// A virtual list draws only the rows near its viewport. Its line says which of how many.

import { asRanges } from './calendar.js';
import { elementsIn } from '../dom/dom.js';

/** @param {Element} list @returns {string} empty if the list is not virtual */
export function virtualRange(list) {
  if (list.hasAttribute('aria-rowcount')) return declaredRows(list);
  if (list.parentElement?.closest('[aria-rowcount]') || list.querySelector(':scope > [aria-rowcount]')) return '';
  const item = list.querySelector('[aria-setsize][aria-posinset]');
  if (!item?.parentElement) return estimatedRows(list);
  const places = elementsIn(item.parentElement)
    .map((each) => Number(each.getAttribute('aria-posinset')))
    .filter(Boolean);
  return rangeText(places, Number(item.getAttribute('aria-setsize')));
}

/** Says which of a grid's columns are drawn, unless all are. @param {Element} grid */
export function drawnColumns(grid) {
  const total = Number(grid.getAttribute('aria-colcount'));
  if (!(total > 0)) return '';
  const places = [...grid.querySelectorAll('[aria-colindex]')].slice(0, 500).flatMap((cell) => {
    const span = Math.min(Number(cell.getAttribute('aria-colspan')) || 1, 100);
    return Array.from({ length: span }, (_, i) => Number(cell.getAttribute('aria-colindex')) + i);
  });
  const drawn = [...new Set(places)].filter((place) => place > 0).sort((a, b) => a - b);
  return drawn.length && drawn.length < total ? `columns ${asRanges(drawn).replaceAll(' ', '')} of ${total}` : '';
}

/** @param {number[]} places @param {number} total */
function rangeText(places, total) {
  if (!places.length || !Number.isInteger(total) || (total >= 0 && new Set(places).size >= total)) return '';
  const [first, last] = [places.reduce((a, b) => Math.min(a, b)), places.reduce((a, b) => Math.max(a, b))];
  return `rows ${first}-${last} of ${total < 0 ? 'more' : total}`;
}

/** ARIA counts header rows, and a person does not. @param {Element} grid */
function declaredRows(grid) {
  const rows = [...grid.querySelectorAll('tr[aria-rowindex], [role=row][aria-rowindex]')];
  /** @param {Element} row */
  const indexOf = (row) => Number(row.getAttribute('aria-rowindex'));
  const headers = new Set(
    rows.filter((row) => row.querySelector('[role=columnheader]') ?? row.closest('thead')).map(indexOf),
  );
  const places = rows
    .map(indexOf)
    .filter((index) => index > 0 && !headers.has(index))
    .map((index) => index - headers.size);
  const total = Number(grid.getAttribute('aria-rowcount'));
  return rangeText(places, total < 0 ? total : total - headers.size);
}

/** Without ARIA, such a list shows by rows of one height that fill little of its length. @param {Element} pane */
function estimatedRows(pane) {
  if (pane.scrollHeight < 4 * pane.clientHeight) return '';
  let holder = pane;
  for (let depth = 0; holder.childElementCount < 4; depth++) {
    const inner = elementsIn(holder).sort((a, b) => b.childElementCount - a.childElementCount)[0];
    if (!inner || depth > 4) return '';
    holder = inner;
  }
  if (holder.childElementCount > 300) return '';
  const boxes = elementsIn(holder)
    .filter((row) => row.textContent?.trim())
    .map((row) => row.getBoundingClientRect())
    .sort((a, b) => a.top - b.top);
  if (boxes.length < 3) return '';
  const step = (boxes[boxes.length - 1].top - boxes[0].top) / (boxes.length - 1);
  if (
    step < 5 ||
    step * boxes.length > pane.scrollHeight / 2 ||
    boxes.some((box) => Math.abs(box.height - step) > step / 2)
  )
    return '';
  const first = Math.round((boxes[0].top - pane.getBoundingClientRect().top + pane.scrollTop) / step) + 1;
  return `rows ${first}-${first + boxes.length - 1} of ${Math.round(pane.scrollHeight / step)}`;
}
