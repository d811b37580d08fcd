// The rules on the misuse of ARIA.

import {
  ARIA_ROLES,
  ARIA_VALUES,
  CHILDLESS_ROLES,
  NEVER_EXPANDED,
  REQUIRED_ATTRIBUTES,
  REQUIRED_CHILDREN,
  REQUIRED_PARENTS,
  ROLES_WITH,
} from './ariadata.js';
import { childrenOf, closest, descendants, parentOf, referencedBy, shorten } from '../dom/dom.js';
import { memoized, styleOf } from '../dom/memo.js';
import { ownText } from '../tree/names.js';
import { isControl, nativeRole } from '../tree/roles.js';
import { queryAll } from '../dom/watch.js';

/** @typedef {(rule: string, element: Element, detail?: string) => void} Report */

const FOCUSABLE =
  'a[href], area[href], button, input:not([type=hidden]), select, textarea, summary, iframe, audio[controls], video[controls], ' +
  '[contenteditable]:not([contenteditable=false]), [tabindex]';

/** @param {Element} element */
export function isTabStop(element) {
  return (
    element.matches(FOCUSABLE) &&
    !element.matches(':disabled') &&
    !(parseInt(element.getAttribute('tabindex') ?? '', 10) < 0) &&
    element.checkVisibility({ visibilityProperty: true }) &&
    !closest(element, (outer) => outer.hasAttribute('inert'))
  );
}

/** @param {Element} element */
export function declaredRole(element) {
  return (
    element
      .getAttribute('role')
      ?.toLowerCase()
      .split(/\s+/)
      .find((word) => ARIA_ROLES.has(word) || /^(doc|graphics)-/.test(word)) ?? ''
  );
}

/** The role that a screen reader is given, and nothing for a mere wrapper. @param {Element} element */
export function spokenRole(element) {
  const declared = declaredRole(element);
  const isIgnored = /^(none|presentation)$/.test(declared);
  if (declared && !(isIgnored && element.matches(FOCUSABLE)))
    return isIgnored || declared === 'generic' ? '' : declared;
  if (/^t(head|body|foot)$/.test(element.localName)) return 'rowgroup';
  if (element.localName === 'a') return element.hasAttribute('href') ? 'link' : '';
  return element.localName === 'hr' ? 'separator' : nativeRole(element).replace(/^(generic|paragraph)$/, '');
}

const ariaOwners = memoized(
  () =>
    new Map(
      queryAll('[aria-owns]').flatMap((owner) => referencedBy(owner, 'aria-owns').map((owned) => [owned, owner])),
    ),
);

/** @param {Element} element @param {string} name @param {string} value */
function isValidValue(element, name, value) {
  const kind = ARIA_VALUES.get(name) ?? '';
  if (kind === 'text' || value === '') return true;
  if (kind === 'integer') return /^[-+]?\d+$/.test(value);
  if (kind === 'number') return Number.isFinite(Number(value));
  // What a closed control opens may not exist yet.
  if (kind === 'ids')
    return (
      referencedBy(element, name).length > 0 ||
      element.matches('[aria-expanded=false], [aria-selected=false], [aria-haspopup]:not([aria-haspopup=false])')
    );
  return name === 'aria-current' || kind.split(' ').includes(value.toLowerCase());
}

/** @param {Element} element @param {string} role @param {Report} report */
function checkAttributes(element, role, report) {
  for (const name of element.getAttributeNames().filter((each) => each.startsWith('aria-'))) {
    const value = element.getAttribute(name)?.trim() ?? '';
    const written = `${shorten(name, 40)}=${shorten(value, 40)}`;
    if (!ARIA_VALUES.has(name)) report('aria-valid-attr', element, written);
    else if (!isValidValue(element, name, value)) report('aria-valid-attr-value', element, written);
    const isMisplaced = name === 'aria-expanded' ? NEVER_EXPANDED.has(role) : ROLES_WITH.get(name)?.has(role) === false;
    if (value && isMisplaced) report('aria-allowed-attr', element, written);
  }
  const isBare = !role && element.matches('div, span, p, a, b, i, code, em, strong') && !element.textContent?.trim();
  if (
    isBare &&
    element.getAttribute('aria-label')?.trim() &&
    !closest(element, (outer) => isControl(outer) && spokenRole(outer))
  )
    report('aria-prohibited-attr', element);
}

/** @param {Element} element @returns {Element[]} the nearest elements inside that a screen reader is told of */
function spokenChildren(element, depth = 0) {
  return [...childrenOf(element), ...(depth ? [] : referencedBy(element, 'aria-owns'))].flatMap((child) => {
    if (
      !(child instanceof Element) ||
      child.ariaHidden === 'true' ||
      styleOf(child).display === 'none' ||
      styleOf(child).visibility !== 'visible'
    )
      return [];
    return spokenRole(child) || child.matches('[tabindex], [aria-label], [aria-live]')
      ? child
      : depth < 20
        ? spokenChildren(child, depth + 1)
        : [];
  });
}

/** @param {Element} element @param {string} role @param {Report} report */
function checkDeclaredRole(element, role, report) {
  const isNative = element.matches(
    role === 'heading'
      ? 'h1, h2, h3, h4, h5, h6'
      : 'input[type=checkbox], input[type=radio], input[type=range], select, meter',
  );
  const required = [
    ...(REQUIRED_ATTRIBUTES.get(role) ?? []),
    ...(role === 'combobox' && element.ariaExpanded === 'true' && !element.hasAttribute('aria-owns')
      ? ['aria-controls']
      : []),
  ];
  const missing = required.filter(
    (name) => !element.getAttribute(name) && !(name === 'aria-valuenow' && element.hasAttribute('aria-valuetext')),
  );
  if (missing.length && !isNative) report('aria-required-attr', element, `${role} without ${missing.join(', ')}`);
  const parents = REQUIRED_PARENTS.get(role);
  if (parents && nativeRole(element) !== role) {
    const owner = ariaOwners(null).get(
      /** @type {Element} */ (closest(element, (outer) => ariaOwners(null).has(outer))),
    );
    const holders = [parentOf(element), owner ?? null].map((start) =>
      closest(start, (outer) => spokenRole(outer) && spokenRole(outer) !== 'group'),
    );
    if (!holders.some((holder) => holder && parents.has(spokenRole(holder))))
      report('aria-required-parent', element, `${role} outside ${[...parents].join(', ')}`);
  }
  const children = REQUIRED_CHILDREN.get(role);
  if (!children || element.ariaBusy === 'true') return;
  const held = spokenChildren(element);
  const stranger = held.find((child) => !children.has(spokenRole(child)));
  // One that is simply empty may be filled later.
  if (!held.length && ownText(element))
    report('aria-required-children', element, `${role} holds text, but no ${[...children][0]}`);
  if (stranger)
    report('aria-required-children', element, `${role} holds ${spokenRole(stranger) || stranger.localName}`);
}

/** @param {Element} element @param {Report} report */
export function checkAria(element, report) {
  const [role, given] = [spokenRole(element), element.getAttribute('role')?.trim()];
  if (given && !declaredRole(element)) report('aria-roles', element, `role=${shorten(given, 40)}`);
  if (given && role === declaredRole(element)) checkDeclaredRole(element, role, report);
  checkAttributes(element, role, report);
  if (
    CHILDLESS_ROLES.has(role) &&
    element.localName !== 'summary' &&
    descendants(element, 200)
      .slice(1)
      .some((inner) => isTabStop(inner) && isControl(inner))
  )
    report('nested-interactive', element);
}
