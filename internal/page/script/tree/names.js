// Accessible names, after the W3C's accname and where they differ after Chrome.

import { childrenOf, collapse, isFrame, referencedBy, shorten } from '../dom/dom.js';
import { generatedText } from '../dom/generated.js';
import { memoized, styleOf } from '../dom/memo.js';
import { isControl, roleOf } from './roles.js';
import { isPassword } from '../dom/watch.js';
import { CONTROL_ROLES, UNRENDERED_TAGS, setOf } from '../dom/vocabulary.js';

const MAX_NAME = 300;
const MAX_OWN_TEXT = 80;
const MAX_NAME_DEPTH = 100;
const MAX_NAME_NODES = 1000;

const NAMED_BY_CONTENT = setOf(
  'button link option tab treeitem menuitem menuitemcheckbox menuitemradio checkbox radio switch heading tooltip',
);
/** Chrome leaves these out of the name of whatever holds them. */
const OWN_CONTENT = setOf(
  'menu menubar tree treegrid grid tablist tabpanel toolbar dialog alertdialog navigation main form ' +
    'banner contentinfo complementary search article application iframe radiogroup group feed log alert status',
);

/**
 * @typedef {object} Naming
 * @property {Set<Element>} visited
 * @property {boolean} referenced reached through aria-labelledby
 * @property {boolean} withHidden
 */

const labelsByControl = memoized((/** @type {Node} */ root) => {
  /** @type {Map<Element | null, HTMLLabelElement[]>} */
  const byControl = new Map();
  for (const label of /** @type {Document} */ (root).querySelectorAll('label')) {
    byControl.set(label.control, [...(byControl.get(label.control) ?? []), label]);
  }
  return byControl;
});

/** A form has the property too if a field is named so. @param {Element} element */
export function isLabelable(element) {
  return 'labels' in element && element.localName !== 'form';
}

/** Like element.labels, which searches the whole document for each element. @param {Element} element */
export function labelsOf(element) {
  return isLabelable(element) ? (labelsByControl(element.getRootNode()).get(element) ?? []) : [];
}

export const nameOf = memoized((/** @type {Element} */ element) => {
  /** @type {Naming} */
  const naming = { visited: new Set([element]), referenced: false, withHidden: false };
  const name =
    authoredName(element, naming, 0) ||
    (NAMED_BY_CONTENT.has(roleOf(element)) ? tidyName(contentName(element, naming, 0)) : '') ||
    element.getAttribute('title')?.trim() ||
    placeholderOf(element) ||
    (/^(link|button)$/.test(roleOf(element)) && element.querySelector('[title]')?.getAttribute('title')) ||
    '';
  return shorten(tidyName(name), MAX_NAME);
});

/** @param {Element} element */
function placeholderOf(element) {
  const ignored =
    element instanceof HTMLInputElement && /date|time|month|week|color|range|checkbox|radio/.test(element.type);
  return (ignored ? '' : element.getAttribute('placeholder')) || element.getAttribute('aria-placeholder') || '';
}

/** Icon fonts draw with private-use characters, which say nothing as text. @param {string} text */
function tidyName(text) {
  return collapse(text.replace(/[\ue000-\uf8ff]/g, ''));
}

/**
 * The name that attributes and labels give.
 * @param {Element} element
 * @param {Naming} naming
 * @param {number} depth
 * @returns {string}
 */
function authoredName(element, naming, depth) {
  if (!naming.referenced && element.hasAttribute('aria-labelledby')) {
    const text = referencedBy(element, 'aria-labelledby')
      .map((source) => {
        const visited = new Set(source === element ? [] : naming.visited);
        const hidden = !source.checkVisibility({ visibilityProperty: true }) || source.ariaHidden === 'true';
        return partOfName(source, { visited, referenced: true, withHidden: hidden }, depth + 1);
      })
      .join(' ')
      .trim();
    if (text) return text;
  }
  return (
    element.getAttribute('aria-label')?.trim() ||
    labelsOf(element)
      .map((label) => labelText(label, naming, depth + 1))
      .join(' ')
      .trim() ||
    nativeName(element, naming, depth)
  );
}

/**
 * A label names its control even while a menu hides the rest of the page from readers.
 * @param {Element} label
 * @param {Naming} naming
 * @param {number} depth
 */
function labelText(label, naming, depth) {
  if (label.ariaHidden !== 'true' || naming.visited.has(label)) return partOfName(label, naming, depth);
  naming.visited.add(label);
  return contentName(label, naming, depth);
}

