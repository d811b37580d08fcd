// Watches real input as it arrives. Between aiming and pressing the page can change, so the
// hit is tested again at the event itself, and input that would reach anything else is cancelled.

import { coveredBy, reaches } from './aim.js';
import { sendNote, shadowOf } from '../dom/bridge.js';
import { isDisabled } from '../tree/describe.js';
import { closest, elementAt, focusedElement, within } from '../dom/dom.js';
import { forgetMemos } from '../dom/memo.js';
import { faceOf } from '../dom/visibility.js';
import { keepsRow } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isControl, roleOf } from '../tree/roles.js';
import { catchUp } from '../dom/watch.js';

/**
 * @typedef {object} Gesture
 * @property {string} token tells this gesture's notes from earlier ones
 * @property {'click' | 'press' | 'hover' | 'keys'} kind a press, unlike a click, may be released anywhere
 * @property {Element | null} target null in the frames that should get nothing
 * @property {boolean} lenient it may land on a control inside the target
 * @property {number} releases how many are still to come
 * @property {'waiting' | 'pressed' | 'done' | 'missed' | 'slipped'} state
 * @property {Element | null} culprit
 * @property {boolean} cancelling
 * @property {boolean} [clicked] one of several clicks has arrived
 * @property {boolean} blurred the press took the focus from a field
 * @property {number} expires so that a lost daemon cannot leave a person's page deaf
 */

const POINTER_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput', 'textInput'];
const GESTURE_MS = 30000;

let hovering = false;

/** @type {Gesture | null} */
let gesture = null;
let drag = { started: false, dropped: false };

/** Listens before any script of the page does. Called again because document.open drops listeners. */
export function listenForInput() {
  for (const type of ['pointermove', 'pointerdown']) addEventListener(type, noteHover, true);
  for (const type of POINTER_EVENTS) addEventListener(type, onPointer, true);
  for (const type of KEY_EVENTS) addEventListener(type, onKey, true);
  addEventListener('pointermove', onMove, true);
  addEventListener('dragstart', onDrag, true);
  addEventListener('drop', onDrag, true);
}

/** @param {Pick<Gesture, 'token' | 'kind' | 'target' | 'releases' | 'lenient'>} expected */
export function expectGesture(expected) {
  listenForInput();
  drag = { started: false, dropped: false };
  gesture = {
    ...expected,
    state: 'waiting',
    culprit: null,
    cancelling: false,
    blurred: false,
    expires: performance.now() + GESTURE_MS,
  };
}

/** @param {Event} event */
function noteHover({ isTrusted, type }) {
  if (isTrusted) hovering = type === 'pointermove';
}

/** Tells that the pointer was moved onto something and not pressed. */
export function isHovering() {
  return hovering;
}

export function dropGesture() {
  gesture = null;
}

/** @param {Event} event */
function watching(event) {
  return gesture && event.isTrusted && performance.now() < gesture.expires ? gesture : null;
}

/** @param {Gesture} current @param {Gesture['state']} state */
function advance(current, state) {
  current.state = state;
  current.cancelling ||= state === 'missed' || state === 'slipped';
  if (current.target) sendNote(`${current.token} ${state}`);
}

