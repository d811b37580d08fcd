// Tells `qa record` what a person does. An element is named when it is pressed, before the page can change it.
import { sendNote } from '../dom/bridge.js';
import { closest, collapse, focusedElement } from '../dom/dom.js';
import { forgetMemos, styleOf } from '../dom/memo.js';
import { visibleText } from '../dom/text.js';
import { catchUp, isPassword } from '../dom/watch.js';
import { elementOf, recordOf } from '../refs/records.js';
import { isOperable } from '../tree/clickable.js';
import { isEditingHost, roleOf } from '../tree/roles.js';
import { proposeFallbacks } from './fallbacks.js';
import { proposeLocators } from './locators.js';
import { findNarrowed } from './narrow.js';
import { isPressable } from './query.js';

/** @typedef {import('./locators.js').Words} Words */
/** @typedef {import('./query.js').Query} Query */

const LONGEST_CHECKED = 200;
const LEAST_DRAG = 12;
const MOST_PLACES = 500;
/** On a drawing of this size, it matters where something is dropped. */
const LEAST_SURFACE = 200;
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
  const best = [...pairs, ...proposeFallbacks(proposal)].find(({ target, scope }) => {
    try {
      const found = findNarrowed({ query: queryOf({ ...target, outer: target.outer ?? scope }), acts: true });
      return found.count === 1 && found.nodes[0].record === proposal.record;
    } catch {
      return false;
    }
  });
  forgetMemos();
  return { ...proposal, proven: best?.target, provenIn: best?.scope, weak: best?.weak };
}

/**
 * A drag may take hold of a caption, so that names what it lies on, in a drawing too.
 * @param {Element} element
 */
function locateByCaption(element) {
  const box = element.getBoundingClientRect();
  const liesOnIt = (/** @type {Element} */ each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return holds(box, x + width / 2, y + height / 2);
  };
  const labels = element instanceof SVGElement ? element.parentElement?.querySelectorAll('text') : undefined;
  const name = collapse([...(labels ?? [element])].filter(liesOnIt).map((each) => visibleText(each)).join(' '));
  const located = locate(element, 'named');
  if (!located.weak || !name || name.length > LONGEST_CHECKED || (labels?.length ?? 0) > 2) return located;
  for (const kind of ['named', 'control']) {
    const found = findNarrowed({ query: queryOf({ kind, name }), acts: true });
    if (found.count === 1 && liesOnIt(elementOf(found.nodes[0].record)))
      return { ...located, proven: { kind, name }, provenIn: undefined, weak: false };
  }
  return located;
}

/** @param {DOMRect} box @param {number} x @param {number} y */
const holds = (box, x, y) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

/** @param {string} did @param {unknown} [on] @param {string[]} values */
function tell(did, on, ...values) {
  sendNote(`person ${JSON.stringify({ did, on, values })}`);
}

/** @param {Event} event */
const targetOf = (event) => /** @type {Element} */ (event.composedPath()[0]);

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

/**
 * @typedef {object} Press
 * @property {unknown} on what was pressed, as a click names it
 * @property {unknown} source the same, as a drag names it
 * @property {Element} item the entry of a list that it is part of, or else itself
 * @property {Element | null} home where that was
 * @property {[Element, DOMRect][]} places the other entries, before any made way
 * @property {MouseEvent} event
 * @property {string} selected
 */

/** @type {Press | undefined} */
let pressed;
/** @type {File[]} */
const chosen = [];
/** The last click was on no field, so it is what opened a file chooser. */
let opensChooser = false;

/** @param {Element} item */
const othersLike = (item) => [...(item instanceof HTMLElement && item.parentElement?.children || [])].filter((each) =>
  each !== item && each.localName === item.localName && each.classList[0] === item.classList[0]);

/** @param {MouseEvent} event @param {Element} element @returns {Press} */
function pressOn(event, element) {
  const control = closest(element, isOperable) ?? element;
  // A grip has no words. A list that listens for all its entries is operable, and is none of them.
  const hasWords = (/** @type {Element} */ box) => /[\p{L}\p{N}]/u.test(box.textContent ?? '');
  const isList = (/** @type {Element} */ box) => box === control && box !== element && !isPressable(box) &&
    box.childElementCount === 1 && hasWords(box);
  const entry = element instanceof SVGElement && element.closest('svg')?.querySelector('text') ? element :
    closest(element, (box) => hasWords(box) && (box === control || othersLike(box).length > 0)) ?? element;
  const item = isList(entry) ? element : entry;
  return {
    on: locate(control, 'control'), source: locateByCaption(item.contains(control) ? control : item),
    item, home: item.parentElement, event, selected: String(getSelection()),
    places: othersLike(item).slice(0, MOST_PLACES).map((each) => [each, each.getBoundingClientRect()]),
  };
}

