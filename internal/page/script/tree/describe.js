// One element as one line of a snapshot.

import { isClickable } from './clickable.js';
import { drawnIn, isDropDownInput } from './casing.js';
import { collapse, focusedElement, frameIds, idOf, shorten } from '../dom/dom.js';
import { editorAround, editorText } from '../dom/editor.js';
import { isFormatHint, namesTickBox, orderOfClasses, stateOfClasses, stateOfIcon } from '../dom/guesses.js';
import { colorOf, formatsOf, iconOf } from './looks.js';
import { looseLabel, nearText } from './hints.js';
import { memoized, styleOf } from '../dom/memo.js';
import { nameOf, ownText } from './names.js';
import { scrollRoom } from '../dom/visibility.js';
import { isControl, isEditingHost, roleOf } from './roles.js';
import { labelOfShape } from './shapes.js';
import { isPassword } from '../dom/watch.js';
import { CONTROL_ROLES, FIELD_ROLES, setOf } from '../dom/vocabulary.js';

/**
 * The fields of snapshot.Node in Go.
 * @typedef {object} Line
 * @property {number} id
 * @property {string} role
 * @property {string} [name]
 * @property {string[]} [cells]
 * @property {string[]} [states] words of our own, never the page's
 * @property {string} [value]
 * @property {string} [near]
 * @property {string} [icon]
 * @property {[string, string][]} [notes] a word of our own, and what the page gives for it
 * @property {string} [url]
 * @property {string[]} [options]
 * @property {number} [moreOptions]
 * @property {boolean} [focused]
 * @property {boolean} [operable]
 * @property {number} [record]
 * @property {string} [row]
 * @property {string} [frame]
 * @property {boolean} [sourced] the frame has an address to load
 * @property {number} [depth]
 * @property {number} [y] 0 in view, the distance below the fold, or -1 above
 * @property {boolean} [fixed]
 * @property {string} [touch]
 * @property {import('../dom/visibility.js').Box} [box]
 */

/**
 * @typedef {object} Detail
 * @property {boolean} [all] leave nothing out
 * @property {boolean} [urls]
 */

const MAX_VALUE = 200;
const MAX_OPTIONS = 12;
const UNNAMED_HOLDERS = setOf(
  'banner navigation contentinfo complementary main search form region table grid treegrid list ' +
    'tablist toolbar tree feed application iframe dialog alertdialog radiogroup tabpanel',
);

const focusHolder = memoized(focusedElement);

/** The role and name by which an element is known to the caller. */
export const titleOf = memoized((/** @type {Element} */ element) => {
  const role = roleOf(element);
  const name = nameOf(element);
  if (name || CONTROL_ROLES.has(role) || role === 'separator' || UNNAMED_HOLDERS.has(role)) return { role, name };
  if (labelOfShape(element).isOwn) return { role, name: labelOfShape(element).text };
  // What a pane holds changes as it scrolls, so that cannot be its name.
  const isPane = scrollRoom(element, styleOf(element), 'y') > 1 || element.localName === 'fieldset';
  return isPane ? { role: role === 'generic' ? 'group' : role, name } : { role, name: ownText(element) };
});

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;
}

/** Tells a small box without a role or words that its class or its picture calls a tick box. */
export const isTickBox = memoized((/** @type {Element} */ element) =>
  /^(generic|img)$/.test(roleOf(element)) &&
  element.getElementsByTagName('*').length < 6 &&
  !element.textContent?.trim() &&
  !element.querySelector('input') &&
  (namesTickBox(element.getAttribute('class') ?? '') || stateOfIcon(iconOf(element)) !== ''),
);

/** @param {Element} element @returns {boolean | 'mixed' | null} null if it cannot be checked */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.indeterminate ? 'mixed' : element.checked;
  }
  const state = element.getAttribute('aria-checked');
  if (state === null && isTickBox(element)) {
    const parts = [element, ...element.querySelectorAll('*')].map((part) => part.getAttribute('class'));
    const shown = stateOfIcon(iconOf(element)) || stateOfClasses(parts.join(' '), /checked|mixed|selected|active/);
    return shown === 'mixed' ? shown : shown !== '' && shown !== 'unchecked';
  }
  if (state === null && !/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roleOf(element))) return null;
  return state === 'mixed' ? 'mixed' : state === 'true';
}

