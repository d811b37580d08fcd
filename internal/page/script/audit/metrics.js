// What the browser has recorded of one document's loading and responsiveness. The daemon
// makes the page's Web Vitals of all its documents.

import { closest } from '../dom/dom.js';
import { slowestInteractions } from './interactions.js';
import { located } from './located.js';
import { isPressable } from '../targets/query.js';
import { nextFrame } from '../input/settle.js';
import { queryAll } from '../dom/watch.js';

/** @param {string} type @returns {any[]} */
function recorded(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** @param {Node | null | undefined} node */
function culprit(node) {
  const element = node?.isConnected ? (node instanceof Element ? node : node.parentElement) : null;
  // The icon of a button is known by the button.
  return located(element instanceof SVGElement ? (closest(element, isPressable) ?? element) : element);
}

/** The browser names no element inside a shadow root, but a picture is known by its address. @param {any} paint */
function paintedElement({ element, url }) {
  return (
    element ??
    (url ? queryAll('img').find((image) => /** @type {HTMLImageElement} */ (image).currentSrc === url) : null)
  );
}

/** @param {any} shift */
function largestShifted({ sources }) {
  const size = (/** @type {any} */ { currentRect, previousRect }) =>
    Math.max(currentRect.width * currentRect.height, previousRect.width * previousRect.height);
  return [...sources].filter((source) => source.node).sort((a, b) => size(b) - size(a))[0]?.node;
}

/** Times count from the document's own origin. @param {{withElements: boolean}} args */
export async function readTimings({ withElements }) {
  // An entry is made once its frame has been shown, which is some frames after it was drawn.
  if (!matchMedia('(scripting: none)').matches) for (let frame = 0; frame < 4; frame++) await nextFrame();
  const blame = (/** @type {Node | null | undefined} */ node) => (withElements ? culprit(node) : undefined);
  const [firstInputs, shifts] = ['first-input', 'layout-shift'].map(recorded);
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  return {
    origin: performance.timeOrigin,
    url: location.href,
    loadedURL: navigation?.name,
    title: document.title.slice(0, 200),
    loaded: document.readyState === 'complete',
    ttfb: navigation?.responseStart,
    load: navigation?.loadEventEnd,
    fcp: performance.getEntriesByName('first-contentful-paint')[0]?.startTime,
    firstInput: firstInputs[0]?.startTime,
    interactionCount: /** @type {any} */ (performance).interactionCount,
    blindToShifts: !PerformanceObserver.supportedEntryTypes.includes('layout-shift'),
    recordedShifts: shifts.length,
    paints: recorded('largest-contentful-paint')
      .slice(-10)
      .map((paint) => ({
        at: paint.startTime,
        value: paint.size,
        url: paint.url.startsWith('data:') ? '' : paint.url.slice(0, 400),
        element: blame(paintedElement(paint)),
      })),
    shifts: shifts
      .filter((shift) => !shift.hadRecentInput)
      .map((shift) => ({ at: shift.startTime, value: shift.value, element: blame(largestShifted(shift)) })),
    interactions: slowestInteractions(firstInputs).map(({ value, event, handlers, target }) => ({
      value,
      event,
      handlers,
      element: blame(target?.deref()),
    })),
  };
}
