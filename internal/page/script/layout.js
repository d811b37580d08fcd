// The layout check: what a person would see as broken, each thing once.

import { overlapFlaws } from './collide.js';
import { describe } from './describe.js';
import { shorten } from './dom.js';
import { forgetMemos } from './memo.js';
import { modalOver } from './modal.js';
import { offer } from './records.js';
import { tagAndClasses, selectorOf } from './selector.js';
import { sleep } from './settle.js';
import { causeOf, sidewaysFlaws, spillFlaws } from './spill.js';
import { survey } from './survey.js';
import { queryAll, scanForRoots } from './watch.js';

/**
 * @typedef {object} Flaw
 * @property {string} kind
 * @property {Element} element
 * @property {number} pixels
 * @property {number} [height]
 * @property {string} [side]
 * @property {Element} [other] the container, or what the element overlaps
 * @property {string} [url]
 */

const MAX_FINDINGS = 100;

/** @param {import('./survey.js').Mark[]} marks @returns {Flaw[]} */
function imageFlaws(marks) {
  return marks.flatMap(({ part: { element }, box }) => {
    if (!(element instanceof HTMLImageElement) || !element.complete || element.naturalWidth || !element.currentSrc) return [];
    return { kind: 'image', element, pixels: box.right - box.left, height: box.bottom - box.top, url: shorten(element.currentSrc, 300) };
  });
}

/** Keeps the worst of an element's flaws, and one of the flaws that the rows of a list share. @param {Flaw[]} flaws */
function distinct(flaws) {
  /** @type {Map<string, {worst: Flaw, elements: Set<Element>}>} */
  const groups = new Map();
  // An element that is too wide is so in several ways, and the first says it best.
  /** @type {Map<Element, string>} */
  const tooWide = new Map();
  for (const flaw of flaws) {
    const { kind, element, other, side, url } = flaw;
    if (side && side !== 'bottom') {
      if ((tooWide.get(element) ?? kind) !== kind) continue;
      tooWide.set(element, kind);
    }
    const key = [kind, side, url, ...[element, element.parentElement, other].map((each) => each && tagAndClasses(each) + (each === element ? each.id : ''))].join();
    const group = groups.get(key) ?? { worst: flaw, elements: new Set() };
    if (flaw.pixels > group.worst.pixels + 0.5) group.worst = flaw;
    group.elements.add(element);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** @param {Element | undefined} element @param {boolean} withRef */
function located(element, withRef) {
  return element && { node: withRef ? offer(element) : describe(element), selector: selectorOf(element) };
}

/** @param {{patienceMs: number}} args how long fonts and pictures may still take to load */
export async function checkLayout({ patienceMs }) {
  if (!document.documentElement) return {};
  scanForRoots(true);
  const loading = /** @type {HTMLImageElement[]} */ (queryAll('img:not([loading=lazy])')).filter((image) => !image.complete);
  if (loading.length || document.fonts.status === 'loading') {
    await Promise.race([sleep(patienceMs), Promise.allSettled([document.fonts.ready, ...loading.map((image) => image.decode())])]);
    forgetMemos();
  }
  const { page, parts, marks, partial } = survey();
  const flaws = [...sidewaysFlaws(page, parts, marks), ...spillFlaws(marks), ...overlapFlaws(marks), ...imageFlaws(marks)];
  const groups = distinct(flaws).filter(({ worst }) => worst.kind === 'sideways' || !modalOver(worst.element));
  const findings = groups.slice(0, MAX_FINDINGS).map(({ worst, elements }) => ({
    ...worst,
    pixels: Math.round(worst.pixels),
    height: Math.round(worst.height ?? 0),
    element: located(worst.element, true),
    other: located(worst.other, worst.kind === 'overlap'),
    cause: located(causeOf(worst), true),
    alike: elements.size - 1,
  }));
  return { findings, total: groups.length, partial, url: location.href, width: document.documentElement.clientWidth };
}
