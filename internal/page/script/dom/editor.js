// Code editors draw their own text in a fixed-width font, and take keys through a field that is out of sight.
import { parentOf, rangeOf } from './dom.js';
import { memoized, styleOf } from './memo.js';
import { queryStatic } from './watch.js';

const MAX_CLIMB = 3;
const MAX_TEXTS = 5000;

/** @param {Element} element */
function isFixedWidth(element) {
  return /mono|courier|consol|menlo/i.test(styleOf(element).fontFamily);
}

/** @param {Element} field */
function isOutOfSight(field) {
  const { opacity, color } = styleOf(field);
  const boxes = [field, parentOf(field) ?? field].map((each) => each.getBoundingClientRect());
  return opacity === '0' || /, 0\)$/.test(color) || boxes.some(({ width, height }) => Math.min(width, height) <= 3);
}

/** The editor for which an element collects keys. */
export const editorAround = memoized((/** @type {Element} */ element) => {
  const hasContext = Boolean(/** @type {any} */ (element).editContext);
  if ((element.localName !== 'textarea' && !hasContext) || element.ariaHidden === 'true') return null;
  if (!element.checkVisibility() || (hasContext ? element.firstChild : !isOutOfSight(element))) return null;
  const own = element.getBoundingClientRect();
  for (let box = parentOf(element), climbed = 0; box && climbed < MAX_CLIMB; box = parentOf(box), climbed++) {
    const { width, height } = box.getBoundingClientRect();
    if (width < 40 || height < 12) continue;
    // A field that covers its box holds the whole text itself.
    if (box === document.body || (!hasContext && own.width >= 0.9 * width && own.height >= 0.9 * height)) return null;
    const drawn = [...box.querySelectorAll('div, pre')].slice(0, 40);
    return drawn.some((each) => !each.contains(element) && isFixedWidth(each)) ? box : null;
  }
  return null;
});

const editors = memoized(() => new Set(queryStatic('textarea, [role=textbox]:empty').map(editorAround)));

/** @param {Element} element */
export function isEditor(element) {
  return editors(null).has(element);
}

/** The pieces of text that an editor has drawn, without the numbers in its gutter. @param {Element} editor */
function drawnPieces(editor) {
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  const pieces = [];
  while (pieces.length < MAX_TEXTS && walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const holder = node.parentElement;
    if (!holder?.checkVisibility({ visibilityProperty: true }) || holder.localName === 'textarea') continue;
    const box = rangeOf(node).getClientRects()[0];
    if (box) pieces.push({ box, holder, text: node.data.replaceAll('\u00a0', ' ').replaceAll('\u200b', '') });
  }
  return pieces.filter(({ text, holder }) => !/^\d+$/.test(text) || !/right|end/.test(styleOf(holder).textAlign));
}

/** The lines that an editor has drawn, which it keeps in no particular order. @param {Element} editor */
export function editorText(editor) {
  const pieces = drawnPieces(editor);
  const top = Math.min(...pieces.map(({ box }) => box.top));
  /** @type {string[]} */
  const lines = [];
  for (const { box, holder, text } of pieces) {
    const line = Math.round((box.top - top) / (parseFloat(styleOf(holder).lineHeight) || box.height));
    if (line < MAX_TEXTS) lines[line] = (lines[line] ?? '') + text;
  }
  return Array.from(lines, (line) => line ?? '').join('\n');
}

/**
 * Tells an editor that has made room for lines which it has not drawn.
 * @param {Element} editor the box around a collecting field, or an editable element
 */
export function drawsOnlyPart(editor) {
  const pieces = drawnPieces(editor);
  if (!pieces.length || !isFixedWidth(pieces[0].holder)) return false;
  const drawn = Math.max(...pieces.map(({ box }) => box.bottom)) - Math.min(...pieces.map(({ box }) => box.top));
  const inside = [editor, ...editor.querySelectorAll('div')].slice(0, 200);
  const room = Math.max(...inside.filter((each) => each.scrollHeight < 1e6).map((each) => each.scrollHeight));
  let view = innerHeight;
  for (let box = /** @type {Element | null} */ (editor); box; box = parentOf(box))
    if (box === editor || styleOf(box).overflowY !== 'visible') view = Math.min(view, box.clientHeight);
  // Editors leave up to a screen of room after the last line.
  return drawn >= 0.5 * view && room > drawn + view + 40;
}
