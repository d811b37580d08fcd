// Roles, as Chrome's accessibility tree gives them.

import { hasPointerHandler } from '../dom/bridge.js';
import { closest, isFrame, parentOf } from '../dom/dom.js';
import { CONTROL_ROLES, LANDMARK_ROLES, STRUCTURE_ROLES, setOf } from '../dom/vocabulary.js';

const TEXT_ROLES = setOf(
  'generic paragraph caption code emphasis strong term definition blockquote figure note separator ' +
    'rowgroup time timer marquee math document mark insertion deletion subscript superscript scrollbar',
);

/** @type {Record<string, string>} */
const TAG_ROLES = Object.assign(Object.create(null), {
  article: 'article',
  aside: 'complementary',
  button: 'button',
  dialog: 'dialog',
  fieldset: 'group',
  form: 'form',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  li: 'listitem',
  main: 'main',
  menu: 'list',
  meter: 'meter',
  nav: 'navigation',
  ol: 'list',
  optgroup: 'group',
  option: 'option',
  output: 'status',
  p: 'paragraph',
  progress: 'progressbar',
  search: 'search',
  table: 'table',
  td: 'cell',
  textarea: 'textbox',
  tr: 'row',
  ul: 'list',
  canvas: 'canvas',
  video: 'video',
  audio: 'audio',
});

/** @type {Record<string, string>} */
const INPUT_ROLES = Object.assign(Object.create(null), {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
  hidden: 'generic',
});

/** @param {string} role */
export function isKnownRole(role) {
  return CONTROL_ROLES.has(role) || STRUCTURE_ROLES.has(role) || TEXT_ROLES.has(role);
}

/** @param {Element} element @returns {string} */
export function roleOf(element) {
  const declared = element.getAttribute('role');
  if (!declared || isFrame(element)) return nativeRole(element);
  for (const word of declared.toLowerCase().split(/\s+/)) {
    const role = word === 'image' ? 'img' : word;
    if (role === 'group' && LANDMARK_ROLES.has(nativeRole(element))) break;
    if (isKnownRole(role)) return role;
    if (/^doc-(backlink|biblioref|glossref|noteref)$/.test(role)) return 'link';
    if (role === 'none' || role === 'presentation')
      return CONTROL_ROLES.has(nativeRole(element)) ? nativeRole(element) : 'generic';
  }
  return nativeRole(element);
}

/** @param {Element} element @returns {string} */
export function nativeRole(element) {
  const tag = element.localName;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') || hasPointerHandler(element)
        ? 'link'
        : 'generic';
    case 'input': {
      const input = /** @type {HTMLInputElement} */ (element);
      const role = INPUT_ROLES[input.type] ?? 'textbox';
      return input.list && /box$|spin/.test(role) && role !== 'checkbox' ? 'combobox' : role;
    }
    case 'select': {
      const select = /** @type {HTMLSelectElement} */ (element);
      return select.multiple || select.size > 1 ? 'listbox' : 'combobox';
    }
    case 'summary':
      return element.parentElement?.localName === 'details' ? 'button' : 'generic';
    case 'img':
      return element.getAttribute('alt') === '' && !element.hasAttribute('title') ? 'generic' : 'img';
    case 'svg':
      return element.hasAttribute('aria-label') || element.querySelector(':scope > title:not(:empty)') ? 'img' : 'generic';
    case 'th':
      return element.getAttribute('scope') === 'row' || element.parentElement?.querySelector(':scope > td')
        ? 'rowheader'
        : 'columnheader';
    case 'header':
    case 'footer':
      if (
        closest(parentOf(element), (ancestor) =>
          ancestor.matches('article, aside, main, nav, section, dialog, [role$=dialog], [role=main]'),
        )
      )
        return 'generic';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby') ? 'region' : 'generic';
    default:
      if (isEditingHost(element)) return 'textbox';
      return TAG_ROLES[tag] ?? (isFrame(element) ? 'iframe' : 'generic');
  }
}

/** @param {Element} element */
export function isEditingHost(element) {
  if (element.localName === 'body' && document.designMode === 'on') return true;
  return (
    element.hasAttribute('contenteditable') &&
    element instanceof HTMLElement &&
    element.isContentEditable &&
    !element.parentElement?.isContentEditable
  );
}

/** @param {Element} element */
export function isControl(element, role = roleOf(element)) {
  if (CONTROL_ROLES.has(role) || role === 'canvas' || role === 'video' || role === 'audio') return true;
  if (role === 'separator') return element.hasAttribute('aria-valuenow') || element.hasAttribute('tabindex');
  return element.hasAttribute('role') && CONTROL_ROLES.has(nativeRole(element));
}

export const CONTROL_SELECTOR =
  'a[href], button, input:not([type=hidden]), select, textarea, summary, [contenteditable], ' +
  [...CONTROL_ROLES].map((role) => `[role=${role}]`).join(', ');
