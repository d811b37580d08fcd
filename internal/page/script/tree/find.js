// Finds the lines that hold a text, each with the row or card that it belongs to.

import { flatten, walkPage, withRecord } from './capture.js';
import { collapse, idOf, parentOf, within } from '../dom/dom.js';
import { isPageRoot } from '../dom/visibility.js';
import { headingAbove } from '../refs/places.js';
import { Walk } from './walk.js';

/** @typedef {import('./walk.js').Branch} Branch */

const MAX_GROUP = 12;
const MAX_GROUPS = 200;
const CONTEXT_CHARACTERS = 100;

/** @param {{text: string}} args */
export function findLines({ text }) {
  const wanted = collapse(text).toLowerCase();
  const flat = flatten(walkPage(new Walk({ detail: { all: true }, allowance: Infinity }), null));
  /** @type {import('./describe.js').Line[]} */
  const nodes = [];
  let [total, groups, printedTo, section] = [0, 0, 0, ''];
  for (const at of matchingLines(flat, wanted)) {
    total++;
    if (at < printedTo || ++groups > MAX_GROUPS) continue;
    const [start, end] = groupAround(flat, at);
    const group = flat.slice(Math.max(start, printedTo), end);
    printedTo = end;
    const isHeading = group[0].line.role === 'heading';
    const heading = isHeading ? (group[0].line.name ?? '') : headingAbove(group[0].element);
    if (heading !== section && !isHeading && heading)
      nodes.push({ id: -idOf(group[0].element), role: 'heading', name: heading });
    section = heading;
    const shift = (heading && !isHeading ? 1 : 0) - Math.min(...group.map((branch) => branch.line.depth ?? 0));
    for (const branch of group)
      nodes.push({ ...trimmed(withRecord(branch), wanted), depth: (branch.line.depth ?? 0) + shift, y: undefined });
  }
  return { nodes, total, more: groups > MAX_GROUPS };
}

/** A phrase may run through a link, which has a line of its own. @param {Branch[]} flat @param {string} wanted */
function matchingLines(flat, wanted) {
  const texts = flat.map(({ line }) =>
    collapse(
      [line.name, line.value, line.near, ...(line.cells ?? []), ...(line.options ?? [])].filter(Boolean).join(' '),
    ).toLowerCase(),
  );
  const direct = texts.flatMap((text, i) => (text.includes(wanted) ? [i] : []));
  if (direct.length) return direct;
  /** @param {number} from */
  const runsThrough = (from) =>
    texts
      .slice(from, from + 3)
      .join('')
      .replaceAll(' ', '')
      .indexOf(wanted.replaceAll(' ', ''));
  return texts.flatMap((text, i) =>
    runsThrough(i) >= 0 && runsThrough(i) < text.replaceAll(' ', '').length ? [i] : [],
  );
}

/**
 * Widens a match to its row, or else to the nearest small block with a control in it.
 * @param {Branch[]} flat
 * @param {number} at
 */
function groupAround(flat, at) {
  let [start, end] = [at, at + 1];
  const row = flat[at].element.closest('tr, li, article, [role=row], [role=listitem]');
  for (
    let box = /** @type {Element | null} */ (flat[at].element), climbed = 0;
    box && !isPageRoot(box) && climbed < 6;
    box = parentOf(box), climbed++
  ) {
    let [from, to] = [start, end];
    while (from > 0 && to - from <= MAX_GROUP && within(box, flat[from - 1].element)) from--;
    while (to < flat.length && to - from <= MAX_GROUP && within(box, flat[to].element)) to++;
    if (to - from > MAX_GROUP) break;
    const lines = flat.slice(from, to).map((branch) => branch.line);
    const complete = box === row || (!row && lines.length > 1 && lines.some((line) => line.operable));
    if (complete || climbed === 0) [start, end] = [from, to];
    if (complete) break;
  }
  return [start, end];
}

/**
 * Cuts a long text down to the part around the match.
 * @param {import('./describe.js').Line} line
 * @param {string} wanted
 */
function trimmed(line, wanted) {
  /** @param {string} text */
  const excerpt = (text) => {
    const at = Math.max(0, text.toLowerCase().indexOf(wanted));
    const [from, to] = [Math.max(0, at - CONTEXT_CHARACTERS), at + wanted.length + CONTEXT_CHARACTERS];
    return `${from > 0 ? '…' : ''}${text.slice(from, to).toWellFormed()}${to < text.length ? '…' : ''}`;
  };
  const options = line.options?.filter((option) => option.toLowerCase().includes(wanted)).slice(0, 12);
  return {
    ...line,
    name: line.role === 'text' && line.name ? excerpt(line.name) : line.name,
    value: line.value && excerpt(line.value),
    cells: line.cells?.map(excerpt),
    options,
    moreOptions: options?.length ? (line.options?.length ?? 0) - options.length : undefined,
  };
}
