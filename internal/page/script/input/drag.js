// Where to take hold of an item, where to drop it, and whether anything came of that.
import { closest, descendants, elementsIn, parentOf, within } from '../dom/dom.js';
import { namesGrip } from '../dom/guesses.js';
import { styleOf } from '../dom/memo.js';
import { elementOf, offer } from '../refs/records.js';
import { roleOf } from '../tree/roles.js';
import { faceOf, isPageRoot } from '../dom/visibility.js';
import { touches } from '../dom/watch.js';

/** Just past an item's middle, a sorted list swaps, and a tree still drops inside. */
const PAST_MIDDLE = 0.6;
const NEAR_EDGE = 0.85;

/**
 * What was dragged, and how it lay.
 * @type {{source: Element, item: Element, signs: unknown[], order?: string[], isPeer?: boolean,
 *   list: Element | null} | null}
 */
let held = null;
/**
 * The list that it should end in, and the texts of it and of its new neighbour.
 * @type {{list: WeakRef<ParentNode>, texts: string[]} | null}
 */
let wanted = null;

/** An item's text without a leading number, which changes with its place. @param {Element} item */
function lettersOf(item) {
  return (item.textContent ?? '').replace(/^\P{L}+(?=\p{L})/u, '');
}

/** For an engine that cannot make the browser's own drags. @param {{record: number, selector: string}} args */
export function isDraggable({ record, selector }) {
  const isNative = (/** @type {Element} */ each) =>
    each instanceof HTMLElement && each.draggable && each.matches(selector);
  return closest(elementOf(record), isNative) !== null;
}

/** @param {Element} a @param {Element} b */
function areAlike(a, b) {
  return a.localName === b.localName && a.classList[0] === b.classList[0] && roleOf(a) === roleOf(b);
}

/** The list item or row that an element is a part of. @param {Element} element */
function itemOf(element) {
  const { height } = element.getBoundingClientRect();
  let item = element;
  for (let outer; (outer = parentOf(item)) && !isPageRoot(outer); item = outer) {
    const isPart = /cell$/.test(roleOf(item)) || item.localName === 'span';
    const hasTwin = !isPart && [item.previousElementSibling, item.nextElementSibling].some((each) => each &&
      areAlike(each, item));
    const box = outer.getBoundingClientRect();
    if (hasTwin || item.matches('[draggable=true], li') || box.height > 2 * height + 30) break;
    if (!isPart && item.getBoundingClientRect().width > 0.9 * box.width && outer.childElementCount === 1 &&
      item !== element) break;
  }
  return item;
}

/** @param {Element} element */
function isGrip(element) {
  const names = `${element.getAttribute('class')} ${element.getAttribute('aria-label')}`;
  return /grab|move|all-scroll/.test(styleOf(element).cursor) ||
    element.matches('[draggable=true], [aria-roledescription=sortable]') ||
    (namesGrip(names) && !/\p{L}{2}/u.test(element.textContent ?? ''));
}

/** @param {Element} element */
function signsOf(element) {
  const box = element.getBoundingClientRect();
  // The place is taken on the page, since a drag may scroll.
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
    box.x += outer.scrollLeft;
    box.y += outer.scrollTop;
  }
  const { parentNode, ariaValueNow, textContent, scrollTop, scrollLeft, value } =
    /** @type {HTMLInputElement} */ (element);
  const place = [box.x, box.y, box.width, box.height].map(Math.round);
  return [parentNode, elementsIn(parentNode).indexOf(element), ariaValueNow, textContent, scrollTop, scrollLeft, value,
    ...place];
}

/** The part by which an element is dragged: the one grip of its item, or else itself. @param {{record: number}} args */
export function gripOf({ record }) {
  const source = elementOf(record);
  const item = itemOf(source);
  held = { source, item, signs: [], list: item.parentElement };
  const grips = descendants(item, 200).filter((each) => isGrip(each) && faceOf(each));
  // The cursor is inherited, so only the outermost of such parts counts. An item that says so itself may still have
  // one.
  const inner = grips.filter((each) => each !== item && !(/grab|move|all-scroll/.test(styleOf(parentOf(each) ?? item).cursor)));
  const outermost = inner.filter((each) => !inner.some((other) => other !== each && within(other, each)));
  return offer(outermost.length === 1 && !within(outermost[0], source) ? outermost[0] : source);
}

