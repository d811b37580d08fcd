// Writes drawn pieces as Markdown. Text from the page is escaped, so that it stays text.

import { collapse, shorten } from '../dom/dom.js';
import { flatText, outermost, piecesIn, webAddress, withoutInvisibles } from './drawn.js';
import { gridOf, isLayoutTable, isTable } from './grid.js';
import { styleOf } from '../dom/memo.js';

/** @typedef {import('./drawn.js').Piece} Piece */

/** @type {Record<string, string | undefined>} */
const EMPHASES = Object.assign(Object.create(null), { strong: '**', b: '**', em: '*', i: '*', del: '~~', s: '~~' });
/** Text has no control characters left, so these can stand for the end of a block, a line break and a frame. */
const [BLOCK_END, LINE_BREAK, FRAME_MARK] = ['\u0001', '\u0002', '\u0003'];
const MAX_ALT = 200;

/** @param {string} text */
function escapeText(text) {
  return text.replace(/[\\`*[\]<]|~(?=~)|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, '\\$&');
}

/** @param {string} line */
function escapeStart(line) {
  return line.replace(/^(?:[>|]|#+(?= |$)|[-+](?= |$)|[-=][-=:| ]*$)/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** @param {string} text @param {number} least */
function fenceFor(text, least) {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/**
 * Puts marks around each run of text, inside its spaces.
 * @param {string} text
 * @param {string} before
 * @param {string} after
 */
function wrapped(text, before, after) {
  return text
    .split(BLOCK_END)
    .map((run) => {
      const core = run.replaceAll(LINE_BREAK, ' ').trim();
      return core ? `${/^\s/.test(run) ? ' ' : ''}${before}${core}${after}${/\s$/.test(run) ? ' ' : ''}` : run;
    })
    .join(BLOCK_END);
}

/** @param {string} address */
function destination(address) {
  return `(${address.replace(/[()<>\\\s|`]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0').toUpperCase()}`)})`;
}

/** @param {Piece} piece */
function imageOf({ element, seen }) {
  const alt = escapeText(shorten(collapse(withoutInvisibles(element.getAttribute('alt') ?? '')), MAX_ALT));
  const address = webAddress(/** @type {HTMLImageElement} */ (element).currentSrc || element.getAttribute('src'));
  return alt && seen ? `![${alt}]${destination(address)}` : '';
}

/** @param {Piece | string} piece @param {Piece} parent @returns {string} */
function inlineOf(piece, parent) {
  if (typeof piece === 'string') {
    const keepsLines = piece.includes('\n') && styleOf(parent.element).whiteSpaceCollapse !== 'collapse';
    return escapeText(keepsLines ? piece.replaceAll('\n', LINE_BREAK) : piece);
  }
  const { element, tag } = piece;
  if (tag === 'br') return LINE_BREAK;
  if (tag === 'img') return imageOf(piece);
  if (element instanceof HTMLInputElement)
    return element.type === 'checkbox' && piece.seen ? `[${element.checked ? 'x' : ' '}] ` : '';
  let text = /^(code|kbd|samp|tt|pre)$/.test(tag)
    ? flatText(piece)
    : piece.children.map((child) => inlineOf(child, piece)).join('');
  if (text && /^(code|kbd|samp|tt|pre)$/.test(tag)) {
    const [fence, pad] = [fenceFor(text, 1), text.includes('`') ? ' ' : ''];
    text = fence + pad + text + pad + fence;
  }
  const [emphasis, address] = [EMPHASES[tag], tag === 'a' && webAddress(element.getAttribute('href'))];
  if (emphasis && !EMPHASES[parent.tag]) text = wrapped(text, emphasis, emphasis);
  if (address) text = wrapped(text.replaceAll(BLOCK_END, ' '), '[', `]${destination(address)}`);
  if (piece.isBlock && !isInRow(piece, parent)) return BLOCK_END + text + BLOCK_END;
  return piece.isBlock || styleOf(element).display.startsWith('inline-') ? ` ${text} ` : text;
}

/**
 * In a flex row every child counts as a block, though a span there is still part of its line.
 * @param {Piece} piece
 * @param {Piece} parent
 */
function isInRow(piece, parent) {
  const { display, flexDirection } = styleOf(parent.element);
  return (
    display.endsWith('flex') &&
    flexDirection === 'row' &&
    /^(a|span|b|strong|em|i|small|code|time|svg|label)$/.test(piece.tag)
  );
}

/** @param {Piece} piece */
function oneLine(piece) {
  return collapse(
    piece.children
      .map((child) => inlineOf(child, piece))
      .join('')
      .replaceAll(BLOCK_END, ' ')
      .replaceAll(LINE_BREAK, ' '),
  );
}

/** @param {Piece} piece */
function codeBlock(piece) {
  let code = '';
  /** @param {Piece | string} each */
  const gather = (each) => {
    if (typeof each === 'string') return void (code += each);
    each.children.forEach(gather);
    if (each.tag === 'br' || (each.isBlock && !code.endsWith('\n'))) code += '\n';
  };
  gather(piece);
  const classes = [piece.element.firstElementChild, piece.element, piece.element.parentElement?.parentElement]
    .map((each) => each?.getAttribute('class'))
    .join(' ');
  const language = /\b(?:language|lang|highlight)-([\w+#]{1,20})/.exec(classes)?.[1] ?? '';
  const fence = fenceFor(code, 3);
  return code.trim() ? [`${fence}${language}\n${code.replace(/^\n+/, '').trimEnd()}\n${fence}`] : [];
}

/** @param {Piece} table */
function tableBlocks(table) {
  const { head, body, width } = gridOf([table]);
  if (!table.size || !width) return [];
  const line = (/** @type {string[]} */ cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  const titles = Array.from({ length: width }, (_, x) =>
    [...new Set(head.map((row) => row[x]))]
      .map((cell) => (cell ? oneLine(cell) : ''))
      .join(' ')
      .trim(),
  );
  const rows = body.map((row) => line(row.map((cell, x) => (cell && cell !== row[x - 1] ? oneLine(cell) : ''))));
  const captions = piecesIn(table)
    .filter((child) => child.tag === 'caption')
    .flatMap(blocksIn);
  return [...captions, [line(titles), line(titles.map(() => '---')), ...rows].join('\n')];
}

/** @param {Piece} list */
function listBlock(list) {
  let number = list.element instanceof HTMLOListElement ? Math.max(list.element.start, 0) : NaN;
  const items = list.children.flatMap((item) => {
    const blocks =
      typeof item === 'string' || item.role !== 'listitem' ? blocksIn({ ...list, children: [item] }) : blocksIn(item);
    if (!blocks.length) return [];
    const marker = Number.isNaN(number) ? '- ' : `${number++}. `;
    const text = blocks.map((block, i) => (i === 0 ? '' : /^(-|1\.) /.test(block) ? '\n' : '\n\n') + block).join('');
    return marker + text.replace(/\n(?!\n)/g, `\n${' '.repeat(marker.length)}`);
  });
  return items.length ? [items.join('\n')] : [];
}

/** @param {Piece} piece */
function isStructure(piece) {
  return (
    piece.frame ||
    isTable(piece) ||
    piece.role === 'heading' ||
    piece.role === 'list' ||
    /^(pre|blockquote|hr)$/.test(piece.tag)
  );
}

/** @param {Piece} piece @returns {string[]} */
export function blocksOf(piece) {
  const { tag, role, element } = piece;
  if (piece.frame) return [FRAME_MARK + piece.frame];
  if (role === 'heading') {
    const level = Math.min(Math.max(parseInt(element.getAttribute('aria-level') ?? tag.slice(1), 10) || 2, 1), 6);
    return piece.size || oneLine(piece) ? [`${'#'.repeat(level)} ${oneLine(piece).replace(/ (#+)$/, ' \\$1')}`] : [];
  }
  if (tag === 'pre') return codeBlock(piece);
  if (tag === 'hr') return ['---'];
  if (role === 'list') return listBlock(piece);
  if (isTable(piece) && !isLayoutTable(piece)) return tableBlocks(piece);
  const blocks = blocksIn(piece);
  if (tag === 'blockquote' && blocks.length) return [blocks.join('\n\n').replace(/^/gm, '> ')];
  const address = tag === 'a' && webAddress(element.getAttribute('href'));
  // A card that is one link keeps its address on its first line.
  if (address && /^(#+ )?[^\n[\]]+$/.test(blocks[0] ?? ''))
    blocks[0] = blocks[0].replace(/^(#+ )?(.*)/, (_, marks = '', text) => `${marks}[${text}]${destination(address)}`);
  return blocks;
}

/** @param {Piece} piece @returns {string[]} */
function blocksIn(piece) {
  /** @type {string[][]} */
  const blocks = [];
  let run = '';
  const endRun = () => {
    blocks.push(
      run
        .split(BLOCK_END)
        .map((text) => text.split(LINE_BREAK).map(collapse).filter(Boolean).map(escapeStart).join('  \n'))
        .filter(Boolean),
    );
    run = '';
  };
  for (const child of piece.children) {
    if (typeof child !== 'string' && outermost(child, isStructure).length) {
      endRun();
      blocks.push(blocksOf(child));
    } else {
      run += inlineOf(child, piece);
    }
  }
  endRun();
  return blocks.flat();
}
