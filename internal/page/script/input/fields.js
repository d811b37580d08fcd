// Putting text and values into fields, and reading back what they made of it.

import { requireEnabled, requireReach, scrollInto, scrollTo } from './aim.js';
import { checkedState, displayedChoice, hasParts, isReadonly, shownValue } from '../tree/describe.js';
import { drawnIn, isDropDownInput } from '../tree/casing.js';
import { isPopupUnderPointer } from './popups.js';
import { closest, descendants, focusedElement, within } from '../dom/dom.js';
import { namesOpener } from '../dom/guesses.js';
import { iconOf } from '../tree/looks.js';
import { forgetMemos } from '../dom/memo.js';
import { editorAround } from '../dom/editor.js';
import { faceOf } from '../dom/visibility.js';
import { elementOf, lastElementOf, offer, standInOf } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isEditingHost, roleOf } from '../tree/roles.js';
import { distanceFromView } from '../tree/viewport.js';
import { isPassword, mutationCount } from '../dom/watch.js';
import { FIELD_ROLES, setOf } from '../dom/vocabulary.js';

/**
 * Inputs whose value no keyboard types in the same way everywhere, with an example of each.
 * @type {Record<string, string>}
 */
const PICKED_TYPES = {
  date: '2031-03-09',
  time: '17:45',
  'datetime-local': '2031-03-09T17:45',
  month: '2031-03',
  week: '2031-W10',
  color: '#336699',
  range: '',
};
const BUTTON_TYPES = setOf('button submit reset image hidden');

/**
 * @param {Element} element
 * @returns {'' | 'text' | 'rich' | 'editor' | 'picked' | 'list' | 'menu' | 'toggle' | 'file' | 'stepped' | 'parts'}
 */
function kindOf(element) {
  if (editorAround(element) || /** @type {any} */ (element).editContext) return 'editor';
  if (element instanceof HTMLSelectElement) return 'list';
  if (checkedState(element) !== null) return 'toggle';
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return 'file';
    if (Object.hasOwn(PICKED_TYPES, element.type)) return 'picked';
    // Such a field only searches its list, and what is typed there is no choice.
    if (isDropDownInput(element) && (isReadonly(element) || displayedChoice(element) || drawnIn(element).prompt))
      return 'menu';
    return BUTTON_TYPES.has(element.type) ? '' : 'text';
  }
  if (element instanceof HTMLTextAreaElement) return 'text';
  if (isEditingHost(element)) return 'rich';
  if (/^(slider|spinbutton|separator)$/.test(roleOf(element)) && !element.querySelector('input')) return 'stepped';
  if (hasParts(element)) return 'parts';
  return /^(combobox|listbox|menu|radiogroup|tree)$/.test(roleOf(element)) || element.hasAttribute('aria-haspopup')
    ? 'menu'
    : '';
}

/**
 * A label, or the widget around a single field, stands for that field. A heading or a cell does not.
 * @param {Element} element
 */
export function fieldOf(element) {
  // A date field of several parts may keep an input for its label and its form alone.
  if (element.ariaHidden === 'true' && element.parentElement && hasParts(element.parentElement)) return element.parentElement;
  // A script may put a list of its own after a native one, which it hides and which keeps the label.
  const standIn = element.localName === 'select' && (element.ariaHidden === 'true' || !faceOf(element)) &&
    element.nextElementSibling?.querySelector('[role=combobox]');
  if (standIn && faceOf(standIn)) return standIn;
  if (kindOf(element)) return element;
  const label = closest(element, (ancestor) => ancestor.localName === 'label');
  if (label instanceof HTMLLabelElement && label.control && !element.matches('a, button')) return label.control;
  const host = closest(element, isEditingHost);
  if (host) return host.textContent === element.textContent ? host : element;
  if (!/^(generic|textbox|searchbox|spinbutton)$/.test(roleOf(element))) return element;
  const inside = descendants(element, 400).filter(
    (each) => (FIELD_ROLES.has(roleOf(each)) || kindOf(each) === 'file') && kindOf(each) && faceOf(each),
  );
  return inside.length === 1 ? inside[0] : element;
}

/**
 * Waits for a field to be usable, brings it into view and tells what kind it is.
 * @param {{record: number, writes: boolean}} args
 */
