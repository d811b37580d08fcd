// Finds a point at which a press reaches an element, or the reason why there is none.

import { isOperable } from '../tree/clickable.js';
import { isDisabled } from '../tree/describe.js';
import { closest, collapse, descendants, elementAt, frameIds, isFrame, parentOf, within } from '../dom/dom.js';
import { forgetMemos, styleOf } from '../dom/memo.js';
import { modalOver } from '../dom/modal.js';
import { casingOf } from '../tree/casing.js';
import { labelsOf, nameOf, ownText } from '../tree/names.js';
import { isOnPhoneScreen } from './phone.js';
import { boxesOf, faceOf, isInert, isPageRoot, scopeOf } from '../dom/visibility.js';
import { elementOf, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isControl, roleOf } from '../tree/roles.js';
import { shapeUnder } from '../tree/shapes.js';
import { queryAll } from '../dom/watch.js';
import { STRUCTURE_ROLES } from '../dom/vocabulary.js';

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Record<'x' | 'y', {pixels: number, share: number}>} Spot a point in an element */

/** Each attempt scrolls another way, to get out from under a sticky bar. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];
const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];
const MOVING_PROPERTY = /transform|translate|scale|rotate|left|right|top|bottom|margin|inset|width|height|offset/i;

/**
 * Refuses an element that a person could not get to, and returns the part that they would see.
 * @param {Element} element
 */
export function requireReach(element) {
  const face = faceOf(element);
  if (!face && element.closest('select') && element.localName === 'option') {
    throw new Refusal('hidden', 'is an option of a native list', { final: true, hint: 'use `select` on the list' });
  }
  const modal = modalOver(face ?? element);
  if (modal && face) throw coveredBy(modal.dialog, modal.dialog);
  if (!face) {
    const box = scopeOf(element) && styleOf(element).visibility === 'visible' ? boxesOf(element)[0] : undefined;
    if (box && (box.right <= 0 || box.left >= innerWidth || box.bottom + scrollY <= 0)) {
      throw new Refusal('offscreen', 'lies outside the page, where no scrolling reaches', {
        hint: 'open the drawer or menu that holds it',
      });
    }
    throw new Refusal('hidden', 'is not visible', {
      hint: 'open the menu, tab or section that holds it; `snapshot` shows what can be reached',
    });
  }
  if (isInert(element))
    throw new Refusal('disabled', 'is in an inert part of the page', { hint: 'finish what the page is showing first' });
  return face;
}

/** @param {Element} element */
export function requireEnabled(element) {
  const control =
    element instanceof HTMLLabelElement ? (element.control ?? element) : (closest(element, isControl) ?? element);
  if (isDisabled(control))
    throw new Refusal('disabled', 'is disabled', { hint: 'do first what the page needs before it enables it' });
}

/** @param {Element} cover @param {Element | null} target */
export function coveredBy(cover, target) {
  /** @param {Element} ancestor */
  const apart = (ancestor) => !isPageRoot(ancestor) && (ancestor === target || !within(ancestor, target));
  let layer = cover;
  for (let step = /** @type {Element | null} */ (cover); step && apart(step); step = parentOf(step)) {
    const role = roleOf(step);
    if (/fixed|sticky|absolute/.test(styleOf(step).position) || /dialog|banner|region/.test(role)) layer = step;
    if (/dialog/.test(role)) break;
  }
  const inside = descendants(layer, 500).filter((each) => faceOf(each));
  const named = STRUCTURE_ROLES.has(roleOf(layer))
    ? layer
    : (inside.find((each) => /dialog/.test(roleOf(each))) ?? layer);
  const offers = inside
    .filter((each) => each !== layer && isOperable(each))
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))
    .slice(0, 8);
  return new Refusal('covered', 'is covered by', {
    other: named,
    offers,
    hint: offers.length ? 'dismiss it first' : 'wait for it to go, or try `press Escape`',
  });
}

/**
 * Tells whether a press on hit is a press on target, and not on another control inside it.
 * @param {Element} target
 * @param {Element | null} hit
 */
