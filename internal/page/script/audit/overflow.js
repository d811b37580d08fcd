// Finds what does not fit: in the page's width, in its container, or in a box that cuts it off.

import { childrenOf, closest, rangeOf } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { isPageRoot, overlaps } from '../dom/visibility.js';
import { SOLID_TAGS, hasPixels } from './survey.js';

/** @typedef {import('../dom/visibility.js').Box} Box */
/** @typedef {import('./survey.js').Part} Part */
/** @typedef {import('./survey.js').Mark} Mark */
/** @typedef {import('./layout.js').Flaw} Flaw */
/** @typedef {keyof Box} Side */

/** Less than this is rounding, a border or a hairline. */
export const SLACK = 2.5;
/** @type {Side[]} */
const SIDES = ['right', 'left', 'bottom'];
const SCROLLED_CONTENT =
  'table, pre, code, canvas, svg, img, [role=grid], [role=table], [role=treegrid], [role=tablist], [role=code]';

/** How far a box passes one side of another. @param {Box | null} box @param {Box | null} limit @param {Side} side */
function excess(box, limit, side) {
  return box && limit ? (box[side] - limit[side]) * (side === 'left' ? -1 : 1) : 0;
}

/** The parts from one up to, and without, an ancestor. @param {Part} part @param {Part} outer */
function pathUp(part, outer) {
  const path = [];
  for (
    let step = /** @type {Part | null} */ (part);
    step && step.element !== outer.element && !isPageRoot(step.element);
    step = step.parent
  )
    path.push(step);
  return path;
}

/**
 * @param {Part} part
 * @param {Side} side
 * @returns {'shows' | 'hides' | 'scrolls'} what it does with content past that side
 */
function treatment({ element, parent }, side) {
  const roots = parent ? [element] : [element, document.body ?? element];
  const values = roots.map((root) => styleOf(root)[side === 'bottom' ? 'overflowY' : 'overflowX']).join();
  return /hidden|clip/.test(values) ? 'hides' : /auto|scroll/.test(values) || !parent ? 'scrolls' : 'shows';
}

/**
 * A style that moves an element out of its place says that it is meant to stick out.
 * @param {Part} part
 * @param {Side} side
 */
function isPlaced({ element, box }, side) {
  const style = styleOf(element);
  const shifted = style.position === 'relative' && Boolean(parseFloat(style.left) || parseFloat(style.top));
  const margins = side === 'bottom' ? style.marginTop + style.marginBottom : style.marginLeft + style.marginRight;
  return box !== null && (shifted || style.transform !== 'none' || style.translate !== 'none' || margins.includes('-'));
}

/** One of several like it side by side, as in a carousel, or else on the move. @param {Part} part */
function isSlide({ element, box, scope }) {
  if (!box || scope.display === 'table-cell') return false;
  return (
    element.getAnimations().some(({ playState }) => playState === 'running') ||
    [element.previousElementSibling, element.nextElementSibling].some((sibling) => {
      const other = sibling?.localName === element.localName && sibling.getBoundingClientRect();
      return (
        other &&
        Math.abs(other.width - (box.right - box.left)) < 1 &&
        other.top < box.bottom &&
        other.bottom > box.top &&
        Math.abs(other.left - box.left) > SLACK
      );
    })
  );
}

/**
 * Asking for `overflow-y: auto` makes a box scroll across as well, so the style cannot tell a
 * drawer that is too narrow from a table's scroller. What the box is and holds can.
 * @param {Part} holder @param {Part[]} path
 */
function scrollsByMistake({ element }, path) {
  if (path.some((step) => step.element.matches(SCROLLED_CONTENT) || isSlide(step)) || element.matches(SCROLLED_CONTENT))
    return false;
  const isPane =
    element.clientHeight > innerHeight * 0.6 &&
    (closest(element, (each) => /fixed|absolute/.test(styleOf(each).position)) !== null ||
      element.scrollHeight > element.clientHeight + SLACK);
  const stacks = !/flex|grid/.test(styleOf(element).display) || styleOf(element).flexDirection === 'column';
  return (
    path.some((step) => step.element.localName === 'fieldset') ||
    element.matches('dialog, [role=dialog]') ||
    (isPane && stacks)
  );
}

/** The thing inside a box that cannot shrink, and so holds the box open. @param {Element} element */
function propOf(element) {
  /** @param {Element} outer @param {number} depth @returns {Element | undefined} */
  const search = (outer, depth) => {
    if (SOLID_TAGS.has(outer.localName) || hasPixels(outer, 'width', 'min-width')) return outer;
    const style = styleOf(outer);
    const edge =
      outer.getBoundingClientRect().right -
      parseFloat(style.paddingRight) -
      parseFloat(style.borderRightWidth) -
      2 * SLACK;
    for (const child of depth < 6 ? [...childrenOf(outer)].slice(0, 30) : []) {
      if (
        child instanceof Text &&
        rangeOf(child).getBoundingClientRect().right > edge &&
        rangeOf(child).getClientRects().length === 1
      )
        return outer;
      const found =
        child instanceof Element &&
        child.getBoundingClientRect().right + parseFloat(styleOf(child).marginRight) > edge &&
        search(child, depth + 1);
      if (found) return found;
    }
    return undefined;
  };
  const prop = search(element, 0);
  return prop === element ? undefined : prop;
}