export function prepareField({ record, writes }) {
  const field = fieldOf(elementOf(record));
  const kind = kindOf(field);
  if (kind !== 'file' || faceOf(field)) bringIntoView(requireReach(field));
  requireEnabled(field);
  if (writes && kind !== 'menu' && isReadonly(field))
    throw new Refusal('readonly', 'is read-only', { hint: 'look for the control that sets or unlocks it' });
  const state = checkedState(field);
  return {
    node: offer(field),
    kind,
    secret: isPassword(field),
    checked: state === true,
    mixed: state === 'mixed',
    combobox: roleOf(field) === 'combobox',
    opensMenu: !kind && opensMenu(field),
  };
}

/** Without ARIA's word for it, a button shows by its arrow that it opens a menu. @param {Element} element */
function opensMenu(element) {
  const parts = [element, ...element.querySelectorAll('i, svg, span')].slice(0, 12);
  return element.hasAttribute('aria-expanded') || parts.some((part) => namesOpener(iconOf(part)));
}

/** @param {Element} element */
export function bringIntoView(element) {
  const rect = element.getBoundingClientRect();
  const hidden = distanceFromView(rect, { reach: rect, top: 0, bottom: innerHeight }) !== 0;
  if (hidden) scrollTo(element);
  else scrollInto(element, { block: rect.height > innerHeight ? 'start' : 'nearest', inline: 'nearest' });
}

/**
 * Refuses, before anything is overwritten, a text that the field is sure to cut.
 * @param {{record: number, text: string}} args
 */
export function vetText({ record, text }) {
  const field = elementOf(record);
  /** @param {string} reason @param {string} hint */
  const refuse = (reason, hint) =>
    new Refusal('rejected', reason, { final: true, hint: `nothing was changed; ${hint}` });
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  if (field instanceof HTMLInputElement && /[\r\n]/.test(text))
    throw refuse('takes one line, and the text has several', 'to send the form use --submit');
  if (field.type === 'number') {
    if (text.trim() && !/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim()))
      throw refuse('takes only a number', 'write it as 1234.5');
  } else if (field.maxLength >= 0 && text.length > field.maxLength) {
    throw refuse(
      `holds at most ${field.maxLength} characters, and the text has ${text.length}`,
      'for a code that is spread over several boxes use `type`',
    );
  }
}

/**
 * @param {object} args
 * @param {number} args.record
 * @param {'all' | 'end' | 'past'} [args.select] end leaves the caret of a field that has the focus, and past does not
 */
export function focusOn({ record, select }) {
  const element = /** @type {HTMLElement} */ (elementOf(record));
  const hadFocus = within(element, focusedElement());
  // The keyboard goes to one frame, which is not always the one whose element is active.
  if (window !== top) window.focus();
  element.focus({ preventScroll: true });
  forgetMemos();
  const holder = focusedElement() ?? document.body;
  if (!within(element, holder)) {
    if (element.tabIndex < 0 && !element.isContentEditable) {
      throw new Refusal('rejected', 'cannot take the focus', {
        final: true,
        hint: 'name a field or a control; `snapshot -i` lists them',
      });
    }
    if (window !== top && holder === document.body && navigator.vendor.startsWith('Apple')) {
      throw new Refusal('rejected', 'is in a frame that gets the focus only from a click', {
        final: true,
        needsClick: true,
        hint: 'click in that frame first',
      });
    }
    throw new Refusal('rejected', 'lost the focus to', {
      other: holder,
      hint: 'nothing was typed; deal with what takes the focus first',
    });
  }
  if (select && (select !== 'end' || !hadFocus)) selectContent(element, select !== 'all');
  return { empty: !shownValue(element) };
}

/** @param {HTMLElement} element @param {boolean} toEnd */
function selectContent(element, toEnd) {
  const selection = getSelection();
  if (editorAround(element)) return;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    element.select();
    // setSelectionRange is not allowed in email and number fields.
    if (toEnd && navigator.vendor) selection?.modify('move', 'forward', 'documentboundary');
    // Firefox, which names no vendor, has no such move. It puts the caret after a value that is set anew.
    else if (toEnd && element.selectionStart === null) for (const value of ['', element.value]) element.value = value;
    else if (toEnd) element.setSelectionRange(element.value.length, element.value.length);
  } else if (element.isContentEditable) {
    selection?.selectAllChildren(element);
    if (toEnd) selection?.collapseToEnd();
  }
}

/** @param {Element} field */
export function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The values that commitText has announced. @type {WeakMap<EventTarget, string>} */
const committed = new WeakMap();

/** @param {Event} event */
function dropRepeatedChange(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (!event.isTrusted) return;
  if (committed.get(field) === field.value) event.stopImmediatePropagation();
  committed.delete(field);
}

/**
 * The browser sends change only when a field is left, and leaving would close its suggestions.
 * So it is sent now, and the browser's own is dropped when it comes.
 * @param {{record: number}} args
 */
