// The page script's entry: the methods that the daemon calls. The parts, which the bundler lists, add the rest.

import './aliases.js';
import { arm, finish } from './action.js';
import { aim, aimThrough, frameElement, requireReach, scrollTo } from './aim.js';
import { connectHook } from './bridge.js';
import { capture } from './capture.js';
import { describe } from './describe.js';
import { frameIds } from './dom.js';
import { bringIntoView, caretOf, commitText, copySelection, fileInput, fileKinds, focusOn, focusedControl, paste, pickValue, prepareField, readBack, vetText } from './fields.js';
import { enterWasTaken, stoppedFields, submitButton } from './forms.js';
import { dragState, dropGesture, gestureOutcome, listenForInput } from './gesture.js';
import { watchInteractions } from './interactions.js';
import { forgetMemos } from './memo.js';
import { findModal } from './modal.js';
import { findTargets } from './query.js';
import { cornersOf, pageMetrics, pointsThrough, readElement, showsWords } from './read.js';
import { noteFrame } from './recent.js';
import { elementOf, enclose, offer } from './records.js';
import { Refusal } from './refusal.js';
import { titleOfDialog } from './rows.js';
import { scrollPane } from './scroll.js';
import { nextFrame, settle } from './settle.js';
import { watchTyping } from './typed.js';
import { catchUp, possibleHosts, watchPasswords, watchRoot } from './watch.js';
import { wordsFor } from './wording.js';

/** @type {Record<string, (args: any) => unknown>} */
const methods = {
  aim, aimThrough, capture, caretOf, commitText, copySelection, cornersOf, dragState, dropGesture, enclose, enterWasTaken,
  findTargets, finish, focusOn, focusedControl, gestureOutcome, pageMetrics, paste, pickValue, pointsThrough,
  prepareField, readBack, readElement, scrollPane, settle, showsWords, stoppedFields, submitButton, fileKinds, vetText, wordsFor,
  about: () => ({ title: document.title, url: location.href, readyState: document.readyState }),
  arm: (args) => ({ carried: args.errands?.map(runErrand), ...arm(args) }),
  check: ({ record }) => offer(elementOf(record)),
  frameIsInside: ({ frame, record }) => elementOf(record).contains(frameElement(frame)),
  reach: ({ record }) => void requireReach(elementOf(record)),
  reachFrame: ({ frame }) => void requireReach(frameElement(frame)),
  reveal: ({ record, centre }) => (centre ? scrollTo : bringIntoView)(requireReach(elementOf(record))),
  twoFrames: async () => void (matchMedia('(scripting: none)').matches || await nextFrame().then(nextFrame)),
};

/** One that gets no answer here is asked again by itself, which tells why. @param {{method: string, args: unknown}} errand */
function runErrand({ method, args }) {
  try {
    return methods[method]?.(args) ?? null;
  } catch {
    return null;
  }
}

/** @param {Refusal} refusal */
function explain({ code, message, detail: { other, offers = [], ...rest } }) {
  const modal = findModal();
  const cover = other && (other === modal?.dialog ? { id: 0, role: 'dialog', name: titleOfDialog(other) } : describe(other));
  return { code, reason: message, other: cover, offers: offers.map((element) => offer(element, code !== 'covered')), ...rest };
}

/** @param {string} method @param {unknown} args */
async function call(method, args) {
  catchUp();
  forgetMemos();
  try {
    // The engine takes an element itself from this one.
    if (method === 'fileInput') return fileInput(/** @type {any} */ (args));
    if (!methods[method]) return { unloaded: true };
    return { value: await methods[method](args) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: explain(error) };
    throw error;
  } finally {
    forgetMemos();
  }
}

connectHook(watchRoot);
watchPasswords();
watchTyping();
listenForInput();
watchInteractions();

/** @param {Element} element @param {string} frame */
function introduce(element, frame) {
  frameIds.set(element, frame);
  noteFrame();
}

// Beside call and methods, these are for the engine, which alone can hand over a frame's element or a closed root.
Object.assign(globalThis, { reins: { call, methods, introduce, possibleHosts, watchRoot } });