/** Tells where a drag ended: in another's place, on another element, or further on. @param {MouseEvent} event */
function dropped({ clientX: x, clientY: y }) {
  if (!pressed) return;
  const { source, item, home, places, event: start } = pressed;
  /** @param {string} how @param {Element | null} to */
  const drag = (how, to, point = '') => sendNote(`person ${JSON.stringify({
    did: 'drag', on: source, to: to && locateByCaption(closest(to, isPressable) ?? to), values: [how, point] })}`);
  // What follows the pointer is often a copy.
  const isDragged = (/** @type {Element} */ each) => item.contains(each) || Boolean(closest(each, (box) =>
    !box.contains(item) && /^(absolute|fixed)$/.test(styleOf(box).position) && box.textContent === item.textContent));
  const under = document.elementsFromPoint(x, y).find((each) => !isDragged(each));
  const place = places.find(([, box]) => holds(box, x, y));
  const neighbour = item.parentElement !== home && (item.nextElementSibling ?? item.previousElementSibling);
  const box = under?.getBoundingClientRect();
  const isSurface = box && under?.closest('svg, canvas') &&
    Math.min(box.width, box.height) > LEAST_SURFACE;
  pressed = undefined;
  if (place) drag('destination', place[0]);
  else if (neighbour) drag(neighbour === item.nextElementSibling ? 'before' : 'after', neighbour);
  else if (!under || (home && under.contains(home)) || (isSurface && under.closest('svg')?.contains(item)))
    drag('by', null, `${Math.round(x - start.clientX)},${Math.round(y - start.clientY)}`);
  else drag('destination', under, isSurface ? `${Math.round(x - box.left)},${Math.round(y - box.top)}` : '');
}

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
    pressed = changesByItself(element) ? undefined : pressOn(event, element);
    opensChooser = Boolean(pressed);
  },
  // A menu may act on the press, and be gone before any click.
  pointerup(event) {
    if (!pressed || event.button !== 0) return;
    const selected = String(getSelection());
    if (Math.hypot(event.screenX - pressed.event.screenX, event.screenY - pressed.event.screenY) <= LEAST_DRAG)
      tell('click', pressed.on);
    else if (!selected || selected === pressed.selected) dropped(event);
  },
  drop: (event) => (event.dataTransfer?.files.length ? tell('a file that was dropped on the page') : dropped(event)),
  dblclick: () => pressed && tell('dblclick', pressed.on),
  contextmenu: () => pressed && tell('right-click', pressed.on),
  click(event, element) {
    // A key has pressed it. The click that Enter in a field sends to the form's button is that key's doing.
    if (event.detail || element !== focusedElement()) return;
    if ((opensChooser = !changesByItself(element))) tell('click', locate(element, 'control'));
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
    else if (element instanceof HTMLInputElement && element.files?.length) {
      chosen.push(...element.files);
      tell('upload', opensChooser ? undefined : locate(element, 'file'),
        ...[...element.files].map((file) => file.name));
    } else if (element.matches(TICKED)) tell(element.matches(':checked') ?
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

export function takeChosenFile() {
  return chosen.shift();
}

let isListening = false;

export function listenToPerson() {
  if (isListening) return;
  isListening = true;
  for (const type of new Set([...Object.keys(listeners), 'mousedown', 'mouseup'])) {
    addEventListener(type, (event) => {
      if (!event.isTrusted || !(targetOf(event) instanceof Element)) return;
      if (event instanceof MouseEvent && event.altKey) {
        event.preventDefault();
        event.stopImmediatePropagation();
        if (type === 'pointerdown') addCheck(targetOf(event));
      } else listeners[type]?.(event, targetOf(event));
    }, true);
  }
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (window === top) tell('arrive', undefined, location.href, navigation?.type ?? '', document.referrer);
}
