// Shapes a finished branch so that nothing is said twice and no line is spent on nothing.

import { casingOf, drawnIn } from './casing.js';
import { piecesOf } from './grid.js';
import { CELL_ROLES, FIELD_ROLES, setOf } from '../dom/vocabulary.js';

/** @typedef {import('./walk.js').Branch} Branch */

/** These mean something even with nothing inside, given a name or a value. */
const SELF_STANDING = setOf('img heading progressbar meter tooltip');
/** Their first text is printed as their name. */
export const CAPTIONED = setOf('alert status log listitem article tooltip');
const FEW_OPTIONS = 10;
const DISPENSABLE = setOf('list group region listitem article application');

/** @param {Branch} branch */
const isText = (branch) => branch.line.role === 'text';
/** @param {string | undefined} text */
const squeezed = (text) => (text ?? '').replace(/\s+/g, '');

/** @param {Element} field @param {string | undefined} text */
function isDrawnIn(field, text) {
  const { choices, prompt } = drawnIn(field);
  return Boolean(text) && [prompt, choices.join(', '), choices.join(' ')].includes(text ?? '');
}

/** @param {Branch} owner @param {Branch} branch */
export function appendBranch(owner, branch) {
  const last = owner.children.at(-1);
  const { role, name, near } = branch.line;
  const isOwnText = (/** @type {Branch | undefined} */ other) =>
    other && isText(other) && ([name, near].includes(other.line.name) || isDrawnIn(branch.element, other.line.name));
  // What a field's own line says is not said before it too.
  if (FIELD_ROLES.has(role) || near) for (let i = 0; i < 2 &&
    isOwnText(owner.children.at(-1)); i++) owner.children.pop();
  // A picture beside a link of the same name, such as an avatar, adds nothing.
  if (last?.line.role === 'img' && !last.line.operable && !last.children.length && last.line.name === name) owner.children.pop();
  const choice = last?.line.role === 'combobox' && isText(branch) && isDrawnIn(last.element, name);
  if (!choice) owner.children.push(branch);
}

/** @param {Branch} branch @returns {Branch[]} what takes its place */
export function finishBranch(branch) {
  const { line } = branch;
  if (line.role === 'row') joinCells(branch);
  if (/^(grid|treegrid|table)$/.test(line.role)) joinPieces(branch);
  // A virtual grid keeps its rows in the order of their making, not of their showing.
  if (branch.element.hasAttribute('aria-rowcount')) sortRows(branch);
  dropRepeats(branch);
  if (isCasing(branch)) return branch.children;
  if (line.operable || line.role === 'iframe' || CELL_ROLES.has(line.role)) return [branch];
  const [first] = branch.children;
  if (!first)
    return line.cells?.some(Boolean) || (SELF_STANDING.has(line.role) && (line.name || line.value)) ? [branch] : [];
  if (line.name || line.states) return [branch];
  if (DISPENSABLE.has(line.role) && (branch.children.length === 1 || !CAPTIONED.has(line.role))) return branch.children;
  if (CAPTIONED.has(line.role) && isText(first)) {
    line.name = first.line.name;
    branch.children.shift();
  }
  return [branch];
}

/** The box that a widget draws around its one control needs no ref of its own. @param {Branch} branch */
function isCasing({ line, element, children }) {
  if (line.role !== 'clickable') return false;
  if (children.some((child) => casingOf(child.element)?.contains(element))) return true;
  const [only, more] = children;
  return only && !more && only.line.operable && [only.line.name, only.line.value].includes(line.name);
}

/** @param {Branch} branch */
function dropRepeats(branch) {
  const { line } = branch;
  if (!branch.children.length || (!line.name && !line.value)) return;
  // A heading that is a bar of controls is better read by its parts.
  if (line.role === 'heading' && !line.operable && branch.children.filter((child) => child.line.operable).length > 2)
    return void (line.name = undefined);
  const said = squeezed(line.name) + squeezed(line.value);
  const speaksForContent = line.operable || line.role === 'heading' || line.role === 'tooltip';
  branch.children = branch.children.filter((child) => {
    if (child.line.role === 'clickable' && !child.children.length && line.operable && child.line.name === line.name)
      return false;
    if (child.line.operable || child.children.length || !child.line.name) return true;
    if (child.line.role === 'img' && line.operable && line.name && line.role !== 'link') return false;
    return speaksForContent
      ? !said.includes(squeezed(child.line.name))
      : !isText(child) || child.line.name !== line.name;
  });
  // A heading that consists of links needs no name of its own.
  if (
    line.role === 'heading' &&
    !line.operable &&
    branch.children.map((child) => squeezed(child.line.name)).join('') === said
  )
    line.name = undefined;
}

