// Finding a sign-in form, and typing what belongs to one origin.

import { SIGN_IN_BUTTON } from '../dom/guesses.js';
import { isDisabled, isReadonly, shownValue } from '../tree/describe.js';
import { closest, descendants, focusedElement, idOf, parentOf, shorten } from '../dom/dom.js';
import { nearText } from '../tree/hints.js';
import { findModal, modalOver } from '../dom/modal.js';
import { nameOf } from '../tree/names.js';
import { faceOf, isVisible } from '../dom/visibility.js';
import { elementOf, offer } from '../refs/records.js';
import { Refusal } from '../dom/refusal.js';
import { isPassword, markPassword, queryAll } from '../dom/watch.js';

const BUTTONS = 'button, input[type=submit], input[type=button], [role=button]';

/** @param {Element} element @returns {element is HTMLInputElement} */
function isOpenInput(element) {
  return (
    element instanceof HTMLInputElement &&
    /^(text|email|tel|number|password)$/.test(element.type) &&
    isVisible(element) &&
    !isDisabled(element) &&
    !isReadonly(element) &&
    !element.closest('[aria-hidden=true]')
  );
}

/** @param {HTMLInputElement} field */
function formAround(field) {
  return field.form ?? closest(field, (ancestor) => ancestor.matches('form, dialog, [role=dialog]'));
}

/** The fields that a person could type into, for the daemon to choose among. */
export function signInFields() {
  const all = queryAll('input').slice(0, 500).filter(isOpenInput);
  // A form behind a cookie notice is still the form, and filling it will say what covers it.
  const inReach = findModal() ? all.filter((field) => !modalOver(field)) : all;
  const arrival = /** @type {PerformanceNavigationTiming | undefined} */ (
    performance.getEntriesByType('navigation')[0]
  );
  const fields = (inReach.length ? inReach : all).slice(0, 60).map((field) => {
    const form = formAround(field);
    const buttons = [...(form?.querySelectorAll('button, input[type=submit]') ?? [])]
      .slice(0, 5)
      .filter((each) => nameOf(each));
    return {
      node: offer(field),
      type: isPassword(field) ? 'password' : field.type,
      autocomplete: field.getAttribute('autocomplete') ?? '',
      words: shorten([field.name, field.id, nameOf(field) || nearText(field), field.placeholder].join(' '), 300),
      single: field.maxLength === 1,
      empty: !shownValue(field),
      invalid: field.ariaInvalid === 'true',
      form: form ? idOf(form) : 0,
      formWords: shorten(
        [form?.getAttribute('action'), form?.getAttribute('id'), buttons[0] && nameOf(buttons[0])].join(' '),
        300,
      ),
    };
  });
  return { origin: self.origin, status: arrival?.responseStatus ?? 0, fields };
}

/**
 * The plainly named button of a field's form, or where there is no form the nearest one.
 * @param {{record: number}} args
 */
export function signInButton({ record }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(record));
  const form = formAround(field);
  for (let around = form ?? parentOf(field); around; around = form ? null : parentOf(around)) {
    const button = descendants(around, 2000).find(
      (each) => each.matches(BUTTONS) && faceOf(each) && SIGN_IN_BUTTON.test(nameOf(each)),
    );
    if (button) return offer(button);
  }
  return null;
}

/** The short lines of text among which a refusal would be. @param {{origin: string}} args */
export function shownLines({ origin }) {
  const text = self.origin === origin ? (document.body?.innerText ?? '') : '';
  return text
    .slice(0, 50000)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && line.length < 300)
    .slice(0, 300);
}

/** What a page has stored, of which a sign-in's token would be one. @param {{origin: string}} args */
export async function storedTokens({ origin }) {
  const [MOST, LONGEST] = [200, 20000];
  if (window !== top && self.origin !== origin) return [];
  try {
    const items = [localStorage, sessionStorage].flatMap((area) =>
      Object.entries(area)
        .slice(0, MOST)
        .map(([name, value]) => ({ name, value: value.slice(0, LONGEST) })),
    );
    const databases = (await indexedDB.databases()).slice(0, 10);
    return [...items, ...(await Promise.all(databases.map(({ name = '' }) => recordKeys(name)))).flat()];
  } catch {
    return []; // A sandboxed page has no storage.
  }
}

/** @param {string} name @returns {Promise<{name: string, value: string}[]>} */
async function recordKeys(name) {
  /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
  const resultOf = (request) =>
    new Promise((resolve, reject) => {
      [request.onsuccess, request.onerror] = [() => resolve(request.result), reject];
    });
  const database = await resultOf(indexedDB.open(name));
  const stores = [...database.objectStoreNames].slice(0, 10);
  const keys = stores.map((store) => resultOf(database.transaction(store).objectStore(store).getAllKeys(null, 20)));
  database.close();
  return (await Promise.all(keys)).flatMap((own, i) =>
    own.map((key) => ({ name: `${name} ${stores[i]} ${key}`, value: 'stored' })),
  );
}

/** Tells that the address of a sign-in form now leads to a page without one. @param {{address: string}} args */
export async function formRedirects({ address }) {
  const answer = await fetch(address, { cache: 'no-store' }).catch(() => null);
  return Boolean(answer?.ok && answer.redirected && !/type=["']?password/i.test(await answer.text()));
}

export function ownOrigin() {
  return self.origin;
}

/** The boxes of a code that has one for each character. @param {HTMLInputElement} first @param {number} count */
function boxesFrom(first, count) {
  const boxes = queryAll('input')
    .filter(isOpenInput)
    .filter((each) => each.maxLength === 1);
  const row = boxes.slice(boxes.indexOf(first)).slice(0, count);
  if (row.length < count)
    throw new Refusal('rejected', `begins ${row.length} boxes, and the code has ${count} digits`, {
      final: true,
      hint: 'name the first box',
    });
  return row;
}

/**
 * Real keys go wherever the focus is when they arrive, which may be another origin's frame or page by
 * then. An editing command cannot leave this document, and nothing runs between it and the check.
 * @param {{record: number, text: string, origin: string, masked: boolean, spread: boolean}} args
 */
export async function typeConfined({ record, text, origin, masked, spread }) {
  const field = /** @type {HTMLInputElement} */ (elementOf(record));
  if (masked) markPassword(field);
  const boxes = spread && field.maxLength === 1 ? boxesFrom(field, text.length) : [field];
  if (boxes.length === 1 && field.maxLength >= 0 && text.length > field.maxLength) {
    throw new Refusal('rejected', `holds at most ${field.maxLength} characters, which is too few`, {
      final: true,
      hint: 'check that it is the right field',
    });
  }
  for (const [i, box] of boxes.entries()) {
    box.focus();
    box.select();
    if (
      self.origin !== origin ||
      focusedElement() !== box ||
      !document.execCommand('insertText', false, boxes.length > 1 ? text[i] : text)
    ) {
      throw new Refusal('rejected', 'did not keep the focus', {
        final: i > 0,
        hint: 'deal with what takes the focus first',
      });
    }
    // Some forms enable their button on this event alone.
    box.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true, composed: true }));
    if (i < boxes.length - 1) await new Promise((resolve) => setTimeout(resolve));
  }
  return boxes.length;
}
