// Tells the daemon what is typed into password fields, by a person too, so that it can hide those values.

import { isPassword } from '../dom/watch.js';

/** The last value told of each field, until it is committed. @type {WeakMap<EventTarget, string>} */
const unfinished = new WeakMap();

/** @param {Event} event */
function noteTyping(event) {
  const [field] = event.composedPath();
  if (!(field instanceof HTMLInputElement)) return;
  if (event.type !== 'input') {
    if (event.type !== 'keydown' || /** @type {KeyboardEvent} */ (event).key === 'Enter') unfinished.delete(field);
  } else if (isPassword(field)) {
    // A field that was emptied may have sent its value by itself.
    if (!field.value && unfinished.get(field)?.length !== 1) unfinished.delete(field);
    // Only an isolated world has this function, so no page can see or feed it.
    /** @type {any} */ (globalThis).reinsPassword?.(
      JSON.stringify({ unfinished: unfinished.get(field), value: field.value }),
    );
    unfinished.set(field, field.value);
  }
}

export function watchTyping() {
  for (const type of ['input', 'change', 'focusout', 'keydown']) addEventListener(type, noteTyping, true);
}
