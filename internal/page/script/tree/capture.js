// A capture is the page as a flat list of lines: whole if it fits, or else the part near the viewport.

import { lineOf } from './describe.js';
import { closest, idOf, shorten, within } from '../dom/dom.js';
import { findModal } from '../dom/modal.js';
import { faceOf, isPageRoot, isVisible } from '../dom/visibility.js';
import { keepRecent, takeRecent } from './recent.js';
import { elementOf, adoptRecreated, forgetGone, holdsUnread, recordOf } from '../refs/records.js';
import { titleOfDialog } from '../refs/places.js';
import { mainPane } from '../dom/panes.js';
import { messagesShown, mutationCount, startTouches, touches } from '../dom/watch.js';
import { windowOf } from './viewport.js';
import { Walk } from './walk.js';
import { LANDMARK_ROLES, LARGE_PAGE } from '../dom/vocabulary.js';

/** @typedef {import('./walk.js').Branch} Branch */
/** @typedef {import('./describe.js').Line} Line */

/**
 * @typedef {object} CaptureOptions
 * @property {number} budget in bytes; 0 is no limit
 * @property {number} [scope] the record of the element to keep to
 * @property {boolean} [urls]
 * @property {boolean} [controlsOnly]
 * @property {boolean} [boxes]
 * @property {boolean} [unseen] the caller will print nothing
 * @property {boolean} [likeBefore] take in as much as the capture before the action did
 * @property {boolean} [compared] the next action tells what has changed since this capture
 */

/** A comparison looks at more than is printed, so that a change below the fold is seen. */
const COMPARED_BUDGETS = 3;
/** Where that is too much, it keeps this close to the viewport, and learns of the rest from mutations. */
const COMPARED_MARGIN = 200;
const MAX_ELSEWHERE = 12;

/** While the document has more elements than this, it is taken to be too large to compare whole. */
let tooLarge = 2 * LARGE_PAGE;
/**
 * What the last capture held that the daemon will compare the next with.
 * @type {{elements: Element[], partial: boolean, mutations: number} | null}
 */
let previous = null;
/** It was taken at the start of the action that is running. */
let isBefore = false;

/** @param {Walk} walk @param {Element | null} scope @returns {Branch[]} */
export function walkPage(walk, scope) {
  const modal = scope ? null : findModal();
  if (!modal) return scope || document.documentElement ? walk.from(scope ?? document.documentElement) : [];
  const [first, ...above] = modal.roots.map((root) => walk.from(root));
  // A backdrop that closes the modal is not one of its controls.
  let content = first;
  while (content.length === 1 && content[0].line.role === 'clickable' && content[0].children.length)
    content = content[0].children;
  const declared = content.length === 1 && /dialog$/.test(content[0].line.role);
  const dialog = declared
    ? content[0]
    : { line: lineOf(modal.dialog, 'dialog', '', {}), element: modal.dialog, children: content };
  dialog.line.name ||= titleOfDialog(dialog.element) || undefined;
  if (dialog.children[0]?.line.role === 'text' && dialog.children[0].line.name === dialog.line.name)
    dialog.children.shift();
  dialog.line.states = ['modal', ...(dialog.line.states ?? [])];
  return [dialog, ...above.flat()];
}

/** @param {Branch[]} branches @returns {Branch[]} in document order, with depths */
export function flatten(branches) {
  const flat = [];
  const stack = branches.toReversed();
  for (let branch; (branch = stack.pop());) {
    flat.push(branch);
    for (let i = branch.children.length - 1; i >= 0; i--) {
      branch.children[i].line.depth = (branch.line.depth ?? 0) + 1;
      stack.push(branch.children[i]);
    }
  }
  return flat;
}

/** @param {Branch} branch */
function hasRecord({ line }) {
  return line.operable || LANDMARK_ROLES.has(line.role);
}