export function reaches(target, hit, lenient = false) {
  if (!hit) return false;
  if (target.localName === 'area') return hit === target;
  const owners = [target, ...labelsOf(target), faceOf(target), casingOf(target)];
  const first = closest(
    hit,
    (step) => owners.includes(step) || (!lenient && (isOperable(step) || isFrame(step)) && !isPartOf(step, target)),
  );
  return first !== null && owners.includes(first);
}

/** @param {Element} inner @param {Element} target */
function isPartOf(inner, target) {
  if (target instanceof HTMLLabelElement && target.control === inner) return true;
  // What listens for a header or a tile is often the element around its text.
  if (!isControl(inner) && within(target, inner) && ownText(inner) && ownText(inner) === ownText(target)) return true;
  // Editors and drop-downs are made of parts that listen for themselves. A small one may clear or remove a choice.
  const role = roleOf(target);
  // A tab or a menu's entry may be filled by a link of the same name.
  if (/^(tab|menuitem|option|treeitem)/.test(role) && within(target, inner) && nameOf(inner) === nameOf(target))
    return /^(link|button)$/.test(roleOf(inner));
  return (
    within(casingOf(target) ?? faceOf(target) ?? target, inner) &&
    (/^(textbox|combobox)$/.test(role)
      ? !/^(button|link|option)$/.test(roleOf(inner)) && (!casingOf(target) || inner.getBoundingClientRect().width > 30)
      : isControl(target) && !isControl(inner))
  );
}

/**
 * A wrapper with nothing but one control in it stands for that control, and so does a control's own text.
 * @param {Element} element
 */
export function pressable(element) {
  if (isOperable(element) || element.localName === 'label') return element;
  const controls = descendants(element, 60).filter((each) => isControl(each) && faceOf(each));
  const textOf = (/** @type {Element} */ each) => collapse(each.textContent ?? '');
  if (controls.length === 1 && (element.shadowRoot || textOf(element) === textOf(controls[0]))) return controls[0];
  const around = closest(parentOf(element), isOperable);
  return around && (around.matches('button, a[href]') || ownText(around) === ownText(element)) ? around : element;
}

/** @param {Element} element */
function isMoving(element) {
  return /** @type {Document} */ (element.getRootNode())
    .getAnimations()
    .some(
      ({ playState, effect }) =>
        playState === 'running' &&
        effect instanceof KeyframeEffect &&
        effect.target &&
        !effect.pseudoElement &&
        within(effect.target, element) &&
        effect.getComputedTiming().endTime !== Infinity &&
        Object.keys(effect.getKeyframes().at(-1) ?? {}).some(
          (key) => !/offset$/i.test(key) && MOVING_PROPERTY.test(key),
        ),
    );
}