/** @param {Element} element @param {Naming} naming @param {number} depth @returns {string} */
function nativeName(element, naming, depth) {
  /** @param {string} tag */
  const childName = (tag) => {
    const child = element.querySelector(`:scope > ${tag}`);
    return child ? contentName(child, naming, depth + 1).trim() : '';
  };
  switch (element.localName) {
    case 'input':
      return inputName(/** @type {HTMLInputElement} */ (element));
    case 'img':
    case 'area':
      return element.getAttribute('alt') ?? '';
    case 'option':
    case 'optgroup':
      return element.getAttribute('label') ?? '';
    case 'fieldset':
      return childName('legend');
    case 'table':
      return childName('caption');
    default:
      return element instanceof SVGElement ? (element.querySelector(':scope > title')?.textContent ?? '') : '';
  }
}

/** @param {HTMLInputElement} input */
function inputName(input) {
  switch (input.type) {
    case 'button':
      return input.value;
    case 'submit':
      return input.getAttribute('value') ?? 'Submit';
    case 'reset':
      return input.getAttribute('value') ?? 'Reset';
    case 'image':
      return input.alt || input.value || input.title || 'Submit';
    case 'file':
      return input.title || (input.multiple ? 'Choose Files' : 'Choose File');
    default:
      return '';
  }
}

/** @param {Element} element @param {Naming} naming @param {number} depth @returns {string} */
function contentName(element, naming, depth) {
  if (depth > MAX_NAME_DEPTH || isFrame(element)) return '';
  const textShown = naming.withHidden || styleOf(element).visibility === 'visible';
  let text = generatedText(element, '::before');
  for (const child of childrenOf(element)) {
    if (text.length > MAX_NAME * 20 || naming.visited.size > MAX_NAME_NODES) break;
    if (child instanceof Text) text += textShown ? child.data.slice(0, MAX_NAME * 20) : '';
    else if (child instanceof Element && (naming.referenced || !OWN_CONTENT.has(roleOf(child))))
      text += partOfName(child, naming, depth + 1);
  }
  return text + generatedText(element, '::after');
}

/** @param {Element} element @param {Naming} naming @param {number} depth @returns {string} */
function partOfName(element, naming, depth) {
  if (naming.visited.has(element) || UNRENDERED_TAGS.has(element.localName)) return '';
  naming.visited.add(element);
  if (element.localName === 'br') return ' ';
  const { display, visibility } = styleOf(element);
  if (!naming.withHidden && (display === 'none' || element.getAttribute('aria-hidden') === 'true')) return '';
  if (naming.withHidden || visibility === 'visible') {
    const given = embeddedValue(element) || authoredName(element, naming, depth);
    if (given) return ` ${given} `;
  }
  const text = element.matches('select, textarea') ? '' : contentName(element, naming, depth);
  const titled =
    !text.trim() && visibility === 'visible' && roleOf(element) !== 'generic' && !element.hasAttribute('alt')
      ? element.getAttribute('title')
      : null;
  return display === 'inline' || display === 'contents' ? (titled ?? text) : ` ${titled ?? text} `;
}

/** A field inside a label is read as its value. @param {Element} element */
function embeddedValue(element) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(' ');
  const isField =
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && /box$|spin|slider/.test(roleOf(element)));
  return isField && roleOf(element) !== 'checkbox' && !isPassword(element) ? element.value : '';
}

/** The visible text of an element, without the controls and pop-ups inside it. */
export const ownText = memoized((/** @type {Element} */ element) => {
  let [text, pictured] = ['', ''];
  let budget = MAX_NAME_NODES;
  /** @param {Element} parent @param {number} depth @param {boolean} withControls */
  const gather = (parent, depth, withControls) => {
    for (const child of childrenOf(parent)) {
      if (budget-- < 0 || depth > MAX_NAME_DEPTH || text.length > MAX_OWN_TEXT * 20) return;
      if (child instanceof Text && styleOf(parent).visibility === 'visible')
        text += child.data.slice(0, MAX_OWN_TEXT * 20);
      if (!(child instanceof Element) || UNRENDERED_TAGS.has(child.localName) || child.matches('select, textarea'))
        continue;
      const { display } = styleOf(child);
      const role = roleOf(child);
      if (
        display === 'none' ||
        /^(menu|listbox|option|menuitem|dialog)/.test(role) ||
        (!withControls && isControl(child, role))
      )
        continue;
      const gap = display === 'inline' && child.localName !== 'br' ? '' : ' ';
      text += gap;
      if (role === 'img') pictured ||= nameOf(child);
      gather(child, depth + 1, withControls);
      text += gap;
    }
  };
  if (!element.matches('select, textarea')) gather(element, 0, false);
  if (!text.trim()) text = pictured;
  if (!text.trim() && !CONTROL_ROLES.has(roleOf(element))) gather(element, 0, true);
  return shorten(tidyName(text), MAX_OWN_TEXT);
});
