// Answers `read`: finds a document's main content.

import { drawnTrees, outermost, piecesIn } from './drawn.js';
import { blocksOf } from './markdown.js';
import { elementOf } from '../refs/records.js';
import { setOf } from '../dom/vocabulary.js';

/** @typedef {import('./drawn.js').Piece} Piece */

const AROUND_PAGE = setOf('banner contentinfo complementary');
const NOT_CONTENT = setOf('navigation search menu menubar toolbar tooltip dialog alertdialog listbox');
/** Pages without landmarks name the same things in their markup. */
const FURNITURE = /^(site-|page-|main-)?(nav|navbar|navigation|menu|sidebar|footer|breadcrumbs?|cookies?(-\w+)?)$/i;

/** @param {Piece} piece @returns {number} frames count as a paragraph each */
function weightOf(piece) {
  return piece.size + 200 * outermost(piece, (each) => each.frame).length;
}

/** @param {Piece} piece @param {(piece: Piece) => boolean} isNoise @returns {Piece} */
function without(piece, isNoise) {
  // The title of an accordion is a button inside a heading.
  if (piece.role === 'heading' || piece.role === 'columnheader') return piece;
  const children = piece.children
    .filter((child) => typeof child === 'string' || !isNoise(child))
    .map((child) => (typeof child === 'string' ? child : without(child, isNoise)));
  return {
    ...piece,
    children,
    size: children.reduce((sum, child) => sum + (typeof child === 'string' ? child.trim().length : child.size), 0),
  };
}

/** @param {Piece} piece */
function isApparatus({ role, tag, element, children }) {
  return (
    NOT_CONTENT.has(role) ||
    (role === 'button' &&
      tag !== 'summary' &&
      !element.hasAttribute('aria-expanded') &&
      !children.some((child) => typeof child !== 'string' && child.role === 'heading'))
  );
}

/** @param {Piece} page */
function mainContent(page) {
  const mains = outermost(page, (each) => each.role === 'main')
    .map((main) => without(main, isApparatus))
    .filter(weightOf);
  if (mains.length) return mains;
  const holdsTitle = (/** @type {Piece} */ piece) => outermost(piece, (each) => each.tag === 'h1').length > 0;
  const isNamedFurniture = (/** @type {Piece} */ { element, size }) =>
    size < page.size / 2 &&
    [element.getAttribute('id') ?? '', ...element.classList].some((name) => FURNITURE.test(name));
  const body = without(
    page,
    (each) => isApparatus(each) || ((AROUND_PAGE.has(each.role) || isNamedFurniture(each)) && !holdsTitle(each)),
  );
  const articles = outermost(body, (each) => each.role === 'article');
  if (articles.length === 1 && articles[0].size > body.size / 2 && (holdsTitle(articles[0]) || !holdsTitle(body)))
    return articles;
  return weightOf(body) ? [body] : piecesIn(page);
}

/** @param {{record?: number}} args an element to read whole, in place of the main content */
export function readArticle({ record }) {
  const root = record ? elementOf(record) : document.documentElement;
  const { pieces, partial } = drawnTrees(root ? [root] : []);
  const chosen = record
    ? pieces.map((piece) => ({ ...piece, role: 'generic', tag: 'div', children: [piece], frame: undefined }))
    : pieces.flatMap(mainContent);
  return {
    markdown: chosen.flatMap(blocksOf).join('\n\n'),
    partial,
    title: document.title.slice(0, 200),
    url: location.href,
  };
}