/** The rectangle around an area of an image map. @param {Element} area @param {Element} image */
function boxOfArea(area, image) {
  const whole = image.getBoundingClientRect();
  const numbers = (area.getAttribute('coords') ?? '').split(/[\s,;]+/).filter(Boolean).map(Number);
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return whole;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(whole.x + left, whole.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/**
 * Points inside the element's line boxes, as far as those are on screen; the middles first.
 * @param {Element} face
 * @param {DOMRect[]} drawn
 * @returns {Point[]}
 */
function pointsOn(face, drawn = boxesOf(face)) {
  const bounds = scopeOf(face)?.own;
  const boxes = drawn
    .slice(0, 6)
    .map((box) => ({
      left: Math.max(box.left, 0),
      right: Math.min(box.right, innerWidth),
      top: Math.max(box.top, bounds?.top ?? 0),
      bottom: Math.min(box.bottom, bounds?.bottom ?? innerHeight),
    }))
    .filter((box) => box.right - box.left >= 1 && box.bottom - box.top >= 1);
  return FRACTIONS.flatMap((down) =>
    FRACTIONS.flatMap((across) =>
      boxes.map((box) => ({
        x: box.left + (box.right - box.left) * across,
        y: box.top + (box.bottom - box.top) * down,
      })),
    ),
  );
}

let hasScrolled = false;

/** @param {Element} element @param {ScrollIntoViewOptions} options */
export function scrollInto(element, options) {
  const before = element.getBoundingClientRect();
  element.scrollIntoView({ ...options, behavior: 'instant' });
  const after = element.getBoundingClientRect();
  hasScrolled ||= before.x !== after.x || before.y !== after.y;
  forgetMemos();
}

/** Tells whether reins has scrolled anything since this was last asked. */
export function takeScroll() {
  const taken = hasScrolled;
  hasScrolled = false;
  return taken;
}

/** @param {Element} element @param {number} attempt */
export function scrollTo(element, attempt = 0) {
  const boxed = closest(element, (ancestor) => ancestor.getClientRects().length) ?? element;
  scrollInto(boxed, { block: ALIGNMENTS[attempt % ALIGNMENTS.length], inline: attempt ? 'center' : 'nearest' });
}

/**
 * @param {object} args
 * @param {number} args.record
 * @param {number} [args.scroll] an attempt at scrolling that an outer frame asks for, from 1
 * @param {boolean} [args.lenient] for the pointer alone: anything inside will do, even if disabled
 * @param {boolean} [args.unchecked] for the end of a drag, when what is dragged lies over it
 * @param {Spot | null} [args.at] the one point to take
 */
export function aim({ record, scroll = 0, lenient = false, unchecked = false, at = null }) {
  const named = elementOf(record);
  const target = shapeUnder(named) ?? (lenient || at ? named : pressable(named));
  const face = unchecked ? target : requireReach(target);
  if (!lenient) requireEnabled(target);
  if (!unchecked && isMoving(face))
    throw new Refusal('timeout', 'is still moving', { hint: 'raise --timeout, or `wait` for the animation' });
  if (scroll) scrollTo(face, scroll - 1);
  if (at) return aimAt(target, face, at, unchecked);
  const isArea = target.localName === 'area';
  let cover = null;
  for (let attempt = 0; attempt <= ALIGNMENTS.length; attempt++) {
    if (attempt) scrollTo(face, attempt - 1);
    const points = isArea
      ? pointsOn(face, [boxOfArea(target, face)])
      : [face, casingOf(target) ?? [], ...labelsOf(target)].flat().flatMap((each) => pointsOn(each));
    if (!attempt && points.length && !isOnPhoneScreen(points[0])) continue;
    // Only a control's own parts excuse aiming off its middle; something over its middle calls for a scroll first.
    for (const [i, point] of points.entries()) {
      const hit = elementAt(point.x, point.y);
      // Firefox finds the picture in the place of its area. The guard still sees which area gets the press.
      if (unchecked || reaches(target, hit, lenient) || (isArea && hit === face && 'mozInnerScreenX' in window))
        return { point, node: offer(target), scrolled: attempt > 0 || scroll > 0 };
      if (i === 0) cover = hit;
      if (i === 0 && attempt === 0 && !within(casingOf(target) ?? face, hit) && !isArea) break;
    }
  }
  scrollTo(face);
  throw blocked(face, cover);
}

/** @param {Element} target @param {Element} face @param {Spot} at @param {boolean} unchecked */
function aimAt(target, face, at, unchecked) {
  const place = () => {
    const { left, top, width, height } = face.getBoundingClientRect();
    const [x, y] = [at.x.share * width + at.x.pixels, at.y.share * height + at.y.pixels];
    if (x > width || y > height) {
      const size = `${Math.round(width)}x${Math.round(height)}`;
      throw new Refusal('offscreen', `is ${size} px, so the point lies outside it`, {
        final: true,
        hint: '--at counts from its top left corner',
      });
    }
    // The right and bottom edges themselves belong to what lies beyond.
    return { x: left + Math.min(x, width - 1), y: top + Math.min(y, height - 1) };
  };
  /** @param {Point} point */
  const isHit = (point) => (unchecked ? isOnPhoneScreen(point) &&
    elementAt(point.x, point.y) : reaches(target, elementAt(point.x, point.y), true));
  let point = place();
  const scrolled = !isHit(point);
  if (scrolled) {
    scrollTo(face);
    const { x, y } = place();
    if (!elementAt(x, y)) scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
    if (!isHit((point = place()))) throw blocked(face, elementAt(point.x, point.y));
  }
  return { point, node: offer(target), scrolled };
}

/** @param {Element} face @param {Element | null} cover */
function blocked(face, cover) {
  if (!cover)
    return new Refusal('offscreen', 'cannot be scrolled into view', {
      hint: 'scroll or open the part of the page that holds it',
    });
  if (within(face, cover)) {
    const offers = descendants(face, 200)
      .filter((each) => each !== face && isOperable(each) && faceOf(each))
      .slice(0, 8);
    return new Refusal('ambiguous', 'is filled by other controls', { final: true, hint: 'choose one', offers });
  }
  // An open menu may turn the pointer off for all the rest of the page.
  const isPageOff = document.body && styleOf(document.body).pointerEvents === 'none';
  const menu = isPageOff && queryAll('[role=menu], [role=listbox], [role=dialog]').find((each) => faceOf(each));
  if (menu && !within(menu, face)) {
    return new Refusal('covered', 'is out of reach while this is open:', {
      other: menu,
      hint: 'choose from it, or close it with `press Escape`',
    });
  }
  if (styleOf(face).pointerEvents === 'none')
    return new Refusal('disabled', 'ignores the pointer', {
      hint: 'do first what the page needs before it enables it',
    });
  return coveredBy(cover, face);
}

/** @param {string} frame */
export function frameElement(frame) {
  const element = queryAll('iframe, frame, object, embed').find((each) => frameIds.get(each) === frame);
  if (!element) throw new Refusal('stale', 'is in a frame that is gone', { final: true, hint: 'take a new snapshot' });
  return element;
}

/**
 * Maps a point in a frame's viewport to this one's, through borders, padding and transforms.
 * @param {Element} frame
 * @param {Point} point
 */
export function fromFrame(frame, point) {
  let linear = new DOMMatrix();
  for (let step = /** @type {Element | null} */ (frame); step; step = parentOf(step)) {
    const { transform, rotate, scale } = styleOf(step);
    const own = `${/^[-\d.]+deg$/.test(rotate) ? `rotate(${rotate})` : ''} ${scale === 'none' ? '' : `scale(${scale.split(' ').slice(0, 2).join()})`} ${transform === 'none' ? '' : transform}`;
    linear = new DOMMatrix(own.trim()).multiply(linear);
  }
  const { offsetWidth, offsetHeight, clientLeft, clientTop, currentCSSZoom = 1 } = /** @type {HTMLElement} */ (frame);
  const style = styleOf(frame);
  // The centre of a box stays the centre of its bounding rectangle under any flat transform.
  const x = (point.x + clientLeft + parseFloat(style.paddingLeft) - offsetWidth / 2) * currentCSSZoom;
  const y = (point.y + clientTop + parseFloat(style.paddingTop) - offsetHeight / 2) * currentCSSZoom;
  const box = frame.getBoundingClientRect();
  return {
    x: box.left + box.width / 2 + linear.a * x + linear.c * y,
    y: box.top + box.height / 2 + linear.b * x + linear.d * y,
  };
}

/**
 * Carries an aim out of an inner frame.
 * @param {{frame: string, point: Point, unchecked?: boolean, scroll?: number}} args
 */
export function aimThrough({ frame, point, unchecked, scroll }) {
  const element = frameElement(frame);
  requireReach(element);
  if (isMoving(element))
    throw new Refusal('timeout', 'is in a frame that is still moving', { hint: 'raise --timeout' });
  const outer = fromFrame(element, point);
  const hit = isOnPhoneScreen(outer) ? elementAt(outer.x, outer.y) : null;
  if (hit && (hit === element || unchecked)) return outer;
  // WebKit lets no frame of another site scroll the page around it. The next attempt finds it done.
  if (!hit && scroll) {
    scrollTo(element);
    const { y } = fromFrame(element, point);
    if (y < 0 || y >= innerHeight) scrollBy({ top: y - innerHeight / 2, behavior: 'instant' });
  }
  throw hit && !within(hit, element) ? coveredBy(hit, element) : blocked(element, null);
}