export function noteHeld() {
  if (held) held.signs = [held.source, held.item].flatMap(signsOf);
}

/**
 * Where to drop. Within one list that is the far side of the item whose place is taken.
 * @param {{record: number, side: '' | 'before' | 'after'}} args
 */
export function dropPlace({ record, side }) {
  const named = elementOf(record);
  const item = itemOf(named);
  const own = held?.item;
  // An item that is being dragged has classes of its own, so the first answer holds.
  const isPeer = held !== null && (held.isPeer ??= held.item !== item && areAlike(held.item, item));
  wanted = { list: new WeakRef(item.parentNode ?? item), texts: [own ?? item, item].map(lettersOf) };
  if (held && !within(held.item.parentElement ?? held.item, item)) held.order = orderOf(held.item.parentElement);
  const siblings = elementsIn(item.parentNode)
    .filter((each) => (each === own ? isPeer || own === item : areAlike(each, item) && faceOf(each)));
  const [p, q] = [own ?? item, item].map((each) => each.getBoundingClientRect());
  const isInLine = Math.abs(p.x - q.x) + Math.abs(p.width - q.width) < 3 || Math.abs(p.height - q.height) < 3;
  const [from, at] = [isPeer && isInLine ? siblings.indexOf(own ?? item) : -1, siblings.indexOf(item)];
  if (!side && from < 0) return { node: offer(named), spot: null };
  const isForward = from < 0 ? side === 'after' : from < at;
  const shift = from < 0 || !side || isForward === (side === 'after') ? 0 : isForward ? -1 : 1;
  const taken = siblings[at + shift] ?? item;
  const [a, b] = [item, siblings[at + 1] ?? siblings[at - 1] ?? item].map((each) => each.getBoundingClientRect());
  const isRow = Math.abs(a.x - b.x) > Math.abs(a.y - b.y);
  const depth = side ? NEAR_EDGE : PAST_MIDDLE;
  const along = { pixels: 0, share: isForward !== (isRow && styleOf(item).direction === 'rtl') ? depth : 1 - depth };
  const across = { pixels: 0, share: 0.5 };
  return { node: offer(taken), spot: isRow ? { x: along, y: across } : { x: across, y: along }, inPlace: taken === own,
    keeps: from >= 0 && Math.abs(isRow ? p.y - q.y : p.x - q.x) < 3 ? (isRow ? 'y' : 'x') : '' };
}

/** @param {Element | null} list */
function orderOf(list) {
  return elementsIn(list).map(lettersOf);
}

/** Tells an item that was meant for elsewhere, and has only changed places in its own list on the way. */
export function onlyReordered() {
  const [before, after] = [held?.order ?? [], orderOf(held?.list ?? null)];
  return before.join() !== after.join() && before.toSorted().join() === after.toSorted().join();
}

/**
 * Tells whether what was dragged has moved, or has had something drawn on it or moved in it.
 * @param {{inside: boolean}} args
 */
export function hasMoved({ inside }) {
  if (!held) return true;
  const { source, item, signs } = held;
  held = null;
  if (!source.isConnected || [source, item].flatMap(signsOf).some((sign, i) => sign !== signs[i])) return true;
  return inside && (source.matches('canvas, :has(canvas)') ||
    [...touches().keys()].some((each) => each !== source && within(source, each)));
}

/**
 * False only where the two items are seen to stand otherwise. They are known by their text, since a list may
 * keep its elements in place and move what they show.
 * @param {{side: string}} args
 */
export function standsBeside({ side }) {
  /** @param {Element} a @param {Element} b */
  const byPlace = (a, b) => a.getBoundingClientRect().y - b.getBoundingClientRect().y;
  const texts = elementsIn(wanted?.list.deref() ?? null).filter((each) => faceOf(each)).sort(byPlace).map(lettersOf);
  const [own, other] = (wanted?.texts ?? []).map((text) => texts.indexOf(text));
  return !(own >= 0 && other >= 0) || own === other || own === other + (side === 'before' ? -1 : 1);
}
