// Answers `extract`: a table or repeated cards as columns and rows.

import { cardsIn, fieldsOf } from './cards.js';
import { checkedState, shownValue } from '../tree/describe.js';
import { collapse, descendants } from '../dom/dom.js';
import { drawnTrees, flatText, outermost, webAddress, withoutInvisibles } from './drawn.js';
import { gridOf, isTable } from './grid.js';
import { iconOf } from '../tree/looks.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { virtualRange } from '../tree/virtual.js';
import { isPassword } from '../dom/watch.js';

/** @typedef {import('./drawn.js').Piece} Piece */

const MAX_CARD_COLUMNS = 200;

/** @param {Piece} piece */
function fieldValue({ element, tag, seen }) {
  if (!seen || !/^(input|select|textarea|progress|meter)$/.test(tag) || isPassword(element)) return '';
  return ` ${withoutInvisibles(String(checkedState(element) ?? shownValue(element)))} `;
}

/** @param {Piece} piece */
function pictureWords({ tag, element, seen }) {
  const words = !seen
    ? ''
    : tag === 'img'
      ? element.getAttribute('alt')
      : (tag === 'svg' || tag === 'i') && iconOf(element);
  return words ? ` ${withoutInvisibles(words)} ` : '';
}

/** A cell that has only a picture or an icon is known by that. @param {Piece | undefined} piece */
function cellText(piece) {
  if (!piece) return '';
  return flatText(piece, fieldValue) || flatText(piece, pictureWords);
}

/** @param {Piece | undefined} cell */
function cellLink(cell) {
  const [link] = cell ? outermost(cell, (each) => each.tag === 'a' && each.seen) : [];
  return link ? webAddress(link.element.getAttribute('href')) : '';
}

/** @param {Piece[]} tops @param {boolean} urls */
function fromTable(tops, urls) {
  const { head, body, width, tooWide } = gridOf(tops);
  const columns = Array.from({ length: width }, (_, x) => {
    const name =
      collapse([...new Set(head.map((row) => row[x]))].map((cell) => (cell ? flatText(cell) : '')).join(' ')) ||
      `column ${x + 1}`;
    const linked = urls && body.some((row) => cellLink(row[x]));
    return [{ name, x, read: cellText }, ...(linked ? [{ name: `${name} url`, x, read: cellLink }] : [])];
  }).flat();
  return {
    columns: columns.map(({ name }) => name),
    rows: body.map((row) => columns.map(({ x, read }) => read(row[x]))),
    tooWide,
  };
}

/** @param {Piece[]} cards */
function fromCards(cards) {
  const rows = cards.map(
    (card) => new Map(fieldsOf(card, (piece) => flatText(piece, fieldValue)).map((field) => [field.key, field])),
  );
  const all = [...new Map(rows.flatMap((row) => [...row]))];
  const columns = all.slice(0, MAX_CARD_COLUMNS);
  return {
    columns: columns.map(([, { name }]) => name),
    rows: rows.map((row) => columns.map(([key]) => row.get(key)?.value ?? '')),
    tooWide: all.length > columns.length,
  };
}

/** What a virtual list says of the rows that it has drawn. @param {Element} element */
function drawnRange(element) {
  const lists = [element, ...descendants(element, 50).filter((each) => each.hasAttribute('aria-rowcount'))];
  return lists.map(virtualRange).find(Boolean) ?? '';
}

/**
 * @param {{records: number[], urls: boolean}} args one element that holds the rows, the rows themselves, or none for
 * the document
 */
export function extractRows({ records, urls }) {
  const elements = records.length ? records.map(elementOf) : [document.documentElement];
  const { pieces, partial } = drawnTrees(elements);
  if (!pieces.some((piece) => piece.size || piece.seen))
    throw new Refusal('hidden', 'is not visible', { hint: 'open the menu, tab or section that holds it' });
  if (records.length > 1) {
    if (pieces.some(isTable)) return null;
    return {
      ...(pieces.every((piece) => piece.role === 'row') ? fromTable(pieces, urls) : fromCards(pieces)),
      partial,
    };
  }
  const [holder] = pieces;
  const tables = outermost(holder, (each) => isTable(each) || /^(tbody|tr)$/.test(each.tag)).filter(
    (table) => table === holder || table.size,
  );
  if (tables.length === 1 && tables[0].size >= holder.size / 3)
    return { ...fromTable(tables, urls), partial, range: drawnRange(tables[0].element) };
  if (tables.length > 1 && tables.reduce((sum, table) => sum + table.size, 0) >= holder.size / 2) {
    throw new Refusal('ambiguous', `holds ${tables.length} tables`, {
      final: true,
      offers: tables.slice(0, 8).map((table) => table.element),
      hint: 'name one of them',
    });
  }
  const cards = cardsIn(holder);
  const frames = outermost(holder, (each) => each.frame);
  if (!cards.length && frames.length === 1) return { frame: frames[0].frame };
  if (!cards.length && (holder.role !== 'list' || holder.size)) {
    throw new Refusal('failed', 'holds no table and nothing that repeats', {
      final: true,
      hint: 'name a table, a list, or a selector that matches each card; `read` gives prose',
    });
  }
  return { ...fromCards(cards), partial, range: drawnRange(holder.element) };
}