/** @param {Branch} branch @param {unknown} [isShown] @returns {Line} */
export function withRecord(branch, isShown = true) {
  const { line, element } = branch;
  // An element that was re-created has taken over its forerunner's number since it was described.
  if (hasRecord(branch)) [line.record, line.id] = [recordOf(element, isShown !== false), idOf(element)];
  line.y ||= undefined;
  return line;
}

/** @typedef {{branches: Branch[], above: boolean, below: boolean}} Gathered */

/** @param {CaptureOptions} options */
function walkOptions(options) {
  return { detail: { all: !options.budget, urls: options.urls }, controlsOnly: options.controlsOnly };
}

/** @param {CaptureOptions} options @param {Element | null} scope @param {number} allowance @returns {Gathered} */
function gatherWhole(options, scope, allowance) {
  const walk = new Walk({ ...walkOptions(options), allowance });
  return { branches: flatten(walkPage(walk, scope)), above: false, below: walk.stopped };
}

/**
 * @param {CaptureOptions} options @param {Element | null} scope
 * @param {boolean} fills go on below the fold until the budget is used
 */
function gatherNear(options, scope, fills) {
  for (let margin = fills ? 2 * innerHeight : COMPARED_MARGIN; ; margin *= 4) {
    const window = windowOf(margin);
    const walk = new Walk({ ...walkOptions(options), allowance: options.budget, window });
    const branches = walkPage(walk, scope);
    const overflows = walk.spent > options.budget;
    if (!fills || overflows || !window.skippedBelow || margin > 100 * innerHeight) {
      return {
        branches: flatten(branches),
        above: window.skippedAbove,
        below: window.skippedBelow || walk.stopped,
        overflows,
      };
    }
  }
}

/** @param {CaptureOptions} options @returns {Gathered} */
function gatherToPrint(options) {
  const scope = options.scope ? elementOf(options.scope) : null;
  // A part of the page that is out of view is read from its start.
  if (!options.budget || (scope && !isInView(scope))) return gatherWhole(options, scope, options.budget || Infinity);
  // Of the two walks, the one that is likely to be enough comes first.
  const near = !scope && document.all[LARGE_PAGE] ? gatherNear(options, scope, true) : null;
  if (near && (near.overflows || (!near.above && !near.below))) return near;
  const whole = gatherWhole(options, scope, options.budget * 1.2);
  return whole.below ? (near ?? gatherNear(options, scope, true)) : whole;
}

/** @param {Element} element */
function isInView(element) {
  const rect = element.getBoundingClientRect();
  return rect.top < innerHeight && rect.bottom > 0;
}

/** @param {Branch} branch of a capture that was kept */
function withKeptRecord(branch) {
  return branch.line.record && holdsUnread(branch.line.record) ? branch.line : withRecord(branch, false);
}

/** @param {Gathered} gathered @param {CaptureOptions} options */
function report({ branches, above, below }, options, toLine = withRecord) {
  adoptRecreated(branches.filter(hasRecord).map((branch) => branch.element));
  const pane = above || below || branches.some(({ line }) => line.y) ? mainPane('y') : null;
  const height = pane?.clientHeight || 1;
  if (options.boxes) {
    for (const { line, element } of branches)
      if (line.operable) line.box = faceOf(element)?.getBoundingClientRect().toJSON();
  }
  return {
    title: shorten(document.title, 200),
    url: location.href,
    loading: document.readyState === 'loading',
    nodes: branches.map(toLine),
    forgotten: forgetGone(),
    modal: !options.scope && findModal() !== null,
    above,
    below,
    screensAbove: pane ? pane.scrollTop / height : 0,
    screensBelow: pane ? (pane.scrollHeight - pane.scrollTop - height) / height : 0,
  };
}

/** @param {CaptureOptions} options */
export function capture(options) {
  if (options.likeBefore) return report(gatherToCompare(options), options);
  const gathered = gatherToPrint(options);
  const isPlain = options.budget && !options.scope && !options.urls && !options.controlsOnly && !options.boxes;
  if (isPlain && !gathered.above && !gathered.below) keepRecent(gathered, options.budget);
  if (options.compared) remember(gathered);
  return report(gathered, options);
}

