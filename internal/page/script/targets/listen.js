// Tells `qa record` what a person does. An element is named when it is pressed, before the page can change it.
import { sendNote } from '../dom/bridge.js';
import { closest, collapse, focusedElement } from '../dom/dom.js';
import { forgetMemos } from '../dom/memo.js';
import { visibleText } from '../dom/text.js';
import { catchUp, isPassword } from '../dom/watch.js';
import { recordOf } from '../refs/records.js';
import { isOperable } from '../tree/clickable.js';
import { isEditingHost, roleOf } from '../tree/roles.js';
import { proposeFallbacks } from './fallbacks.js';
import { proposeLocators } from './locators.js';
import { findNarrowed } from './narrow.js';

/** @typedef {import('./locators.js').Words} Words */
/** @typedef {import('./query.js').Query} Query */

const LONGEST_CHECKED = 200;
const LEAST_DRAG = 12;
const TICKED = 'input[type=checkbox], input[type=radio]';
const TYPED = 'textarea, input:not([type=checkbox], [type=radio], [type=file], ' +
  '[type=submit], [type=button], [type=reset], [type=image])';

/** @param {Words} words @returns {Query} */
function queryOf({ kind, name, outer }) {
  const query = /^(css|testid|any|beside)$/.test(kind) ?
    { kind, text: name } : { kind: 'named', role: kind, text: name };
  return /** @type {Query} */ ({ ...query, outer: outer && queryOf(outer) });
}

/** The first of the proposed locators that means an element alone. @param {Element} element @param {string} kind */
function locate(element, kind) {
  catchUp();
  forgetMemos();
  const proposal = /** @type {any} */ (proposeLocators({ record: recordOf(element), kind }));
  /** @type {Words[]} */
  const own = [...proposal.names.map((/** @type {string} */ name) => ({ kind: proposal.kind, name })),
    ...proposal.selectors];
  const pairs = own.flatMap((target) => proposal.scopes.map((/** @type {Words} */ scope) => ({ target, scope })));
  const chosen = [...pairs, ...proposeFallbacks(proposal)].find(({ target, scope }) => {
    try {
      const found = findNarrowed({ query: queryOf({ ...target, outer: target.outer ?? scope }), acts: true });
      return found.count === 1 && found.nodes[0].record === proposal.record;
    } catch {
      return false;
    }
  });
  forgetMemos();
  return { ...proposal, proven: chosen?.target, provenIn: chosen?.scope, weak: chosen?.weak };
}

/** @param {string} did @param {unknown} [on] @param {string[]} values */
function tell(did, on, ...values) {
  sendNote(`person ${JSON.stringify({ did, on, values })}`);
}

/** @param {Event} event */
const elementOf = (event) => /** @type {Element} */ (event.composedPath()[0]);

/** @param {Element} element */
function addCheck(element) {
  const text = collapse(visibleText(element));
  if (element instanceof HTMLInputElement && element.matches(TICKED))
    tell('expect state', locate(element, 'checkbox'), element.checked ? 'checked' : 'unchecked');
  else if (element instanceof HTMLSelectElement)
    tell('expect value_equals', locate(element, 'list'), collapse(element.selectedOptions[0]?.label ?? ''));
  else if (element.matches(TYPED) && !isPassword(element))
    tell('expect value_equals', locate(element, 'field'), /** @type {HTMLInputElement} */ (element).value);
  else if (text && text.length <= LONGEST_CHECKED) tell('expect text_contains', undefined, text);
}

/** @type {{element: Element, on: unknown, x: number, y: number} | undefined} */
let pressed;
/** A field is named once, since typing may change what is around it. @type {{field: Element,
  on: unknown} | undefined} */
let typing;

/** Fields tell of their changes, so a click on one says nothing more. @param {Element} element */
function changesByItself(element) {
  return element.matches(`${TICKED}, select, option, input[type=file]`) ||
    (element.matches(TYPED) && !element.hasAttribute('readonly') && roleOf(element) !== 'combobox') ||
    Boolean(closest(element, isEditingHost)) || Boolean(element.closest('label')?.control && !element.closest('a'));
}

/** @type {Record<string, (event: any, element: Element) => void>} */
const listeners = {
  pointerdown(event, element) {
    const control = closest(element, isOperable) ?? element;
    pressed = changesByItself(element) ? undefined : { element, on: locate(control, 'control'), x: event.screenX,
      y: event.screenY };
  },
  // A menu may act on the press, and be gone before any click.
  pointerup(event) {
    if (pressed && Math.hypot(event.screenX - pressed.x, event.screenY - pressed.y) > LEAST_DRAG) tell('a drag');
    else if (pressed && event.button === 0) tell('click', pressed.on);
  },
  dragstart: () => tell('a drag'),
  dblclick: () => pressed && tell('dblclick', pressed.on),
  contextmenu: () => pressed && tell('right-click', pressed.on),
  click(event, element) {
    // A key has pressed it. The click that Enter in a field sends to the form's button is that key's doing.
    if (!event.detail && element === focusedElement() && !changesByItself(element)) tell('click',
      locate(element, 'control'));
  },
  input(_, element) {
    const field = closest(element, isEditingHost) ?? element;
    if (!field.matches(TYPED) && !isEditingHost(field)) return;
    if (typing?.field !== field) typing = { field, on: locate(field, 'field') };
    const value = /** @type {HTMLInputElement} */ (field).value ?? /** @type {HTMLElement} */ (field).innerText;
    tell('fill', typing.on, isPassword(field) ? '' : value);
  },
  change(_, element) {
    if (element instanceof HTMLSelectElement)
      tell('select', locate(element, 'list'), ...[...element.selectedOptions].map((option) => collapse(option.label)));
    else if (element.matches('input[type=file]')) tell('an upload');
    else if (element.matches(TICKED)) tell(element.matches(':checked') ?
      'check' : 'uncheck', locate(element, 'checkbox'));
  },
  keydown(event, element) {
    const isTyping = element.matches(TYPED) || Boolean(closest(element, isEditingHost));
    const sends = event.key === 'Enter' && element.matches('input') && element.matches(TYPED);
    const chooses = /^Arrow(Up|Down)$/.test(event.key) && roleOf(element) === 'combobox' && !element.matches('select');
    if (sends || chooses || event.key === 'Escape' || (event.key === 'Delete' && !isTyping)) tell('press', undefined,
      event.key);
  },
};

let isListening = false;

export function listenToPerson() {
  if (isListening) return;
  isListening = true;
  for (const type of new Set([...Object.keys(listeners), 'mousedown', 'mouseup'])) {
    addEventListener(type, (event) => {
      if (!event.isTrusted || !(elementOf(event) instanceof Element)) return;
      if (event instanceof MouseEvent && event.altKey) {
        event.preventDefault();
        event.stopImmediatePropagation();
        if (type === 'pointerdown') addCheck(elementOf(event));
      } else listeners[type]?.(event, elementOf(event));
    }, true);
  }
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (window === top) tell('arrive', undefined, location.href, navigation?.type ?? '', document.referrer);
}