/** Keeps, of a long list of options, those in view and those that are chosen. @param {Branch} list */
export function shortenOptions(list) {
  const kept = list.children.filter(
    ({ line }, i) => line.role !== 'option' || i < FEW_OPTIONS || line.y === 0 || line.states?.includes('selected'),
  );
  if (list.children.length - kept.length < FEW_OPTIONS) return;
  list.line.moreOptions = list.children.length - kept.length;
  list.children = kept;
}

/** Makes one row of the pieces that a grid draws in its pinned and its scrolling pane. @param {Branch} grid */
function joinPieces(grid) {
  if (!grid.element.querySelector('[aria-rowindex]')) return;
  /** @type {(holder: Branch) => Branch[]} */
  const rowsIn = (holder) => holder.children.flatMap((child) => (child.line.role === 'row' ? [child] : rowsIn(child)));
  const rows = new Map(rowsIn(grid).map((row) => [row.element, row]));
  /** @type {Set<Branch>} */
  const joined = new Set();
  for (const row of rows.values()) {
    const [first, ...rest] = piecesOf(row.element).flatMap((piece) => rows.get(piece) ?? []);
    for (const piece of first === row ? rest : []) {
      const { id, cells, y, operable } = piece.line;
      const isOpen = row.children.every((child) => /^(checkbox|radio)$/.test(child.line.role));
      if (cells && isOpen) row.line.cells = [...(row.line.cells ?? []), ...cells];
      else if (cells) row.children.push({ ...piece, line: { id, role: 'text', cells, y }, children: [] });
      row.children.push(...piece.children);
      row.line.operable ||= operable;
      joined.add(piece);
    }
  }
  /** @param {Branch} holder */
  const drop = (holder) => {
    holder.children = holder.children.filter((child) => !joined.has(child));
    for (const child of holder.children) if (child.line.role !== 'row') drop(child);
  };
  if (joined.size) drop(grid);
}

/** @param {Branch} grid */
function sortRows(grid) {
  /** @param {Branch} row */
  const indexOf = (row) => Number(row.element.getAttribute('aria-rowindex'));
  const rows = grid.children.filter(indexOf).sort((a, b) => indexOf(b) - indexOf(a));
  grid.children = grid.children.map((child) => (indexOf(child) ? (rows.pop() ?? child) : child));
}

/**
 * Passes the order of a sorted column to the control in its header, or else tells that the header needs a line.
 * @param {Branch} header
 */
function showSorting(header) {
  const order = header.line.states?.find((state) => state.startsWith('sort='));
  if (!order) return false;
  const [first] = header.children;
  if (first?.line.operable) first.line.states = [...(first.line.states ?? []), order];
  else if (first && isText(first)) header.line.name = header.children.shift()?.line.name;
  return !first?.line.operable;
}

/** Puts each run of plain cells on one line, the first on the row's own. @param {Branch} row */
function joinCells(row) {
  /** @type {Branch[]} */
  const children = [];
  /** @type {import('./describe.js').Line | null} */
  let open = row.line;
  for (const cell of row.children) {
    const isCell = CELL_ROLES.has(cell.line.role) && !cell.line.operable && !showSorting(cell);
    if (
      !isCell ||
      !cell.children.every((child) => isText(child) || (child.line.role === 'img' && !child.line.operable))
    ) {
      children.push(...(isCell ? cell.children : [cell]));
      // A box that selects the row does not keep the row's text off its line.
      if (row.line.cells || !children.every((child) => /^(checkbox|radio)$/.test(child.line.role))) open = null;
      continue;
    }
    if (!open)
      children.push({ ...cell, children: [], line: (open = { id: cell.line.id, role: 'text', y: cell.line.y }) });
    (open.cells ??= []).push(cell.children.map((child) => child.line.name).join(' '));
  }
  row.children = children.filter((child) => !child.line.cells || !isText(child) || child.line.cells.some(Boolean));
  if (!row.line.cells?.some(Boolean)) row.line.cells = undefined;
}
