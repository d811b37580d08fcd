// The text that a person sees in an element. `get text` and the checks read it here, by the rules of the snapshot's
// walk.

import { childrenOf, isFrame } from './dom.js';
import { generatedText } from './generated.js';
import { isWordCharacter, withoutUnseen } from './matching.js';
import { memoized, styleOf } from './memo.js';
import { enterScope, scopeOf, showsText } from './visibility.js';
import { isControl } from '../tree/roles.js';
import { flowOf } from '../tree/walk.js';
import { LEAF_TAGS, UNRENDERED_TAGS } from './vocabulary.js';

/** @typedef {import('./visibility.js').Scope} Scope */

// Marks for the edges of boxes. Control characters in the page's own text are dropped, so it cannot hold one.
const [GAP, CELL, LINE, PARAGRAPH] = '\u0001\u0002\u0003\u0004';
/** A space that the style keeps. */
const KEPT_SPACE = '\u0005';
/* eslint-disable no-control-regex */
const MARKS = /[\u0001-\u0005]/g;
const EDGES = /[ \u0001-\u0004]+/g;
const LINE_ENDS = /[\u0002-\u0004\n]/;
/* eslint-enable no-control-regex */

/** @param {string} text @param {Element} parent */
function asDrawn(text, parent) {
  const style = styleOf(parent);
  const spaces =
    style.getPropertyValue('white-space-collapse') || (style.whiteSpace.startsWith('pre') ? 'preserve' : 'collapse');
  const drawn = withoutUnseen(text).replace(MARKS, '');
  const spaced =
    spaces === 'collapse'
      ? drawn.replace(/[ \t\r\n\f]+/g, ' ')
      : drawn.replaceAll(' ', spaces === 'preserve-breaks' ? ' ' : KEPT_SPACE);
  if (style.textTransform === 'uppercase') return spaced.toUpperCase();
  if (style.textTransform === 'lowercase') return spaced.toLowerCase();
  return style.textTransform === 'capitalize'
    ? spaced.replace(/(?<![\p{L}\p{N}'’])\p{Ll}/gu, (first) => first.toUpperCase())
    : spaced;
}

/** A closed list shows only its choice. What a field holds is its value, and not text. @param {Element} element */
function captionOf(element) {
  if (element instanceof HTMLSelectElement) {
    const shown = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
    return [...shown].map((option) => option.label).join('\n');
  }
  return element instanceof HTMLInputElement && /^(submit|reset|button)$/.test(element.type) ? element.value : '';
}

/** @param {Element} element @param {Scope} scope @param {{element: Element, scope: Scope}} outer */
function edgeOf(element, scope, outer) {
  if (scope.display === 'table-cell') return CELL;
  const flow = flowOf(element, scope, outer);
  if (flow === 'block') return element.localName === 'p' ? PARAGRAPH : LINE;
  if (flow === 'word' || isControl(element)) return GAP;
  const { marginLeft, marginRight, paddingLeft, paddingRight } = styleOf(element);
  return [marginLeft, marginRight, paddingLeft, paddingRight].some((length) => parseFloat(length) > 1) ? GAP : '';
}

/** It keeps its own stack, since pages nest deeply. */
const markedText = memoized((/** @type {Element} */ root) => {
  let text = '';
  /** @type {{element: Element, scope: Scope, children: ArrayLike<Node>, next: number, edge: string}[]} */
  const stack = [];
  /** @param {Element} element @param {Scope | null} scope */
  const enter = (element, scope) => {
    if (!scope) return;
    const outer = stack.at(-1);
    const edge = outer ? edgeOf(element, scope, outer) : '';
    const isLeaf = LEAF_TAGS.has(element.localName) || isFrame(element);
    const isSkipped = isLeaf || (scope.rect && styleOf(element).contentVisibility === 'hidden');
    const isEmpty = !isLeaf && !element.firstChild && scope.rect?.width;
    const own = isEmpty ? generatedText(element, '::before') + generatedText(element, '::after') : captionOf(element);
    text += edge + (own && showsText(element, scope) ? own.replace(MARKS, '') : '');
    stack.push({ element, scope, children: isSkipped ? [] : childrenOf(element), next: 0, edge });
  };
  if (!UNRENDERED_TAGS.has(root.localName)) enter(root, scopeOf(root));
  for (let level; (level = stack.at(-1));) {
    const child = level.children[level.next++];
    if (!child) text += stack.pop()?.edge;
    else if (child instanceof Text)
      text += showsText(level.element, level.scope) ? asDrawn(child.data, level.element) : '';
    else if (!(child instanceof Element) || UNRENDERED_TAGS.has(child.localName)) continue;
    else if (child.localName === 'br') text += '\n';
    else enter(child, enterScope(child, styleOf(child), level.scope));
  }
  return text;
});

/** @param {string} marked */
function withSpaces(marked) {
  return marked
    .replace(EDGES, (edges, at) => {
      const [before, after] = [marked[at - 1], marked[at + edges.length]];
      if (before === '\n' || after === '\n') return '';
      if (edges.includes(PARAGRAPH)) return '\n\n';
      if (edges.includes(LINE)) return '\n';
      if (edges.includes(CELL)) return '\t'.repeat(Math.ceil((edges.split(CELL).length - 1) / 2));
      return edges.includes(' ') || (isWordCharacter(before) && isWordCharacter(after)) ? ' ' : '';
    })
    .replaceAll(KEPT_SPACE, ' ')
    .trim();
}

/** Blocks are on lines of their own, and cells are parted by tabs. @param {Element} element */
export function visibleText(element) {
  return withSpaces(markedText(element));
}

/**
 * The pieces of an element's text that can name it: each line, also without its counts and icons.
 * @param {Element} element
 * @param {boolean} withParts a part of a line that is set off, as by a badge or a link, counts too
 */
export function phrasesOf(element, withParts) {
  return markedText(element)
    .split(LINE_ENDS)
    .flatMap((line) => {
      const parts = line.split(GAP);
      if (parts.length === 1) return line;
      return [line, parts.filter((part) => /\p{L}/u.test(part)).join(GAP), ...(withParts ? parts : [])];
    })
    .map(withSpaces)
    .filter(Boolean);
}
