// Choosing from lists: native ones, and those that a page builds from ARIA roles.

import { requireEnabled } from './aim.js';
import { displayedChoice, isDisabled, shownValue, titleOf } from '../tree/describe.js';
import { collapse, focusedElement, referencedBy, shorten, within } from '../dom/dom.js';
import { announceChange } from './fields.js';
import { ownText } from '../tree/names.js';
import { fitOf } from '../targets/query.js';
import { faceOf } from '../dom/visibility.js';
import { elementOf, lastElementOf, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { dialogTitle } from '../refs/places.js';
import { queryAll } from '../dom/watch.js';

const OPTION_SELECTOR = '[role=option], [role^=menuitem], [role=treeitem], [role=radio], input[type=radio]';
const LIST_SELECTOR = '[role=listbox], [role=menu]';
const MAX_CHOICES = 20;

/** The options that were on show before the list was opened, which belong to other lists. @type {WeakSet<Element>} */
let foreignOptions = new WeakSet();

/**
 * A label beats a value, and an exact label one in another case.
 * @template {Element} T
 * @param {T[]} options @param {string} wanted @param {(option: T) => string[]} textsOf
 */
function bestOptions(options, wanted, textsOf) {
  const label = collapse(wanted);
  /** @type {((option: T) => boolean)[]} */
  const tests = [
    (option) => textsOf(option)[0] === label,
    (option) => textsOf(option).some((each) => fitOf(each, label, false) <= 1),
    (option) => (option.getAttribute('value') ?? option.getAttribute('data-value')) === wanted,
  ];
  return tests.map((test) => options.filter(test)).find((found) => found.length) ?? [];
}

/** @param {string} wanted @param {string[]} labels */
function noSuchOption(wanted, labels) {
  const similar = labels.filter((label) => label.toLowerCase().includes(wanted.toLowerCase()));
  const choices = [...new Set(similar.length ? similar : labels)]
    .slice(0, MAX_CHOICES)
    .map((label) => shorten(label, 80));
  return new Refusal('not_found', 'has no option', {
    quote: wanted,
    choices,
    hint: choices.length ? 'its options include' : 'click it to see what it offers',
  });
}

/** @param {{record: number, values: string[], apply: boolean}} args */
export function chooseNative({ record, values, apply }) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(record));
  if (values.length > 1 && !select.multiple)
    throw new Refusal('rejected', 'takes only one option', { final: true, hint: 'name one' });
  const options = [...select.options].filter((option) => !option.hidden || option.selected);
  const chosen = values.map((wanted) => {
    const found = bestOptions(options, wanted, (option) => [collapse(option.label)]);
    if (!found.length)
      throw noSuchOption(
        wanted,
        options.map((option) => collapse(option.label)),
      );
    const enabled = found.filter((option) => !option.matches(':disabled'));
    if (!enabled.length)
      throw new Refusal('disabled', 'has disabled its option', { quote: wanted, hint: 'choose another' });
    if (new Set(enabled.map((option) => option.value)).size > 1) {
      throw new Refusal('ambiguous', 'has several options called', {
        quote: wanted,
        final: true,
        hint: 'choose by value',
        choices: enabled.slice(0, MAX_CHOICES).map((option) => option.value),
      });
    }
    return enabled[0];
  });
  if (apply) {
    select.focus({ preventScroll: true });
    if (select.multiple) for (const option of select.options) option.selected = chosen.includes(option);
    else chosen[0].selected = true;
    announceChange(select);
  }
  return [...select.options]
    .filter((option) => chosen.includes(option))
    .map((option) => collapse(option.label))
    .join(', ');
}

/** @param {Element} control */
function ownOptions(control) {
  const holders = [control, ...referencedBy(control, 'aria-controls'), ...referencedBy(control, 'aria-owns')];
  const options = holders.flatMap((holder) => [...holder.querySelectorAll(OPTION_SELECTOR)]);
  // Some lists declare their role and leave their entries as plain links.
  const lists = holders.flatMap((holder) =>
    holder.matches(LIST_SELECTOR) && holder !== control ? holder : [...holder.querySelectorAll(LIST_SELECTOR)],
  );
  return options.length ? options : lists.flatMap((list) => [...list.querySelectorAll('a, button')]);
}

/** Tells whether a scripted list shows its options already. @param {{record: number}} args */
export function isListOpen({ record }) {
  const control = elementOf(record);
  const open = ownOptions(control).some((option) => faceOf(option));
  foreignOptions = new WeakSet(
    open || control.ariaExpanded === 'true' ? [] : queryAll(OPTION_SELECTOR).filter((option) => faceOf(option)),
  );
  return open || control.ariaExpanded === 'true';
}

