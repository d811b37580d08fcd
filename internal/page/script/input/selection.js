// Selects text by its words.
import { bringIntoView } from './fields.js';
import { requireReach } from './aim.js';
import { closest } from '../dom/dom.js';
import { selectedText } from './effects.js';
import { isWordCharacter } from '../dom/matching.js';
import { elementOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isEditingHost } from '../tree/roles.js';
import { isPassword } from '../dom/watch.js';

const MAX_TEXTS = 20000;

/** Where the words stand in a text. They must do so once. @param {string} text @param {string} words */
function placeOf(text, words) {
  const pattern = new RegExp(words.trim().replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s*'), 'g');
  const all = [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
  const whole = all.filter(([start, end]) => !isWordCharacter(text[start - 1]) && !isWordCharacter(text[end]));
  const places = whole.length ? whole : all;
  if (!places.length) throw new Refusal('not_found', 'does not show', { quote: words, hint: '`get text` prints what it shows' });
  if (places.length > 1) {
    throw new Refusal('ambiguous', `shows ${places.length} times`, {
      quote: words,
      final: true,
      hint: 'give more words, or name a smaller element',
    });
  }
  return places[0];
}

/** @param {{record: number, words: string}} args */
export function selectWords({ record, words }) {
  const element = elementOf(record);
  requireReach(element);
  if (isPassword(element)) throw new Refusal('denied', 'is a password', { final: true, hint: 'use `fill` to replace it' });
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    const [start, end] = placeOf(element.value, words);
    element.focus();
    if (element.selectionStart !== null) element.setSelectionRange(start, end);
    return;
  }
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  /** @type {{node: Node, start: number}[]} */
  const pieces = [];
  let text = '';
  while (pieces.length < MAX_TEXTS && walker.nextNode()) {
    if (!walker.currentNode.parentElement?.checkVisibility({ visibilityProperty: true })) continue;
    pieces.push({ node: walker.currentNode, start: text.length });
    text += walker.currentNode.textContent;
  }
  const [start, end] = placeOf(text, words);
  const [first, last] = [start, end - 1].map((at) => pieces[pieces.findLastIndex((piece) => piece.start <= at)]);
  /** @type {HTMLElement | null} */ (closest(first.node.parentElement, isEditingHost))?.focus({ preventScroll: true });
  bringIntoView(first.node.parentElement ?? element);
  getSelection()?.setBaseAndExtent(first.node, start - first.start, last.node, end - last.start);
}

export function currentSelection() {
  return selectedText();
}
