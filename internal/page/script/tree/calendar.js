// A month's days would take forty lines. Folded, it shows the days that stand out, and one to copy as a target.

/** @typedef {import('./walk.js').Branch} Branch */

const SHORTEST_MONTH = 28;
const MAX_LINES = 150;

/** Writes ascending numbers as "1-3, 9". @param {number[]} numbers */
export function asRanges(numbers) {
  const ends = numbers.filter((each, i) => numbers[i + 1] !== each + 1);
  return numbers
    .filter((each, i) => numbers[i - 1] !== each - 1)
    .map((start, i) => (start === ends[i] ? `${start}` : `${start}-${ends[i]}`))
    .join(', ');
}

/** @param {Branch} holder @param {Branch[]} found @returns {Branch[]} the innermost controls */
function controlsIn(holder, found = []) {
  for (const child of holder.children) {
    const count = found.length;
    if (count < MAX_LINES && controlsIn(child, found).length === count && child.line.operable) found.push(child);
  }
  return found;
}

/** @param {Branch} grid */
export function foldCalendar(grid) {
  if (grid.children.length > 60) return;
  const controls = controlsIn(grid);
  const numbers = controls.map(({ element }) => Number(/^\s*(\d\d?)\s*$/.exec(element.textContent ?? '')?.[1]));
  const first = numbers.indexOf(1);
  let count = 0;
  while (first >= 0 && numbers[first + count] === count + 1) count++;
  if (count < SHORTEST_MONTH || count > 31 || numbers.filter(Boolean).length > 49) return;
  const days = controls.slice(first, first + count);
  /** @param {Branch} day @param {RegExp} states */
  const has = (day, states) => day.line.states?.some((state) => states.test(state));
  const closed = days.flatMap((day, i) => (has(day, /disabled/) ? [i + 1] : []));
  const example = days.find((day) => !has(day, /disabled/));
  grid.line.operable = true;
  grid.line.notes = [['days', `1-${count}`]];
  if (closed.length) grid.line.notes.push(['disabled', asRanges(closed)]);
  grid.line.states = [...(grid.line.states ?? []), 'folded'];
  grid.children = controls.filter((each, i) =>
    !numbers[i] ? each.line.role !== 'row' : each === example || has(each, /selected|checked|pressed|current/));
}