/** @param {Element | null} control */
function staysOpen(control) {
  return Boolean(
    control?.isConnected && (control.ariaExpanded === 'true' || ownOptions(control).some((option) => faceOf(option))),
  );
}

/** Takes the focus from a list that is still open, which closes most. @param {{record: number}} args */
export function leaveList({ record }) {
  const open = staysOpen(lastElementOf(record));
  if (open) /** @type {HTMLElement | null} */ (focusedElement())?.blur();
  return open;
}

/** @param {{record: number}} args */
export function needsEscape({ record }) {
  const control = lastElementOf(record);
  return control !== null && staysOpen(control) && !dialogTitle(control);
}

/** @param {Element} option */
function optionLabels(option) {
  // An option may hold a description after its label.
  const firstLine = option instanceof HTMLElement ? option.innerText.trim().split('\n')[0] : '';
  return [titleOf(option).name, collapse(firstLine)];
}

/** @param {{record: number, wanted: string, ownOnly?: boolean}} args */
export function findOption({ record, wanted, ownOnly }) {
  const control = lastElementOf(record);
  const own = control ? ownOptions(control).filter((option) => faceOf(option)) : [];
  const options =
    own.length || ownOnly
      ? own
      : queryAll(OPTION_SELECTOR).filter((option) => !foreignOptions.has(option) && faceOf(option));
  const found = bestOptions([...new Set(options)], wanted, optionLabels);
  if (!found.length)
    throw noSuchOption(
      wanted,
      options.map((option) => titleOf(option).name),
    );
  const enabled = found.filter((option) => !isDisabled(option));
  if (enabled.length > 1)
    throw new Refusal('ambiguous', 'has several options called', {
      quote: wanted,
      final: true,
      hint: 'click one',
      offers: enabled.slice(0, 8),
    });
  if (!enabled.length)
    throw new Refusal('disabled', 'has disabled its option', { quote: wanted, final: true, hint: 'choose another' });
  // In a list of one choice aria-selected may only mark the highlighted option, but there a second click does no harm.
  const toggles =
    found[0].closest('[aria-multiselectable=true]') !== null ||
    found[0].matches('[aria-checked], .checked, .is-checked');
  return {
    node: offer(enabled[0]),
    label: optionLabels(enabled[0])[1] || optionLabels(enabled[0])[0],
    chosen: toggles && isMarked(enabled[0]),
  };
}

/** @param {Element} option */
function isMarked(option) {
  return option.matches('[aria-selected=true], [aria-checked=true], :checked, .checked, .is-checked');
}

/** The field in which an open list is searched, if it has one. @param {{record: number}} args */
export function searchField({ record }) {
  const control = lastElementOf(record);
  const focused = focusedElement();
  if (!control || !(focused instanceof HTMLInputElement) || !focused.matches(':read-write')) return null;
  const lists = [...referencedBy(control, 'aria-controls'), ...referencedBy(control, 'aria-owns')];
  const belongs =
    within(control, focused) ||
    focused.hasAttribute('aria-controls') ||
    lists.some((list) => list.parentElement?.contains(focused));
  if (belongs) requireEnabled(focused);
  return belongs ? offer(focused) : null;
}

/**
 * Tells whether a choice shows: on the option, in the control, or as a chip beside it.
 * @param {{record: number, option: number, label: string}} args
 */
export function showsChoice({ record, option, label }) {
  const [control, chosen] = [lastElementOf(record), lastElementOf(option)];
  if (!control?.isConnected || (chosen?.isConnected && isMarked(chosen))) return true;
  const around = [control.parentElement, control.parentElement?.parentElement].flatMap((box) =>
    box && box.querySelectorAll('[role=combobox], select').length <= 1 && box !== document.body
      ? textOutsideLists(box)
      : [],
  );
  const wanted = label.toLowerCase();
  const own = shownValue(control) || displayedChoice(control) || ownText(control);
  // The control may abbreviate the label.
  if (
    own &&
    wanted.startsWith(own.toLowerCase().replace(/…$/, '')) &&
    own.length >= 3 &&
    control.ariaExpanded !== 'true'
  )
    return true;
  return [own, ...around].some((text) => text.toLowerCase().includes(wanted));
}

/** @param {Element} box */
function textOutsideLists(box) {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const texts = [];
  for (let steps = 0; steps < 5000 && walker.nextNode(); steps++) {
    const holder = walker.currentNode.parentElement;
    if (holder && !holder.closest(`${OPTION_SELECTOR}, label`) && holder.checkVisibility())
      texts.push(collapse(walker.currentNode.textContent ?? ''));
  }
  return texts;
}