/** @param {Gathered} gathered */
function remember({ branches, above, below }) {
  previous = { elements: branches.map((branch) => branch.element), partial: above ||
    below, mutations: mutationCount() };
  startTouches();
}

/** Tells whether anything inside an element had a line before the action. @param {Element} element */
export function wasOnShow(element) {
  return previous?.elements.some((each) => element.contains(each)) ?? false;
}

/** @param {CaptureOptions} options @returns {Gathered} */
function gatherToCompare(options) {
  if (findModal() || !options.budget || !document.all[tooLarge]) {
    const whole = gatherWhole(options, null, options.budget * COMPARED_BUDGETS || Infinity);
    if (!whole.below) return whole;
    if (!findModal()) tooLarge = Math.min(tooLarge, Math.floor(document.all.length * 0.8));
  }
  return gatherNear(options, null, false);
}

/** @param {CaptureOptions} options */
export function captureBefore(options) {
  const kept = takeRecent(options.budget);
  const gathered = kept ?? gatherToCompare(options);
  const changed = previous !== null && previous.mutations !== mutationCount();
  const beyond = changed && changesBeyond(gathered, options);
  const messages = changed ? messagesShown() : [];
  remember(gathered);
  isBefore = true;
  const toLine = kept ? withKeptRecord : (/** @type {Branch} */ branch) => withRecord(branch, false);
  return { ...report(gathered, options, toLine), ...beyond, changed, messages };
}

/** @param {CaptureOptions | null} options null if this document is not wanted */
export function captureAfter(options) {
  const isCompared = isBefore;
  isBefore = false;
  if (!options) return null;
  // A document without a capture from before is new to the caller, and will be printed.
  if (!isCompared && options.unseen) return { title: shorten(document.title, 200), nodes: [] };
  if (!isCompared) return capture({ ...options, compared: true });
  const gathered = gatherToCompare(options);
  if (options.budget) keepRecent(gathered, options.budget);
  const captured = report(gathered, options);
  const beyond = changesBeyond(gathered, options);
  remember(gathered);
  return { ...captured, ...beyond };
}

/**
 * Where a capture is partial, a line may be missing from it only because it is out of range. So this tells which
 * lines of the previous one are still there, marks those that are new, and adds what has changed far away.
 * @param {Gathered} gathered @param {CaptureOptions} options
 */
function changesBeyond(gathered, { budget }) {
  if (!previous || (!previous.partial && !gathered.above && !gathered.below)) return null;
  const touched = touches();
  const captured = new Set(gathered.branches.map((branch) => branch.element));
  /** @param {Branch} branch */
  const markTouch = ({ line, element }) => {
    const source = closest(element, (ancestor) => touched.has(ancestor) && !isPageRoot(ancestor));
    line.touch = source ? touched.get(source) : undefined;
  };
  gathered.branches.forEach(markTouch);
  const elsewhere = findModal() ? [] : changesElsewhere(touched, captured, budget || Infinity);
  elsewhere.forEach(markTouch);
  return {
    kept: previous.elements
      .filter((element) => !captured.has(element) && element.isConnected && isVisible(element))
      .map(idOf),
    elsewhere: elsewhere.map(withRecord),
  };
}

/** @param {Map<Element, 'added' | 'changed'>} touched @param {Set<Element>} captured @param {number} budget */
function changesElsewhere(touched, captured, budget) {
  /** @type {Element[]} */
  const roots = [];
  for (const [element, how] of touched) {
    if (roots.length === MAX_ELSEWHERE) break;
    // A class that changed on something large says little about what is inside.
    if (!element.isConnected || isInView(element) || (how === 'changed' && element.getElementsByTagName('*')[10]))
      continue;
    if (isVisible(element) && !roots.some((root) => within(root, element))) roots.push(element);
  }
  const walk = new Walk({ detail: {}, allowance: budget / 2 });
  return flatten(roots.flatMap((root) => walk.from(root))).filter((branch) => !captured.has(branch.element));
}
