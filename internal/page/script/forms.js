// Sending a form, and telling whether it went.

import { shownValue } from './describe.js';
import { focusedElement, shorten } from './dom.js';
import { nameOf } from './names.js';
import { faceOf } from './reach.js';
import { lastElementOf, offer } from './records.js';
import { Refusal } from './refusal.js';
import { dialogAround } from './rows.js';
import { allRoots, isPassword, mutationCount } from './watch.js';

const SENDING_WORDS = /^(save|submit|send|create|add|ok|apply|continue|confirm|update|search|sign (in|up)|log ?in|done)\b/i;

let watchedFrom = 0;
/** @type {Set<Element>} */
let invalidFields = new Set();
let submitted = false;

/** @param {Event} event */
function noteFormEvent(event) {
  if (event.type === 'submit') submitted = true;
  else if (event.isTrusted && event.target instanceof Element && invalidFields.size < 100) invalidFields.add(event.target);
}

/** Starts afresh for one piece of input. */
export function watchForms() {
  [invalidFields, submitted, watchedFrom] = [new Set(), false, mutationCount()];
  for (const root of allRoots()) for (const type of ['invalid', 'submit']) root.addEventListener(type, noteFormEvent, true);
}

/** The fields for which the browser stopped a submit. A script that only asks about validity moves no focus. */
export function stoppedFields() {
  const focused = focusedElement();
  const fields = /** @type {HTMLInputElement[]} */ ([...invalidFields]).filter((field) => field.isConnected && field.validationMessage);
  const reported = fields.some((field) => field === focused) || fields.every((field) => !field.checkVisibility());
  return submitted || !reported ? [] : fields.slice(0, 5).map((field) => ({
    node: offer(field),
    message: isPassword(field) && field.validity.customError ? 'invalid' : shorten(field.validationMessage, 200),
  }));
}

/** A control named "elements" hides the form's own property. @param {HTMLFormElement} form */
function submitButtons(form) {
  const controls = [...Reflect.get(HTMLFormElement.prototype, 'elements', form), ...form.querySelectorAll('input[type=image]')];
  return controls.filter((each) => (each instanceof HTMLButtonElement || each instanceof HTMLInputElement) && /^(submit|image)$/.test(each.type) && faceOf(each));
}

/** The button that sends a field's form, or its dialog where the form has none. Null leaves it to Enter. @param {{record: number}} args */
export function submitButton({ record }) {
  const field = /** @type {HTMLInputElement | null} */ (lastElementOf(record));
  const form = field?.form ?? field?.closest('form');
  /** @param {Element} button */
  const isMain = (button) => button.getAttribute('type') === 'submit' || /primary/.test(button.getAttribute('class') ?? '');
  let buttons = form ? submitButtons(form) : [];
  if (!buttons.length) {
    const holder = (field && dialogAround(field)) ?? form;
    buttons = [...holder?.querySelectorAll('button, input[type=button], [role=button]') ?? []]
      .filter((each) => faceOf(each) && (isMain(each) || SENDING_WORDS.test(nameOf(each))));
  }
  // One that is marked as the main button beats those that only lack a type.
  const candidates = buttons.some(isMain) ? buttons.filter(isMain) : buttons;
  if (candidates.length > 1) {
    throw new Refusal('ambiguous', 'is in a form with several buttons that could send it', { final: true, hint: 'click one', offers: candidates.slice(0, 8) });
  }
  return candidates.length ? offer(candidates[0]) : null;
}

/** Tells whether Enter in a field sent anything, as far as the page shows. @param {{record: number, value: string}} args */
export function enterWasTaken({ record, value }) {
  const field = lastElementOf(record);
  if (submitted || !field?.isConnected || !faceOf(field) || shownValue(field).trim() !== value.trim()) return true;
  return !field.closest('form') && mutationCount() !== watchedFrom;
}
