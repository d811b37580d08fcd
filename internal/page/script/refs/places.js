// Outside a row, a control gets its meaning from its dialog and from the heading above it.
import { closest, parentOf, within } from '../dom/dom.js';
import { TITLE_CLASSES } from '../dom/guesses.js';
import { memoized } from '../dom/memo.js';
import { findModal } from '../dom/modal.js';
import { nameOf, ownText } from '../tree/names.js';
import { contentOf } from './rows.js';

const MAX_SIBLINGS = 60;
const MAX_HEADING_SEARCH = 300;
const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';

export const currentRoute = memoized(
  () => location.pathname + location.search + (/^#[/!]/.test(location.hash) ? location.hash : ''),
);

/** @param {Element} dialog */
export function titleOfDialog(dialog) {
  const heading = [...dialog.querySelectorAll(`${HEADINGS}, ${TITLE_CLASSES}`)].find((each) =>
    each.checkVisibility(),
  );
  return nameOf(dialog) || (heading ? ownText(heading) : '');
}

/** @param {Element} dialog */
function firstShownText(dialog) {
  const { parts, sources } = contentOf(dialog);
  return parts.find((_, i) => sources[i].deref()?.checkVisibility()) ?? '';
}

export const dialogAround = memoized(
  (/** @type {Element} */ element) =>
    closest(
      element,
      (ancestor) => ancestor.localName === 'dialog' || /dialog/.test(ancestor.getAttribute('role') ?? ''),
    ) ??
    findModal()?.roots.find((root) => within(root, element)) ??
    null,
);

const dialogCaption = memoized(
  (/** @type {Element} */ dialog) =>
    titleOfDialog(dialog) || firstShownText(dialog),
);

/** @param {Element} control */
export function dialogTitle(control) {
  const parent = parentOf(control);
  const dialog = parent && dialogAround(parent);
  return dialog ? dialogCaption(dialog) : '';
}

/** @param {Element} element */
function isHeading(element) {
  return /^h[1-6]$/.test(element.localName) || element.getAttribute('role') === 'heading';
}

const lastHeadingIn = memoized((/** @type {Element} */ element) => {
  if (!element.firstElementChild && !element.shadowRoot && !isHeading(element)) return null;
  // Backwards from its end, and not far: a query would read all of a long section.
  const stack = [element];
  for (let next, visits = 0; (next = stack.pop()) && visits < MAX_HEADING_SEARCH; visits++) {
    if (isHeading(next) && next.checkVisibility()) return next;
    const holder = next.shadowRoot ?? next;
    const start = stack.length;
    for (
      let child = holder.lastElementChild;
      child && stack.length - start < MAX_SIBLINGS;
      child = child.previousElementSibling
    )
      stack.splice(start, 0, child);
  }
  return null;
});

const knownHeadings = memoized(() => /** @type {Map<Element, string>} */ (new Map()));

/** @param {Element} control */
export function headingAbove(control) {
  const known = knownHeadings(null);
  const path = [];
  let found;
  for (
    let step = /** @type {Element | null} */ (control), skipped = 0;
    step && (found = known.get(step)) === undefined;
  ) {
    path.push(step);
    // A long run of siblings is a list, whose heading lies outside it.
    const previous = /** @type {Element | null} */ (skipped++ < MAX_SIBLINGS ? step.previousElementSibling : null);
    const heading = previous && lastHeadingIn(previous);
    if (heading) {
      found = ownText(heading);
      break;
    }
    if (!previous) skipped = 0;
    step = previous ?? parentOf(step);
  }
  for (const step of path) known.set(step, found ?? '');
  return found ?? '';
}