/** @param {Element} element */
export function isReadonly(element) {
  // The attribute means nothing on the other kinds of input.
  const isText =
    element instanceof HTMLTextAreaElement ||
    (element instanceof HTMLInputElement && !/^(checkbox|radio|range|color|file)$/.test(element.type));
  return (isText && element.readOnly) || element.getAttribute('aria-readonly') === 'true';
}

/** Tells a date or time field that is made of spin buttons. @param {Element} element */
export function hasParts(element) {
  return element.getAttribute('role') === 'group' && element.querySelectorAll(':not(input)[role=spinbutton]').length > 1;
}

/**
 * What a field holds, as a person reads it. The caller keeps passwords away.
 * @param {Element} element
 * @returns {string}
 */
export function shownValue(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => collapse(option.label)).join(', ');
  if (element instanceof HTMLInputElement && element.type === 'file')
    return [...(element.files ?? [])].map((file) => file.name).join(', ');
  const editor = editorAround(element);
  if (editor) return editorText(editor);
  if (element instanceof HTMLInputElement)
    return /^(checkbox|radio|button|submit|reset|image)$/.test(element.type) ? '' : element.value;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && (isEditingHost(element) || /^(text|search)box$/.test(roleOf(element))))
    return editedText(element);
  if (hasParts(element)) 
    return [...element.querySelectorAll('[role=spinbutton]')].map((part) => collapse(part.textContent ?? '')).join(' ');
  const given = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  return given ?? (roleOf(element) === 'combobox' ? ownText(element) : '');
}

/** Where each line is a div, innerText would count an empty one twice. @param {HTMLElement} element */
function editedText(element) {
  const lines = /** @type {HTMLElement[]} */ ([...element.childNodes]);
  const parts = lines.length && lines.every((line) => line.nodeName === 'DIV') ? lines : [element];
  return parts.map((part) => part.innerText.replace(/\n$/, '')).join('\n');
}

/** @param {Element} element @param {string} role */
function statesOf(element, role) {
  /** @type {string[]} */
  const states = [];
  if (role === 'heading')
    states.push(`level=${parseInt(element.getAttribute('aria-level') ?? element.localName.slice(1), 10) || 2}`);
  if (element instanceof HTMLInputElement) {
    if (isPassword(element)) states.push(...(element.value ? ['password', 'filled'] : ['password']));
    else if (/^(date|time|datetime-local|month|week|color|file)$/.test(element.type))
      states.push(`type=${element.type}`);
  }
  const order = role === 'columnheader' && !element.hasAttribute('aria-sort') && orderOfClasses(element.getAttribute('class') ?? '');
  if (order) states.push(`sort=${order}`);
  if (element.localName === 'summary')
    states.push(element.parentElement?.hasAttribute('open') ? 'expanded' : 'collapsed');
  if (FIELD_ROLES.has(role) || role.startsWith('menuitem') || (role === 'clickable' && isTickBox(element))) {
    const checked = checkedState(element);
    if (checked) states.push(checked === 'mixed' ? 'mixed' : 'checked');
    if (element.matches(':required, [aria-required=true]')) states.push('required');
    // A drop-down that cannot be searched can still be chosen from.
    if (isReadonly(element) && role !== 'combobox' && !isDropDownInput(element)) states.push('readonly');
    if (element.matches(':user-invalid, [aria-invalid]:not([aria-invalid=false], [aria-invalid=""])'))
      states.push('invalid');
  }
  for (const attribute of element.getAttributeNames()) {
    const state = attribute.startsWith('aria-') && ariaState(attribute, element.getAttribute(attribute) ?? '');
    if (state && !states.includes(state)) states.push(state);
  }
  if (!states.length && !FIELD_ROLES.has(role) && (CONTROL_ROLES.has(role) || /^(clickable|cell|gridcell)$/.test(role)))
    states.push(...stateByClass(element));
  if (isControl(element, role) && isDisabled(element) && !states.includes('disabled')) states.push('disabled');
  return states;
}

/**
 * Many pages show a choice by a class alone. In a list, though, selected and active only mark the highlight.
 * @param {Element} element
 */
