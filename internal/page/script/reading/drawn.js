// What a person can read on a page, as a tree without any hidden text.

import { childrenOf, collapse, frameIds, isFrame, rangeOf } from '../dom/dom.js';
import { inkOf, isOnPlainPaper, isOutlined } from './colors.js';
import { styleOf } from '../dom/memo.js';
import { enterScope, overlaps, scopeAround } from '../dom/visibility.js';
import { roleOf } from '../tree/roles.js';
import { scanForRoots } from '../dom/watch.js';
import { UNRENDERED_TAGS, setOf } from '../dom/vocabulary.js';

/**
 * @typedef {object} Piece
 * @property {Element} element
 * @property {string} tag
 * @property {string} role
 * @property {boolean} isBlock
 * @property {boolean} seen its own box is visible
 * @property {(Piece | string)[]} children
 * @property {number} size how much text it holds
 * @property {string} [frame] the id of the frame that it shows
 */

const MAX_PIECES = 150000;
const MAX_PIECE_DEPTH = 400;
const MAX_DRAWN_TEXT = 8 << 20;
const SMALLEST_FONT = 4;
const FAINTEST_ALPHA = 0.08;
const FAINTEST_RATIO = 1.1;
const OPAQUE_TAGS = setOf('input select textarea img video audio canvas object embed progress meter');

/**
 * The first line of a text that can be scrolled to.
 * @param {Text} text
 * @param {import('../dom/visibility.js').Scope} scope
 */
export function lineInReach(text, scope) {
  if (!scope.shown || scope.faded) return undefined;
  return [...rangeOf(text).getClientRects()].find(
    (line) => line.width > 0.5 && line.height > 2 && overlaps(line, scope.inner.reach),
  );
}

/** @param {Text} text @param {Element} element @param {import('../dom/visibility.js').Scope} scope */
function isReadable(text, element, scope) {
  const line = lineInReach(text, scope);
  if (!line || parseFloat(styleOf(element).fontSize) < SMALLEST_FONT) return false;
  if (element instanceof SVGElement) return true;
  const { alpha, ratio, sheet, ink, paper } = inkOf(element);
  if (alpha < FAINTEST_ALPHA) return isOutlined(element);
  // Colours of one brightness can still be told apart by their hue. A frame shows its parent through it.
  const blendsIn = ratio < FAINTEST_RATIO && ink.every((value, i) => Math.abs(value - paper[i]) < 32);
  return !blendsIn || (!sheet && window !== top && paper[0] < 128) || !isOnPlainPaper(element, line);
}

/** @param {Element[]} roots @returns {{pieces: Piece[], partial: boolean}} */
export function drawnTrees(roots) {
  let [count, total, partial] = [0, 0, false];
  /**
   * @param {Element} element
   * @param {import('../dom/visibility.js').Scope | null} outer
   * @param {number} depth
   * @returns {Piece | null}
   */
  const pieceOf = (element, outer, depth) => {
    const [tag, style] = [element.localName, styleOf(element)];
    const scope = outer && !UNRENDERED_TAGS.has(tag) && enterScope(element, style, outer);
    if (!scope || scope.faded || /^(inset\((50|100)%|circle\(0(px|%)?[ )])/.test(style.clipPath)) return null;
    if (++count > MAX_PIECES || depth > MAX_PIECE_DEPTH || total > MAX_DRAWN_TEXT) {
      partial = true;
      return null;
    }
    const seen = scope.shown && (!scope.rect || (scope.rect.width > 2 && scope.rect.height > 2));
    /** @type {Piece} */
    const piece = {
      element,
      tag,
      role: roleOf(element),
      isBlock: !/^(inline|contents|ruby|math)/.test(scope.display),
      seen,
      children: [],
      size: 0,
    };
    if (isFrame(element)) return seen ? { ...piece, frame: frameIds.get(element) } : null;
    if (OPAQUE_TAGS.has(tag) || style.contentVisibility === 'hidden') return piece;
    for (const child of childrenOf(element)) {
      if (child instanceof Element) {
        const inner = pieceOf(child, scope, depth + 1);
        if (inner) piece.children.push(inner);
        piece.size += inner?.size ?? 0;
      } else if (child instanceof Text) {
        const size = child.data.trim().length;
        if (size && !isReadable(child, element, scope)) continue;
        piece.children.push(withoutInvisibles(child.data.slice(0, MAX_DRAWN_TEXT)));
        piece.size += size;
        total += size;
        partial ||= size > MAX_DRAWN_TEXT;
      }
    }
    return piece;
  };
  scanForRoots(true);
  return { pieces: roots.flatMap((root) => pieceOf(root, scopeAround(root), 0) ?? []), partial };
}

/** Tag characters spell words that no font draws, and icon fonts use the private ones. @param {string} text */
export function withoutInvisibles(text) {
  return text
    .toWellFormed()
    .replace(
      /(\u{1f3f4}[\u{e0020}-\u{e007f}]{1,7})|[^\P{Cc}\n\t]|[\u00ad\u200b\ufeff\ue000-\uf8ff\u{e0000}-\u{e007f}]/gu,
      '$1',
    );
}

/** @param {Piece} piece */
export function piecesIn(piece) {
  return piece.children.filter((child) => typeof child !== 'string');
}

/**
 * The outermost pieces that pass a test, the given one included.
 * @param {Piece} piece
 * @param {(piece: Piece) => unknown} test
 * @returns {Piece[]}
 */
export function outermost(piece, test) {
  return test(piece) ? [piece] : piecesIn(piece).flatMap((child) => outermost(child, test));
}

/**
 * A piece's text on one line.
 * @param {Piece} piece
 * @param {(piece: Piece) => string} [standIn] words for what has no text
 */
export function flatText(piece, standIn = () => '') {
  /** @param {Piece | string} each @returns {string} */
  const gather = (each) => {
    if (typeof each === 'string') return each;
    const text = standIn(each) + each.children.map(gather).join('');
    return each.isBlock || each.tag === 'br' ? ` ${text} ` : text;
  };
  return collapse(gather(piece));
}

/** An address that leads somewhere else, or nothing. @param {string | null} given */
export function webAddress(given) {
  const url = given ? URL.parse(given, document.baseURI) : null;
  const isHere =
    url?.hash !== undefined && given?.includes('#') && url.href.split('#')[0] === location.href.split('#')[0];
  return url && !isHere && /^(https?|mailto|tel|file):$/.test(url.protocol) && url.href.length <= 2000 ? url.href : '';
}