/**
 * Blames the outermost box that passes the edge, or else the words that cross it. The rest only follow.
 * @param {string} kind @param {Mark} mark @param {Part[]} path @param {Part} holder @param {Side} side
 * @returns {Flaw | undefined}
 */
function blame(kind, mark, path, holder, side) {
  const culprit = path.findLast((step) => excess(step.box, holder.box, side) > 1);
  if (!culprit && side !== 'bottom' && excess(mark.box, holder.box, side) >= mark.box.right - mark.box.left)
    return undefined;
  const pixels = Math.max(excess(culprit?.box ?? null, holder.box, side), excess(mark.box, holder.box, side));
  return {
    kind,
    element: (culprit ?? mark.part).element,
    pixels,
    side,
    other: holder.parent ? holder.element : undefined,
  };
}

/** @param {Flaw} flaw */
export function causeOf({ kind, element, side }) {
  return side === 'right' && kind !== 'clipped' ? propOf(element) : undefined;
}

/** @param {Part} page @param {Part[]} parts @param {Mark[]} marks @returns {Flaw[]} */
export function sidewaysFlaws(page, parts, marks) {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? page.element;
  const room = scrollWidth - clientWidth;
  const side = styleOf(document.body ?? page.element).direction === 'rtl' ? 'left' : 'right';
  if (room <= 1 || treatment(page, side) === 'hides') return [];
  // A box widens the page even if nothing is drawn in it.
  const boxes = parts.flatMap((part) => (part.box && part.box.bottom > part.box.top ? { part, box: part.box } : []));
  const flaws = [...boxes, ...marks.filter((mark) => mark.lines)].flatMap((/** @type {Mark} */ mark) => {
    if (excess(mark.box, page.box, side) <= 1 || clipOf(mark, side) !== page) return [];
    const found = blame('sideways', mark, pathUp(mark.part, page), page, side);
    return found && !isPageRoot(found.element) ? { ...found, pixels: Math.min(found.pixels, room) } : [];
  });
  if (flaws.length) return flaws;
  // Generated content has no box to measure, but shows in the scroll width of what holds it.
  const holder = boxes.findLast(
    ({ part, box }) => part.clipX === page && box.left + part.element.scrollWidth > scrollWidth - scrollX - SLACK,
  );
  return [{ kind: 'sideways', element: holder?.part.element ?? page.element, pixels: room, side }];
}

/** What clips or scrolls a mark. A box is not clipped by itself. @param {Mark} mark @param {Side} side */
export function clipOf({ part, lines }, side) {
  return (lines ? part : part.outer)[side === 'bottom' ? 'clipY' : 'clipX'];
}

/** @param {Mark} mark @param {Side} side @returns {Flaw | undefined} */
function overflowOf(mark, side) {
  const holder = mark.lines ? mark.part.holder : mark.part.outer.holder;
  if (!holder || excess(mark.box, holder.box, side) <= SLACK) return undefined;
  const path = pathUp(mark.part, holder);
  const how = treatment(holder, side);
  if (path.some((step) => isPlaced(step, side)) || (how === 'shows' && !overlaps(mark.box, mark.part.scope.own.reach)))
    return undefined;
  if (how === 'scrolls' && (side === 'bottom' || !scrollsByMistake(holder, path))) return undefined;
  // A picture is cropped on purpose, and cut text is a finding of its own.
  const isCropped =
    side === 'bottom' ||
    mark.lines ||
    !(mark.part.control === mark.part || mark.part.element.matches('fieldset, table'));
  if (how === 'hides' && (isCropped || hidesOnPurpose(holder, path, side))) return undefined;
  return blame('overflow', mark, path, holder, side);
}

/**
 * An ellipsis, a fade or a "more" button tells a person that there is more.
 * @param {Part} clip
 * @param {Part[]} path
 * @param {Side} side
 */
function hidesOnPurpose(clip, path, side) {
  const { element } = clip;
  const style = styleOf(element);
  if (
    style.maskImage !== 'none' ||
    getComputedStyle(element, '::after').backgroundImage.includes('gradient') ||
    path.some(isSlide)
  )
    return true;
  if (side !== 'bottom') return style.textOverflow !== 'clip' && !/flex|grid/.test(style.display);
  return (
    [clip, ...path].some((step) => styleOf(step.element).webkitLineClamp !== 'none') ||
    Boolean(element.nextElementSibling?.matches('[aria-expanded=false], :has(> [aria-expanded=false])'))
  );
}

/** @param {Mark} mark @param {Side} side @returns {Flaw | undefined} */
function clippingOf(mark, side) {
  const { lines, part } = mark;
  const clip = clipOf(mark, side);
  if (!clip || (!lines && (part.control !== part || side === 'bottom'))) return undefined;
  // Lines that are wholly hidden have no mark, and count with those that show.
  const pixels = excess((side === 'bottom' && lines?.at(-1)) || mark.box, clip.box, side);
  if (pixels <= SLACK || !(clip.isScreen || treatment(clip, side) === 'hides')) return undefined;
  const path = pathUp(part, clip);
  if (hidesOnPurpose(clip, path, side)) return undefined;
  const found = blame('clipped', mark, side === 'bottom' ? [] : path, clip, side);
  return found && { ...found, pixels: Math.max(pixels, found.pixels) };
}

/** @param {Mark[]} marks @returns {Flaw[]} */
export function spillFlaws(marks) {
  return marks.flatMap((mark) => SIDES.flatMap((side) => overflowOf(mark, side) ?? clippingOf(mark, side) ?? []));
}
