// The page script's entry: the methods that the daemon calls. The parts, which the bundler lists, add the rest.

import './dom/aliases.js';
import { arm, finish } from './input/action.js';
import { aim, aimThrough, frameElement, requireReach, scrollTo } from './input/aim.js';
import { connectHook } from './dom/bridge.js';
import { capture } from './tree/capture.js';
import { describe } from './tree/describe.js';
import { frameIds } from './dom/dom.js';
import {
  bringIntoView,
  caretOf,
  commitText,
  copySelection,
  fileInput,
  fileKinds,
  focusOn,
  focusedControl,
  paste,
  pickValue,
  prepareField,
  readBack,
  vetText,
} from './input/fields.js';
import { enterWasTaken, stoppedFields, submitButton } from './input/forms.js';
import { dragState, dropGesture, gestureOutcome, listenForInput } from './input/gesture.js';
import { watchInteractions } from './audit/interactions.js';
import { forgetMemos } from './dom/memo.js';
import { findModal } from './dom/modal.js';
import { findTargets } from './targets/query.js';
import { leavePicker, pickerNeedsEscape } from './input/popups.js';
import { noteFrame } from './tree/recent.js';
import { elementOf, enclose, offer } from './refs/records.js';
import { Refusal } from './dom/refusal.js';
import { titleOfDialog } from './refs/places.js';
import { awaitDrawn, isDormant, nextFrame, settle } from './input/settle.js';
import { watchTyping } from './input/typed.js';
import { catchUp, possibleHosts, watchPasswords, watchRoot } from './dom/watch.js';
import { proposeLocators } from './targets/locators.js';

/** @type {Record<string, (args: any) => unknown>} */
const methods = {
  aim,
  aimThrough,
  awaitDrawn,
  capture,
  caretOf,
  commitText,
  copySelection,
  dragState,
  dropGesture,
  enclose,
  enterWasTaken,
  findTargets,
  finish,
  focusOn,
  focusedControl,
  gestureOutcome,
  isDormant,
  leavePicker,
  paste,
  pickValue,
  pickerNeedsEscape,
  prepareField,
  readBack,
  settle,
  stoppedFields,
  submitButton,
  fileKinds,
  vetText,
  proposeLocators,
  about: () => ({ title: document.title, url: location.href, readyState: document.readyState }),
  arm: (args) => ({ carried: args.piggybacks?.map(runPiggyback), ...arm(args) }),
  check: ({ record }) => offer(elementOf(record)),
  frameIsInside: ({ frame, record }) => elementOf(record).contains(frameElement(frame)),
  reach: ({ record }) => void requireReach(elementOf(record)),
  reachFrame: ({ frame }) => void requireReach(frameElement(frame)),
  reveal: ({ record, centre }) => (centre ? scrollTo : bringIntoView)(requireReach(elementOf(record))),
  twoFrames: async () => void (matchMedia('(scripting: none)').matches || (await nextFrame().then(nextFrame))),
};

/**
 * One that gets no answer here is asked again by itself, which tells why.
 * @param {{method: string, args: unknown}} piggyback
 */
function runPiggyback({ method, args }) {
  try {
    return methods[method]?.(args) ?? null;
  } catch {
    return null;
  }
}

/** @param {Refusal} refusal */
function explain({ code, message, detail: { other, offers = [], ...rest } }) {
  const modal = findModal();
  const cover =
    other && (other === modal?.dialog ? { id: 0, role: 'dialog', name: titleOfDialog(other) } : describe(other));
  return {
    code,
    reason: message,
    other: cover,
    offers: offers.map((element) => offer(element, code !== 'covered')),
    ...rest,
  };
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