function stateByClass(element) {
  const item = element.parentElement;
  // A link's list item may have the class in its place.
  const holders = item?.localName === 'li' && item.childElementCount === 1 ? [element, item] : [element];
  const state = stateOfClasses(holders.map((each) => each.getAttribute('class') ?? '').join(' '));
  return !state || (/selected|active/.test(state) && element.closest('[role=listbox], [role=menu], [role=combobox]'))
    ? []
    : [state];
}

/** @param {string} attribute @param {string} value */
function ariaState(attribute, value) {
  switch (attribute) {
    case 'aria-expanded':
      return value === 'true' ? 'expanded' : value === 'false' && 'collapsed';
    case 'aria-selected':
    case 'aria-pressed':
    case 'aria-checked':
    case 'aria-busy':
      return value === 'true' && attribute.slice('aria-'.length);
    case 'aria-current':
      return value !== '' && value !== 'false' && 'current';
    case 'aria-sort':
      return (value === 'ascending' || value === 'descending') && `sort=${value}`;
    default:
      return false;
  }
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 * @param {Detail} detail
 * @returns {Line}
 */
export function lineOf(element, role, name, detail) {
  /** @type {Line} */
  const line = { id: idOf(element), role };
  if (name) line.name = name;
  const states = statesOf(element, role);
  if (states.length) line.states = states;
  if (role === 'iframe')
    [line.frame, line.sourced] = [
      frameIds.get(element),
      /^(?!about:|javascript:)./.test(element.getAttribute('src') ?? ''),
    ];
  if (role === 'link') {
    const href = element.getAttribute('href');
    if (href && (detail.urls || (!name && href !== '#')) && !/^(javascript|data):/i.test(href))
      line.url = shorten(linkAddress(href), 300);
  } else if (FIELD_ROLES.has(role) || /^(progressbar|meter|separator)$/.test(role) || element.localName === 'input') {
    addFieldDetail(line, element, detail);
  }
  if (!name && /^(button|link|clickable|menu)$/.test(role)) {
    line.near ||= nearText(element) || labelOfShape(element).text || undefined;
    line.icon = iconOf(element) || undefined;
    const color = (element instanceof SVGElement ? element.localName !== 'svg' : !line.icon && !line.near) && colorOf(element);
    if (color) line.notes = [['color', color]];
  }
  if (element === focusHolder(null) && role !== 'iframe') line.focused = true;
  return line;
}

/** @param {string} href */
function linkAddress(href) {
  const url = URL.parse(href, document.baseURI);
  if (!url || href.startsWith('#')) return href;
  return url.origin === location.origin && url.origin !== 'null' ? url.href.slice(url.origin.length) : url.href;
}

/** @param {Line} line @param {Element} element @param {Detail} detail */
function addFieldDetail(line, element, detail) {
  const value = isPassword(element) ? '' : shownValue(element) || displayedChoice(element);
  if (value) line.value = detail.all ? value : shorten(value, MAX_VALUE);
  const prompt = !value && (element.getAttribute('placeholder') ?? drawnIn(element).prompt);
  if (prompt && prompt !== line.name && (!line.name || isFormatHint(prompt)))
    line.notes = [['placeholder', shorten(collapse(prompt), 80)]];
  if (value && isEditingHost(element)) line.notes = formatsOf(element);
  const near = line.name ? looseLabel(element) : nearText(element);
  if (near && near !== line.name) line.near = near;
  if (element instanceof HTMLSelectElement) {
    const shown = detail.all ? element.options.length : Math.min(element.options.length, MAX_OPTIONS);
    line.options = Array.from({ length: shown }, (_, i) => shorten(collapse(element.options[i].label), MAX_VALUE));
    line.moreOptions = element.options.length - shown || undefined;
  }
}

/** A searchable drop-down keeps its field empty and draws the choice behind it. @param {Element} element */
export function displayedChoice(element) {
  return drawnIn(element).choices.join(', ');
}

/** Describes any element, whether or not a snapshot would give it a line. @param {Element} element */
export function describe(element) {
  const { role, name } = titleOf(element);
  const plain = role === 'generic' || role === 'paragraph';
  return lineOf(element, plain && isClickable(element) ? 'clickable' : role, name, {});
}
