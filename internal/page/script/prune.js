// Shapes a finished branch so that nothing is said twice and no line is spent on nothing.

import { CELL_ROLES, FIELD_ROLES, setOf } from './words.js';

/** @typedef {import('./walk.js').Branch} Branch */

/** These mean something even with nothing inside, given a name or a value. */
const SELF_STANDING = setOf('img heading progressbar meter tooltip');
/** Their first text is printed as their name. */
const CAPTIONED = setOf('alert status log listitem article tooltip');
const DISPENSABLE = setOf('list group region listitem article application');

/** @param {Branch} branch */
const isText = (branch) => branch.line.role === 'text';
/** @param {string | undefined} text */
const squeezed = (text) => (text ?? '').replace(/\s+/g, '');

/** @param {Branch} owner @param {Branch} branch */
export function appendBranch(owner, branch) {
  const last = owner.children.at(-1);
  const { role, name, near } = branch.line;
  if (last && isText(last) && FIELD_ROLES.has(role) && last.line.name === (name ?? near)) owner.children.pop();
  const choice = last?.line.role === 'combobox' && isText(branch) && last.line.value === name;
  if (!choice) owner.children.push(branch);
}

/** @param {Branch} branch @returns {Branch[]} what takes its place */
export function finishBranch(branch) {
  const { line } = branch;
  if (line.role === 'row') joinCells(branch);
  dropRepeats(branch);
  if (line.operable || line.role === 'iframe' || CELL_ROLES.has(line.role)) return [branch];
  const [first] = branch.children;
  if (!first) return line.cells?.some(Boolean) || (SELF_STANDING.has(line.role) && (line.name || line.value)) ? [branch] : [];
  if (line.name || line.states) return [branch];
  if (DISPENSABLE.has(line.role) && (branch.children.length === 1 || !CAPTIONED.has(line.role))) return branch.children;
  if (CAPTIONED.has(line.role) && isText(first)) {
    line.name = first.line.name;
    branch.children.shift();
  }
  return [branch];
}

/** @param {Branch} branch */
function dropRepeats(branch) {
  const { line } = branch;
  if (!branch.children.length || (!line.name && !line.value)) return;
  const said = squeezed(line.name) + squeezed(line.value);
  const speaksForContent = line.operable || line.role === 'heading' || line.role === 'tooltip';
  branch.children = branch.children.filter((child) => {
    if (child.line.operable || child.children.length || !child.line.name) return true;
    return speaksForContent ? !said.includes(squeezed(child.line.name)) : !isText(child) || child.line.name !== line.name;
  });
  // A heading that is only a link needs no name of its own.
  const [only, more] = branch.children;
  if (line.role === 'heading' && !line.operable && only && !more && only.line.name === line.name) line.name = undefined;
}

/** Puts each run of plain cells on one line, the first on the row's own. @param {Branch} row */
function joinCells(row) {
  /** @type {Branch[]} */
  const children = [];
  /** @type {import('./describe.js').Line | null} */
  let open = row.line;
  for (const cell of row.children) {
    const isCell = CELL_ROLES.has(cell.line.role) && !cell.line.operable;
    if (!isCell || !cell.children.every((child) => isText(child) || (child.line.role === 'img' && !child.line.operable))) {
      children.push(...isCell ? cell.children : [cell]);
      open = null;
      continue;
    }
    if (!open) children.push({ ...cell, children: [], line: open = { id: cell.line.id, role: 'text', y: cell.line.y } });
    (open.cells ??= []).push(cell.children.map((child) => child.line.name).join(' '));
  }
  row.children = children.filter((child) => !child.line.cells || !isText(child) || child.line.cells.some(Boolean));
  if (!row.line.cells?.some(Boolean)) row.line.cells = undefined;
}
