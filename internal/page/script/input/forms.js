// Sending a form, and telling whether it went.

import { SENDING_NAME } from '../dom/guesses.js';
import { shownValue } from '../tree/describe.js';
import { focusedElement, shorten } from '../dom/dom.js';
import { nameOf } from '../tree/names.js';
import { faceOf } from '../dom/visibility.js';
import { lastElementOf, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { dialogAround } from '../refs/places.js';
import { allRoots, isPassword, mutationCount } from '../dom/watch.js';


let watchedFrom = 0;
/** @type {Set<Element>} */
let invalidFields = new Set();
let submitted = false;

/** @param {Event} event */
function noteFormEvent(event) {
  if (event.type === 'submit') submitted = true;
  else if (event.isTrusted && event.target instanceof Element && invalidFields.size < 100)
    invalidFields.add(event.target);
}

/** Starts afresh for one piece of input. */
export function watchForms() {
  [invalidFields, submitted, watchedFrom] = [new Set(), false, mutationCount()];
  for (const root of allRoots())
    for (const type of ['invalid', 'submit']) root.addEventListener(type, noteFormEvent, true);
}

/** The fields for which the browser stopped a submit. A script that only asks about validity moves no focus. */
export function stoppedFields() {
  const focused = focusedElement();
  const fields = /** @type {HTMLInputElement[]} */ ([...invalidFields]).filter(
    (field) => field.isConnected && field.validationMessage,
  );
  const reported = fields.some((field) => field === focused) || fields.every((field) => !field.checkVisibility());
  return submitted || !reported
    ? []
    : fields.slice(0, 5).map((field) => ({
        node: offer(field),
        message: isPassword(field) && field.validity.customError ? 'invalid' : shorten(field.validationMessage, 200),
      }));
}

/** @param {Element} element @returns {HTMLFormElement | null} */
export function formOf(element) {
  const { form } = /** @type {HTMLInputElement} */ (element);
  return form instanceof HTMLFormElement ? form : element.closest('form');
}

/** @param {Element} holder */
function buttonsNamedToSend(holder) {
  return [...holder.querySelectorAll('button, input[type=button], [role=button]')].filter(
    (each) => faceOf(each) && SENDING_NAME.test(nameOf(each)),
  );
}

/**
 * The buttons that could be the one to send a form. Only the markup's types choose among them, never a class.
 * @param {HTMLFormElement} form
 */
export function sendingButtons(form) {
  // A control named "elements" hides the form's own property.
  const controls = [
    ...Reflect.get(HTMLFormElement.prototype, 'elements', form),
    ...form.querySelectorAll('input[type=image]'),
  ];
  // One that skips validation cancels, goes back or saves a draft.
  const buttons = controls.filter(
    (each) =>
      (each instanceof HTMLButtonElement || each instanceof HTMLInputElement) &&
      /^(submit|image)$/.test(each.type) &&
      !each.formNoValidate &&
      faceOf(each),
  );
  const declared = buttons.filter((button) => button.hasAttribute('type'));
  const chosen = declared.length ? declared : buttons;
  // A button that reads like the one to press leaves real doubt about another that the markup points to.
  const named =
    chosen.length && !chosen.some((button) => SENDING_NAME.test(nameOf(button))) ? buttonsNamedToSend(form) : [];
  return [...chosen, ...named.filter((button) => !declared.length || buttons.includes(button))];
}

/**
 * The button that sends a field's form, or its dialog where the form has none. Null leaves it to Enter.
 * @param {{record: number}} args
 */
export function submitButton({ record }) {
  const field = lastElementOf(record);
  const form = field && formOf(field);
  let candidates = form ? sendingButtons(form) : [];
  const holder = (field && dialogAround(field)) ?? form;
  if (!candidates.length && holder) {
    const declared = [...holder.querySelectorAll('[type=submit]:not([formnovalidate])')].filter(
      (each) => !formOf(each) && faceOf(each),
    );
    candidates = declared.length ? declared : buttonsNamedToSend(holder);
  }
  if (candidates.length > 1) {
    throw new Refusal('ambiguous', 'is in a form with several buttons that could send it', {
      final: true,
      hint: 'click one',
      offers: candidates.slice(0, 8),
    });
  }
  return candidates.length ? offer(candidates[0]) : null;
}

/**
 * Tells whether Enter in a field sent anything, as far as the page shows.
 * @param {{record: number, value: string}} args
 */
export function enterWasTaken({ record, value }) {
  const field = lastElementOf(record);
  if (submitted || !field?.isConnected || !faceOf(field) || shownValue(field).trim() !== value.trim()) return true;
  return !field.closest('form') && mutationCount() !== watchedFrom;
}