/** @param {Event} event */
function cancel(event) {
  // Preventing pointerdown would hide the mousedown whose default, a change of focus, must be stopped.
  if (event.type !== 'pointerdown') event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
function hitOf(event) {
  catchUp();
  forgetMemos();
  const [first] = event.composedPath();
  const { clientX, clientY } = /** @type {MouseEvent} */ (event);
  return first instanceof Element && !shadowOf(first) && first.localName !== 'slot'
    ? first
    : elementAt(clientX, clientY);
}

/** @param {Event} event */
export function onPointer(event) {
  const current = watching(event);
  if (!current || current.kind === 'keys' || current.kind === 'hover') return;
  if (!current.cancelling && current.state !== 'done') {
    if (event.type === 'pointerdown') pressed(current, hitOf(event));
    if (event.type === 'pointerup' && current.state === 'pressed') released(current, hitOf(event));
  }
  if (current.cancelling) cancel(event);
}

/** @param {Gesture} current @param {Element | null} hit */
function pressed(current, hit) {
  const { target } = current;
  const second = current.state === 'pressed';
  if (target && reaches(target, hit, current.lenient) && !isDisabled(target) && (second || keepsRow(target))) {
    current.blurred = Boolean(focusedElement()?.matches(':read-write')) && focusedElement() !== target;
    return advance(current, current.kind === 'press' ? 'done' : 'pressed');
  }
  // The first click of two may have had the target drawn anew in the same place.
  if (second && !target?.isConnected && hit?.textContent === target?.textContent) return undefined;
  current.culprit = hit;
  return advance(current, second ? 'slipped' : 'missed');
}

/** @param {Gesture} current @param {Element | null} hit */
function released(current, hit) {
  const { target } = current;
  if (!target) return undefined;
  const present = target.isConnected && faceOf(target) !== null;
  // A target that the press disabled or had drawn anew gets no click, though it seems to be there.
  const lost = present ? isDisabled(target) : closest(hit, (step) => isTwin(step, target)) !== null;
  const elsewhere = present && !reaches(target, hit, current.lenient);
  // A menu that opens on the press lies under the release, which must not choose from it.
  if (lost || (elsewhere && !target.matches('select, [aria-haspopup], [aria-expanded=true], [role=combobox]'))) {
    current.culprit = hit;
    return advance(current, 'slipped');
  }
  current.cancelling = elsewhere || (!present && closest(hit, isControl) !== null);
  current.clicked = true;
  return --current.releases === 0 ? advance(current, 'done') : undefined;
}

/** @param {Element} element @param {Element} former */
function isTwin(element, former) {
  return (
    !former.isConnected &&
    element.localName === former.localName &&
    element.textContent === former.textContent &&
    roleOf(element) === roleOf(former)
  );
}

/** @param {Event} event */
function onMove(event) {
  const current = watching(event);
  if (current?.kind !== 'hover' || current.state !== 'waiting') return;
  current.culprit = hitOf(event);
  advance(current, current.target && reaches(current.target, current.culprit, true) ? 'done' : 'missed');
}

/** @param {Event} event */
function onKey(event) {
  if (watching(event) && !keysMayPass()) cancel(event);
}

/** Says that keys are about to reach their target, for an engine that may not hear from this document again. */
export function foretellKeys() {
  if (
    gesture?.kind === 'keys' &&
    gesture.state === 'waiting' &&
    gesture.target &&
    document.hasFocus() &&
    within(gesture.target, focusedElement())
  ) {
    sendNote(`${gesture.token} pressed`);
  }
}

/** Tests where text would go. An engine that puts it in without an event asks for itself. */
export function keysMayPass() {
  const current = gesture;
  if (current?.kind !== 'keys') return true;
  if (current.state === 'waiting') {
    current.culprit = focusedElement() ?? document.body;
    advance(current, current.target && within(current.target, current.culprit) ? 'done' : 'missed');
  }
  return !current.cancelling;
}

/** @param {Event} event */
function onDrag(event) {
  if (!event.isTrusted) return;
  if (event.type === 'drop') drag.dropped = true;
  else setTimeout(() => (drag.started = !event.defaultPrevented));
}

export function dragState() {
  return drag;
}

/** Tells how the gesture went in this document, and refuses if it went astray. */
export function gestureOutcome() {
  const current = gesture;
  // No listener runs where scripts are turned off, and nothing moves there either.
  if (current?.target && matchMedia('(scripting: none)').matches) return 'done';
  if (!current?.cancelling || current.state === 'done' || current.state === 'pressed' || !current.target)
    return current?.state ?? 'waiting';
  const { kind, state, target, culprit, blurred } = current;
  if (kind === 'keys') {
    throw new Refusal('rejected', 'lost the focus to', {
      other: culprit,
      hint: 'nothing was typed; deal with what takes the focus first',
    });
  }
  if (state === 'slipped' && current.clicked) {
    throw new Refusal('covered', 'took the first click, and was then covered or replaced, so it got no further one', {
      final: true,
      hint: '`snapshot` shows what the first did',
    });
  }
  if (state === 'slipped') {
    // A message that appears when a field is left does so once, and a person would click again.
    throw new Refusal(
      'covered',
      'moved, changed or was covered between the press and the release, so it was not clicked',
      {
        final: !blurred,
        hint: 'look at the page with `snapshot`, then click again',
      },
    );
  }
  throw culprit && !within(target, culprit)
    ? coveredBy(culprit, target)
    : new Refusal('timeout', 'kept changing under the pointer', { hint: 'try again when the page is at rest' });
}