export function commitText({ record }) {
  const field = lastElementOf(record);
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field !== focusedElement())
    return;
  const root = field.getRootNode();
  (root === document ? window : root).addEventListener('change', dropRepeatedChange, true);
  field.dispatchEvent(new Event('change', { bubbles: true }));
  committed.set(field, field.value);
}

/**
 * Sets a date, time, colour or slider, and returns the value in the field's own spelling.
 * @param {{record: number, text: string}} args
 */
export function pickValue({ record, text }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(record));
  const wanted = text
    .trim()
    .replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3')
    .replace(/^(\d):/, '0$1:')
    .replace(/^([\d-]{10}) /, '$1T');
  const copy = /** @type {HTMLInputElement} */ (field.cloneNode());
  copy.value = wanted;
  const taken =
    field.type === 'range'
      ? wanted !== '' && Number(copy.value) === Number(wanted)
      : field.type === 'color'
        ? copy.value === wanted.toLowerCase()
        : copy.value !== '' || wanted === '';
  if (!taken) {
    const limits = `${Number(field.min) || 0} to ${Number(field.max || 100)}, in steps of ${Number(field.step) || 1}`;
    const hint = field.type === 'range' ? `it runs from ${limits}` : `write it as ${PICKED_TYPES[field.type]}`;
    throw new Refusal('rejected', 'does not take', { quote: text, final: true, hint });
  }
  field.focus({ preventScroll: true });
  // The native setter, so that a framework that tracks the value notices the change.
  Reflect.set(HTMLInputElement.prototype, 'value', wanted, field);
  announceChange(field);
  return copy.value;
}

/**
 * Offers text as a paste, which editors take without indenting or closing brackets.
 * @param {{record: number, text: string}} args
 */
export function paste({ record, text }) {
  const field = elementOf(record);
  if (!within(field, focusedElement() ?? document.body))
    throw new Refusal('rejected', 'lost the focus to', { other: focusedElement() });
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const before = shownValue(field);
  const handled = !field.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
  return handled || shownValue(field) !== before;
}

/** Asks an editor for its selection, since it draws only the lines in view. @param {{record: number}} args */
export function copySelection({ record }) {
  const field = lastElementOf(record);
  const clipboardData = new DataTransfer();
  field?.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true, composed: true }));
  if (clipboardData.types.includes('text/plain')) return clipboardData.getData('text/plain');
  return field instanceof HTMLTextAreaElement ? field.value : null;
}

/** What a field holds after an action. @param {{record: number}} args */
export function readBack({ record }) {
  const field = standInOf(record);
  if (!field) return null;
  const checked = checkedState(field);
  return {
    value: shownValue(field),
    checked: checked === true,
    number: Number(field.ariaValueNow) || 0,
    multiline: field.localName !== 'input' && field.matches(':read-write'),
    node: field.isConnected ? offer(field) : null,
    decimalComma: hasDecimalComma(field),
    popupUnderPointer: field.localName === 'input' && isPopupUnderPointer(field),
  };
}

/** @param {Element} field */
function hasDecimalComma(field) {
  // Formatting is slow the first time, and most values have no mark to read.
  if (!/\d[.,]\d{3}(?!\d)/.test(shownValue(field)) || field.matches('[type=number]')) return false;
  try {
    return (0.5)
      .toLocaleString(closest(field, (each) => each.hasAttribute('lang'))?.getAttribute('lang') || undefined)
      .includes(',');
  } catch {
    return false; // The attribute is not a language tag.
  }
}

/**
 * Null for what is no input. One that hides its selection, as a number field does, is taken to have the caret at its
 * end.
 * @param {{record: number}} args
 */
export function caretOf({ record }) {
  const field = lastElementOf(record);
  if (!(field instanceof HTMLInputElement) || kindOf(field) !== 'text') return null;
  const { value, selectionStart, selectionEnd } = field;
  return {
    before: value.slice(0, selectionStart ?? undefined),
    after: value.slice(selectionEnd ?? Infinity),
    mutations: mutationCount(),
  };
}

/** @param {{record: number}} args */
export function fileInput({ record }) {
  return elementOf(record);
}

export function focusedControl() {
  const element = focusedElement();
  return element && document.hasFocus() ? offer(element) : null;
}

/** Tells what a file input takes. @param {{record: number}} args */
export function fileKinds({ record }) {
  const { multiple, webkitdirectory } = /** @type {HTMLInputElement} */ (elementOf(record));
  return { multiple, folder: webkitdirectory };
}
