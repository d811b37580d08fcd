// Finds what repeats inside an element, and names the fields of each repeat.

import { flatText, outermost, piecesIn, webAddress } from './drawn.js';

/** @typedef {import('./drawn.js').Piece} Piece */
/** @typedef {{key: string, name: string, value: string}} Field the key is its place in the card */

const MAX_CARD_DEPTH = 12;
const SAMPLED_CARDS = 30;
/** Classes that say how something looks, and not what it is. */
const STYLE_CLASS =
  /[\d:[/]|^(is|has|js|tw|gt|text|font|bg|flex|grid|col|row|items|justify|border|rounded|btn|css|sc|[a-z]{1,2})(-|$)|^(active|selected|odd|even|first|last|small|large|muted|bold|block|inline|left|right|truncate)$/;

/** @param {Piece} piece */
function ownClass({ element }) {
  return [...element.classList].find((name) => !STYLE_CLASS.test(name)) ?? '';
}

/** @param {Piece} piece */
function stepOf(piece) {
  return `/${piece.tag}.${piece.element.getAttribute('itemprop') ?? ownClass(piece)}`;
}

/** @param {Piece} piece */
function givenName(piece) {
  const declared = ['itemprop', 'data-label', 'data-field', 'data-testid', 'slot']
    .map((name) => piece.element.getAttribute(name))
    .find((name) => name && !/\d/.test(name));
  return declared ?? ownClass(piece).split('__').at(-1) ?? '';
}

/** @param {Piece} piece */
function kindOfField({ role, tag }) {
  if (role === 'link' || role === 'button') return role;
  return tag === 'strong' || tag === 'b' ? 'title' : tag === 'time' ? tag : 'text';
}

/** @param {Piece} card @param {(piece: Piece) => string} valueOf @returns {Field[]} */
export function fieldsOf(card, valueOf) {
  /** @type {Map<string, Field>} */
  const fields = new Map();
  /** @param {string} key @param {string} name @param {string} value @param {boolean} isList */
  const add = (key, name, value, isList) => {
    const known = fields.get(key);
    if (value && known && isList) known.value += `, ${value}`;
    else if (value && known) add(`${key}+`, name, value, false);
    else if (value) fields.set(key, { key, name, value });
  };
  /**
   * @param {Piece} piece
   * @param {string} key
   * @param {string} inherited the name of a wrapper that holds nothing else
   */
  const visit = (piece, key, inherited) => {
    const { element, tag, role } = piece;
    const given = piece === card ? '' : givenName(piece) || inherited;
    const parts = piecesIn(piece);
    const hasOwnText = piece.children.some((child) => typeof child === 'string' && /[\p{L}\p{N}\p{Sc}]/u.test(child));
    const isLeaf =
      role === 'heading' ||
      (piece === card
        ? !parts.some((part) => part.size && (part.isBlock || givenName(part))) && hasOwnText
        : hasOwnText || !parts.length);
    if (tag === 'img')
      return add(
        key,
        'image',
        piece.seen
          ? webAddress(/** @type {HTMLImageElement} */ (element).currentSrc || element.getAttribute('src'))
          : '',
        false,
      );
    if (isLeaf) {
      add(
        key,
        role === 'heading' ? 'title' : given || kindOfField(piece),
        valueOf(piece),
        Boolean(givenName(piece)) || tag === 'li',
      );
    } else {
      if (hasOwnText)
        add(
          key,
          'text',
          flatText({ ...piece, children: piece.children.map((child) => (typeof child === 'string' ? child : ' ')) }),
          false,
        );
      parts.forEach((part, i) => {
        const term = part.tag === 'dd' && parts[i - 1]?.tag === 'dt' ? flatText(parts[i - 1]).replace(/:$/, '') : '';
        if (term) add(`${key}/dd ${term}`, term, valueOf(part), true);
        else if (part.tag !== 'dt')
          visit(
            part,
            key + stepOf(part),
            parts.every((other) => other.tag === part.tag && (parts.length === 1 || other.tag === 'li')) ? given : '',
          );
      });
    }
    const [link] = isLeaf ? outermost(piece, (each) => each.tag === 'a') : tag === 'a' ? [piece] : [];
    const address = link?.seen ? webAddress(link.element.getAttribute('href')) : '';
    if (![...fields.values()].some((field) => field.value === address)) add(`${key} url`, 'url', address, false);
  };
  visit(card, '', '');
  return [...fields.values()];
}

/** Cards hold much of the text, are many, and have several fields that they share. @param {Piece[]} group */
function likelihood(group) {
  const sample = group
    .slice(0, SAMPLED_CARDS)
    .map((card) => fieldsOf(card, (piece) => (piece.size ? 'x' : '')).filter(({ name }) => name !== 'url'));
  const all = sample.flat();
  const shared = [...Map.groupBy(all, (field) => field.key).values()].reduce(
    (sum, { length }) => sum + length * (length - 1),
    0,
  );
  const likeness = shared / (all.length * (sample.length - 1)) || 0;
  const size = group.reduce((sum, card) => sum + (card.size || 1), 0);
  return (
    size *
    (1 - 0.5 / group.length) *
    (0.5 + likeness) *
    (all.length >= 2 * sample.length ? 1 : 0.5) *
    Math.sign(likeness)
  );
}

/** Members of a group lie equally deep, so that cards in rows of three are found too. @param {Piece} holder */
export function cardsIn(holder) {
  /** @type {{cards: Piece[], score: number}} */
  let best = { cards: [], score: 0 };
  let level = [[holder]];
  for (let depth = 0; depth < MAX_CARD_DEPTH && level.length; depth++) {
    level = level.flatMap((group) => [
      ...Map.groupBy(
        group.flatMap(piecesIn).filter((piece) => piece.size || outermost(piece, (each) => each.tag === 'img').length),
        stepOf,
      ).values(),
    ]);
    for (const cards of level) {
      const score = cards.length > 1 ? likelihood(cards) : 0;
      if (score > best.score) best = { cards, score };
    }
  }
  const declared = outermost(holder, (each) => each.role === 'listitem' || each.role === 'article');
  // A list that happens to have one entry is still a list.
  return declared.length === 1 && declared[0].size === holder.size ? declared : best.cards;
}
