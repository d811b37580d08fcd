// The start and the end of one of the caller's actions, in this document.

import { captureAfter, captureBefore } from './capture.js';
import { focusedElement, idOf, shorten } from './dom.js';
import { dropGesture, expectGesture } from './gesture.js';
import { closeAction, elementOf, offer, openAction, startActing } from './records.js';
import { beginSettling, endSettling } from './settle.js';
import { allRoots, isPassword, startTouches, takeTouches } from './watch.js';

let currentSerial = 0;
/** @type {Set<Element>} */
let invalidFields = new Set();
let submitted = false;

/** @param {Event} event */
function noteFormEvent(event) {
  if (event.type === 'submit') submitted = true;
  else if (event.isTrusted && event.target instanceof Element && invalidFields.size < 100) invalidFields.add(event.target);
}

/**
 * Gets ready for one piece of input. The first call of an action also takes its baseline.
 * @param {object} args
 * @param {number} args.serial
 * @param {import('./capture.js').CaptureOptions | null} args.baseline
 * @param {string} [args.token]
 * @param {import('./gesture.js').Gesture['kind']} [args.gesture]
 * @param {number} [args.releases]
 * @param {number} [args.record] the target, if it is in this document
 * @param {boolean} [args.edits]
 */
export function arm({ serial, baseline, token = '', gesture, releases = 1, record, edits = false }) {
  let before = null;
  if (serial !== currentSerial) {
    currentSerial = serial;
    openAction(serial);
    before = baseline && captureBefore(baseline);
    startTouches();
    beginSettling();
    [invalidFields, submitted] = [new Set(), false];
    for (const root of allRoots()) for (const type of ['invalid', 'submit']) root.addEventListener(type, noteFormEvent, true);
  }
  const target = record ? elementOf(record) : null;
  startActing(target ?? (edits ? focusedElement() : null), edits);
  if (gesture) expectGesture(token, gesture, target, releases);
  else dropGesture();
  return before;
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

/** @param {{report: import('./capture.js').CaptureOptions | null}} args */
export function finish({ report }) {
  dropGesture();
  endSettling();
  const touched = takeTouches();
  const after = report && captureAfter(report, touched);
  const stopped = stoppedFields();
  invalidFields.clear();
  closeAction();
  currentSerial = 0;
  const focused = focusedElement();
  return { capture: after, stopped, focused: focused ? idOf(focused) : 0 };
}
