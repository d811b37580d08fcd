// The layout check: what a person would see as broken, each thing once.

import { overlapFlaws } from './collide.js';
import { shorten } from '../dom/dom.js';
import { located } from './located.js';
import { forgetMemos } from '../dom/memo.js';
import { modalOver } from '../dom/modal.js';
import { tagAndClasses } from '../dom/selector.js';
import { sleep } from '../input/settle.js';
import { causeOf, sidewaysFlaws, spillFlaws } from './overflow.js';
import { measureWith } from './trial.js';
import { survey } from './survey.js';
import { queryAll, scanForRoots } from '../dom/watch.js';

/**
 * @typedef {object} Flaw
 * @property {string} kind
 * @property {Element} element
 * @property {number} pixels
 * @property {number} [height]
 * @property {string} [side]
 * @property {Element} [other] the container, or what the element overlaps
 * @property {string} [url]
 * @property {number} [alike] how many more elements have it
 */

const MAX_FINDINGS = 100;
/** So few may look alike by chance, and are each named. */
const MAX_ALIKE = 3;
/** How long the search for one finding's cause may hold the page up. */
const TRIAL_MS = 1000;

/** @param {import('./survey.js').Mark[]} marks @returns {Flaw[]} */
function imageFlaws(marks) {
  return marks.flatMap(({ part: { element }, box }) => {
    if (!(element instanceof HTMLImageElement) || !element.complete || element.naturalWidth || !element.currentSrc)
      return [];
    return {
      kind: 'image',
      element,
      pixels: box.right - box.left,
      height: box.bottom - box.top,
      url: shorten(element.currentSrc, 300),
    };
  });
}

/** Keeps the worst of an element's flaws, and one of the flaws that the rows of a list share. @param {Flaw[]} flaws */
function withoutRepeats(flaws) {
  /** @type {Map<string, Map<Element, Flaw>>} */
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
    const key = [
      kind,
      side,
      url,
      ...[element, element.parentElement, other].map((each) => each && tagAndClasses(each)),
    ].join();
    const group = groups.get(key) ?? new Map();
    groups.set(key, group.set(element, worse(group.get(element) ?? flaw, flaw)));
  }
  return [...groups.values()].flatMap((group) => {
    const members = [...group.values()];
    return members.length > MAX_ALIKE ? { ...members.reduce(worse), alike: members.length - 1 } : members;
  });
}

/** @param {Flaw} first @param {Flaw} second */
function worse(first, second) {
  return second.pixels > first.pixels + 0.5 ? second : first;
}

function findFlaws() {
  const { page, parts, marks, partial } = survey();
  const flaws = [
    ...sidewaysFlaws(page, parts, marks),
    ...spillFlaws(marks),
    ...overlapFlaws(marks),
    ...imageFlaws(marks),
  ];
  return { flaws, partial };
}

/** The findings of the last check, whose causes may be asked for. @type {Flaw[]} */
let reported = [];

/** The elements whose styles may cause a finding, the likeliest first. @param {number} finding */
function suspects(finding) {
  const flaw = reported[finding];
  const { element, other } = flaw;
  const around = [element.parentElement, other?.parentElement];
  return [...new Set([causeOf(flaw), element, other, ...around])].filter((each) => each instanceof Element);
}

/** @param {{finding: number}} args */
export function countSuspects({ finding }) {
  return reported[finding].kind === 'image' ? 0 : suspects(finding).length;
}

/** The engine takes the element itself. @param {{finding: number, suspect: number}} args */
export function suspectOf({ finding, suspect }) {
  return suspects(finding)[suspect];
}

/**
 * Turns declarations off one by one, and returns the first two without which the finding is gone.
 * @param {{finding: number, trials: import('./trial.js').Trial[]}} args
 */
export function tryWithout({ finding, trials }) {
  const { element, other, kind } = reported[finding];
  const elements = suspects(finding);
  const scrolled = queryAll('*').filter((each) => each.scrollTop || each.scrollLeft);
  const shape = () =>
    JSON.stringify(elements.map((each) => [each.getBoundingClientRect(), each.scrollWidth, each.scrollHeight]));
  const [before, end] = [shape(), performance.now() + TRIAL_MS];
  /** The flaw may only have changed its kind, or moved to something inside. @param {Flaw} flaw */
  const remains = (flaw) =>
    kind === 'overlap'
      ? [flaw.element, flaw.other].includes(element) && [flaw.element, flaw.other].includes(other)
      : flaw.kind !== 'image' && flaw.kind !== 'overlap' && element.contains(flaw.element);
  const isGone = () => {
    forgetMemos();
    const { width, height } = element.getBoundingClientRect();
    return shape() !== before && width * height > 0 && !findFlaws().flaws.some(remains);
  };
  /** @type {number[]} */
  const confirmed = [];
  for (const [i, trial] of trials.entries()) {
    if (confirmed.length === 2 || performance.now() > end) break;
    if (measureWith(elements[trial.suspect], trial, scrolled, isGone)) confirmed.push(i);
  }
  return confirmed;
}

/** @param {{patienceMs: number}} args how long fonts and pictures may still take to load */
export async function checkLayout({ patienceMs }) {
  if (!document.documentElement) return {};
  scanForRoots(true);
  const loading = /** @type {HTMLImageElement[]} */ (queryAll('img:not([loading=lazy])')).filter(
    (image) => !image.complete,
  );
  if (loading.length || document.fonts.status === 'loading') {
    await Promise.race([
      sleep(patienceMs),
      Promise.allSettled([document.fonts.ready, ...loading.map((image) => image.decode())]),
    ]);
    forgetMemos();
  }
  const { flaws, partial } = findFlaws();
  const seen = withoutRepeats(flaws).filter(({ kind, element }) => kind === 'sideways' || !modalOver(element));
  reported = seen.slice(0, MAX_FINDINGS);
  const findings = reported.map((flaw) => ({
    ...flaw,
    pixels: Math.round(flaw.pixels),
    height: Math.round(flaw.height ?? 0),
    element: located(flaw.element, true),
    other: located(flaw.other, flaw.kind === 'overlap'),
    cause: located(causeOf(flaw), true),
  }));
  return { findings, total: seen.length, partial, url: location.href, width: document.documentElement.clientWidth };
}
