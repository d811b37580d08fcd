// Finds controls and texts that are drawn over one another.

import { casingOf } from '../tree/casing.js';
import { closest, within } from '../dom/dom.js';
import { styleOf } from '../dom/memo.js';
import { labelsOf } from '../tree/names.js';
import { SLACK, clipOf } from './overflow.js';

/** @typedef {import('../dom/visibility.js').Box} Box */
/** @typedef {import('./survey.js').Mark} Mark */

/** Keeps the work linear where very many marks share a line. */
const MAX_NEIGHBOURS = 300;

/** @param {Box} a @param {Box} b @returns {Box} */
function common(a, b) {
  return {
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** @param {Box} box */
const surfaceOf = (box) => (box.right - box.left) * (box.bottom - box.top);

/** What shows of a mark. Beside another in the same scroller, all of it can. @param {Mark} mark @param {Mark} other */
function shownBeside(mark, other) {
  let box = common(mark.box, mark.lines ? mark.part.scope.inner.reach : mark.part.scope.own.reach);
  for (
    let clip = clipOf(mark, 'right');
    clip?.box && clip.parent && !within(clip.element, other.part.element);
    clip = clip.outer.clipX
  ) {
    box = common(box, clip.box);
  }
  return box;
}

/** Paint order, near enough: hit testing works only in the viewport. @param {Mark} a @param {Mark} b */
function liesOver(a, b) {
  /** The outermost positioned box that holds only the one. @param {Mark} mark @param {Mark} other */
  const rank = (mark, other) => {
    let level = -0.5;
    for (
      let step = mark.part.anchor;
      step && !within(step.element, other.part.element);
      step = step.parent?.anchor ?? null
    ) {
      level = parseInt(styleOf(step.element).zIndex, 10) || Math.max(level, 0);
    }
    return level;
  };
  return (rank(a, b) - rank(b, a) || a.part.order - b.part.order) > 0;
}

/**
 * Fields hold icons, labels and buttons; pictures and cards carry captions and small controls.
 * @param {Mark} outer
 * @param {Mark} inner
 * @param {Box} shared
 */
function isInset(outer, inner, shared) {
  const {
    part: { element },
    box,
    lines,
  } = outer;
  if (lines) return false;
  if (labelsOf(element).some((label) => within(label, inner.part.element))) return true;
  const isField = element.matches('input, select, textarea, video, canvas, [role=combobox]');
  // A drop-down draws its prompt or its choice behind an input of any width.
  if (within(casingOf(element) ?? element, inner.part.element)) return true;
  const share = surfaceOf(inner.box) / surfaceOf(box);
  return (
    surfaceOf(shared) > 0.8 * surfaceOf(inner.box) && (isField ? share < 0.6 : share < 0.25 && liesOver(inner, outer))
  );
}

/** @param {Mark} mark */
function ownerOf({ part }) {
  return (
    part.control?.element ??
    closest(part.element, (each) => !/^(inline|contents)$/.test(styleOf(each).display)) ??
    part.element
  );
}

/** A row of avatars or tabs is pulled together by negative margins. @param {Element} a @param {Element} b */
function areFanned(a, b) {
  /** @param {Element | null} step */
  const isPulled = (step) => step && `${styleOf(step).marginLeft}${styleOf(step).marginRight}`.includes('-');
  const areTokens = [a, b].every(
    (each) => each.matches(':has(img), [role=tab]') || styleOf(each).borderRadius.includes('50%'),
  );
  return (
    areTokens &&
    [a, b].some((each) => isPulled(each) || isPulled(each.parentElement) || isPulled(each.firstElementChild))
  );
}

/** @param {Mark} a @param {Mark} b @returns {import('./layout.js').Flaw | undefined} */
function collision(a, b) {
  const shared = common(shownBeside(a, b), shownBeside(b, a));
  const [pixels, height] = [shared.right - shared.left, shared.bottom - shared.top];
  const [first, second] = [ownerOf(a), ownerOf(b)];
  if (pixels <= SLACK || height <= SLACK || first === second || isInset(a, b, shared) || isInset(b, a, shared))
    return undefined;
  if ((a.part.control && within(first, second)) || (b.part.control && within(second, first))) return undefined;
  // A text is doubled to give it a shadow or an outline.
  if ((a.lines && b.lines && first.textContent === second.textContent) || areFanned(first, second)) return undefined;
  const [element, other] = liesOver(a, b) ? [first, second] : [second, first];
  return { kind: 'overlap', element, other, pixels, height };
}

/** @param {Mark[]} marks */
export function overlapFlaws(marks) {
  const flaws = [];
  const sorted = marks.filter(({ lines, part }) => lines || part.control).sort((a, b) => a.box.top - b.box.top);
  for (const [i, a] of sorted.entries()) {
    for (
      let j = i + 1;
      j < Math.min(sorted.length, i + MAX_NEIGHBOURS) && sorted[j].box.top < a.box.bottom - SLACK;
      j++
    ) {
      const b = sorted[j];
      const touch = b.box.left < a.box.right - SLACK && b.box.right > a.box.left + SLACK;
      const flaw =
        touch &&
        a.part.layer === b.part.layer &&
        (!a.part.control || a.part.control !== b.part.control) &&
        collision(a, b);
      if (flaw) flaws.push(flaw);
    }
  }
  return flaws;
}
