// The start and the end of one of the caller's actions, in this document.

import { aim, takeScroll } from './aim.js';
import { askHook } from '../dom/bridge.js';
import { captureAfter, captureBefore } from '../tree/capture.js';
import { focusedElement } from '../dom/dom.js';
import { effectsSeen, startEffects } from './effects.js';
import { stoppedFields, watchForms } from './forms.js';
import { dropGesture, expectGesture } from './gesture.js';
import { closeAction, elementOf, openAction, startActing } from '../refs/records.js';
import { beginSettling, endSettling } from './settle.js';
import { messagesShown, startTouches } from '../dom/watch.js';

let currentSerial = 0;

/**
 * Gets ready for one piece of input. The first call of an action also captures the page.
 * @param {object} args
 * @param {number} args.serial
 * @param {import('../tree/capture.js').CaptureOptions | null} args.capture
 * @param {string} [args.token]
 * @param {import('./gesture.js').Gesture['kind']} [args.gesture]
 * @param {number} [args.releases]
 * @param {number} [args.record] the target, if it is in this document
 * @param {boolean} [args.edits]
 * @param {boolean} [args.aims] aim at the target first, which saves a call
 * @param {import('./aim.js').Spot | null} [args.at] the point to aim at, whichever part of the target is there
 */
export function arm({ serial, capture, token = '', gesture, releases = 1, record, edits = false, aims, at }) {
  const aimed = aims && record ? aim({ record, at }) : null;
  record = aimed?.node.record ?? record;
  let before = null;
  if (serial !== currentSerial) {
    currentSerial = serial;
    openAction(serial);
    before = capture && captureBefore(capture);
    startTouches();
    startEffects();
    beginSettling();
  }
  watchForms();
  const target = record ? elementOf(record) : null;
  startActing(target ?? (edits ? focusedElement() : null), edits);
  if (gesture) expectGesture({ token, kind: gesture, target, releases, lenient: gesture === 'press' || Boolean(at) });
  else dropGesture();
  // A page may load or start what has just come into view.
  return { before, aimed, woke: takeScroll() && askHook().watchesLayout };
}

/** @param {{report: import('../tree/capture.js').CaptureOptions | null}} args */
export function finish({ report }) {
  dropGesture();
  endSettling();
  takeScroll();
  const [messages, effects] = [messagesShown(), report && !report.unseen ? effectsSeen() : {}];
  const after = captureAfter(report);
  const stopped = stoppedFields();
  watchForms();
  closeAction();
  currentSerial = 0;
  return { capture: after, stopped, messages, ...effects };
}
